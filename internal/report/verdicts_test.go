package report_test

import (
	"time"

	"github.com/flaketriage/flaketriage/triage/verdict"
)

// at returns a time on the day of the samples, in a zone that no output may show.
func at(minute, second int) time.Time {
	return time.Date(2026, 7, 2, 6, minute, second, 0, time.UTC).In(time.FixedZone("east", 3*60*60))
}

func link(kind, name, why string) verdict.Link {
	return verdict.Link{Object: verdict.Object{Cluster: "host", Kind: kind, Namespace: "tenant", Name: name}, Why: why}
}

// samples holds a verdict for each outcome.
func samples() map[verdict.Outcome]*verdict.Verdict {
	timeout := verdict.Test{Name: "upgrade", Status: verdict.Failed, Start: at(40, 0), End: at(58, 0), Assertion: &verdict.Evidence{
		File: "job.log", Line: 912, Time: at(58, 0), Text: "error: timed out waiting for the condition on machinedeployments/blue-md-0",
	}}
	mismatch := verdict.Test{Name: "backup", Status: verdict.Failed, Assertion: &verdict.Evidence{
		File: "junit.xml", Line: 7, Text: "    Expected\n        <int>: 2\n    to equal\n        <int>: 3",
	}}
	passed := verdict.Test{Name: "install", Status: verdict.Passed}
	return map[verdict.Outcome]*verdict.Verdict{
		verdict.Identified: {
			Schema: verdict.Schema, Outcome: verdict.Identified,
			Causes: []verdict.Cause{backoffCause()},
			Tests:  []verdict.Test{passed, timeout, mismatch}, Unexplained: []string{"backup"},
			Timeline: []verdict.Moment{
				{Time: at(40, 0), Object: "test upgrade", What: "starts to wait for the workers", Source: "job log"},
				{Time: at(41, 5), Object: "Machine tenant/blue-cp-x2k4q", What: "is created", Source: "managedFields"},
				{Time: at(41, 12), Object: "Machine tenant/blue-cp-x2k4q", What: "`BootstrapReady` turns True", Source: "condition"},
				{Time: at(42, 10), End: at(46, 40), Object: "Pod system/control-plane-manager-0", What: "fails to reach the proxy 14 times", Source: "log"},
				{Time: at(47, 2), Object: "Pod kube-system/proxy-7m2xv", What: "becomes Ready", Source: "managedFields"},
				{Time: at(47, 2), End: at(56, 46), LostSeconds: 584, Object: "Pod system/control-plane-manager-0", What: "waits out its backoff", Source: "log"},
				{Time: at(56, 50), End: at(57, 55), LostSeconds: 65, Object: "MachineDeployment tenant/blue-md-0", What: "creates no Machine", Source: "event"},
				{Time: at(58, 0), Object: "test upgrade", What: "gives up", Source: "job log"},
			},
			RuledOut: []verdict.RuledOut{{Rule: "apiserver-never-ready", Why: "the API server's Pod is Ready"}},
			Gaps:     []string{"The log of Pod `kube-system/proxy-7m2xv` was not collected."},
			Snapshots: []verdict.Snapshot{
				{Test: "backup", Cluster: "host", Path: "report/snapshots/backup/host", Servable: true},
				{Test: "upgrade", Cluster: "blue", Path: "report/snapshots/upgrade/blue", Servable: true},
				{Test: "upgrade", Cluster: "host", Path: "report/snapshots/upgrade/host", Servable: true},
			},
		},
		verdict.Suspected: {
			Schema: verdict.Schema, Outcome: verdict.Suspected, SoftRed: true,
			Tests: []verdict.Test{mismatch},
			Causes: []verdict.Cause{
				{
					Title: "Bucket `archive` is not ready", Summary: "Nothing that Bucket `tenant/archive` depends on is broken.",
					Outcome: verdict.Suspected, Class: verdict.Undetermined, Confidence: verdict.Low, Fingerprint: "00112233aabbccdd",
					Subject: &verdict.Object{Kind: "Bucket", Namespace: "tenant", Name: "archive"}, Tests: []string{"backup"},
					Chain:    []verdict.Link{link("Bucket", "archive", "Ready=False: quota exceeded")},
					Evidence: []verdict.Evidence{{File: "buckets.yaml", Line: 31, Text: "message: quota exceeded"}},
				},
				{
					Rule: "disk-full", Title: "The runner's disk is full", Summary: "A write failed for lack of space.",
					Outcome: verdict.Suspected, Class: verdict.Infrastructure, Confidence: verdict.Medium, Fingerprint: "44556677aabbccdd",
					Remedy: "Free some space before the tests.",
				},
			},
		},
		verdict.Unknown: {
			Schema: verdict.Schema, Outcome: verdict.Unknown, Tests: []verdict.Test{passed, timeout}, Unexplained: []string{"upgrade"},
			Gaps: []string{"No snapshot of a cluster was collected."},
		},
		verdict.NoEvidence: {Schema: verdict.Schema, Outcome: verdict.NoEvidence, Gaps: []string{"`report.tgz` is empty."}},
		verdict.Clean:      {Schema: verdict.Schema, Outcome: verdict.Clean, Tests: []verdict.Test{passed}},
	}
}

func backoffCause() verdict.Cause {
	return verdict.Cause{
		Rule: "proxy-not-ready-backoff", Title: "A controller backed off while its proxy was starting",
		Summary: "`control-plane-manager` failed 14 times before the proxy was Ready, and did not try again for 9m 44s.",
		Outcome: verdict.Identified, Class: verdict.Flake, Confidence: verdict.High, Fingerprint: "0123456789abcdef",
		Subject: &verdict.Object{Cluster: "host", Kind: "Pod", Namespace: "system", Name: "control-plane-manager-0"},
		Tests:   []string{"upgrade"}, LostSeconds: 584,
		Chain: []verdict.Link{
			link("HelmRelease", "blue", "Ready=Unknown: running the install"),
			link("MachineDeployment", "blue-md-0", "0 of 2 replicas are ready"),
			link("Cluster", "blue", "ControlPlaneReady=False"),
			link("Machine", "blue-cp-x2k4q", "has no Node"),
		},
		Evidence: []verdict.Evidence{
			{
				File: "report/snapshots/upgrade/host/namespaces/system/v1/pod/control-plane-manager-0/manager/current.log", Line: 41, Time: at(46, 40),
				Text:  `"Reconciler error" err="failed to create proxy: pod 'proxy-7m2xv' is not Ready" controller="controlplane" namespace="tenant" name="blue"`,
				Shows: "the controller failed while the proxy was not Ready",
			},
			{
				File: "report/snapshots/upgrade/blue/namespaces/kube-system/v1/pod/proxy-7m2xv.yaml", Line: 88, Time: at(47, 2),
				Text: "  - status: \"True\"\n    type: Ready", Shows: "the proxy became Ready soon after",
			},
		},
		Remedy: "Return `RequeueAfter` instead of an error while the proxy starts, as in canonical/cluster-api-k8s#146.",
	}
}
