package recording_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/load"
	"github.com/flaketriage/flaketriage/internal/evidence/recording"
)

var epoch = time.Date(2026, 3, 4, 5, 0, 0, 0, time.UTC)

func at(second int) time.Time { return epoch.Add(time.Duration(second) * time.Second) }

// text spells a recording from lines of "SECOND TYPE SUBJECT BODY", where "-" is no subject.
// The body of an object is its status's phase.
func text(script string) string {
	data := []byte(recording.Header)
	for line := range strings.Lines(strings.TrimSpace(script)) {
		words := append(strings.SplitN(strings.TrimSpace(line), " ", 4), "", "")
		var second int
		_, _ = fmt.Sscan(words[0], &second)
		typ, cluster, _ := strings.Cut(words[1], "@")
		record := recording.Record{Time: at(second), Type: recording.Type(typ), Cluster: "kind" + cluster, Subject: strings.TrimPrefix(words[2], "-"), Body: words[3]}
		if parts := strings.Split(record.Subject, "/"); record.Type == recording.Object || record.Type == recording.Deleting {
			record.Body = fmt.Sprintf(`{"apiVersion":"v1","kind":%q,"metadata":{"namespace":%q,"name":%q,"uid":"u1"},"status":{"phase":%q,`+
				`"containerStatuses":[{"name":"app","restartCount":1}]}}`, parts[0], parts[1], parts[2], record.Body)
		}
		data = record.Append(data)
	}
	return string(data)
}

func read(t *testing.T, namesAndContents ...string) *evidence.Report {
	t.Helper()
	files := fstest.MapFS{}
	for pair := range slices.Chunk(namesAndContents, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	report, err := load.NewReader(nil).ReadFS(t.Context(), files)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

const opening = `
	0 start v1 make e2e
	0 up -
	0 listed Pod//
	1 object Namespace//e2e-1 Active
	2 object Pod/e2e-1/api Pending
`

const twoFailures = opening + `3 object Pod/e2e-1/old Running
	4 deleted Pod/e2e-1/old
	10 output - === RUN   TestOne
	11 log e2e-1/api/app/0/u1 first run
	12 object Pod/e2e-1/hook Failed
	13 deleting Pod/e2e-1/hook Unknown
	14 deleted Pod/e2e-1/hook
	15 down - The API server could not be reached: connection refused
	17 up -
	18 event Event/e2e-1/e {"involvedObject":{"kind":"Pod","namespace":"e2e-1","name":"api"},"message":"Back-off","count":1}
	19 log e2e-1/api/app/1/u1 second run
	20 output - --- FAIL: TestOne (10.00s)
	21 output - === RUN   TestTwo
	25 event Event/e2e-1/e {"involvedObject":{"kind":"Pod","namespace":"e2e-1","name":"api"},"message":"Back-off","count":2}
	26 log e2e-1/api/app/1/u1 later line
	28 object Pod/e2e-1/api Running
	30 output - --- FAIL: TestTwo (9.00s)
	31 exit 1 Process completed with exit code 1.`

// describe spells what a snapshot holds, with times in seconds.
func describe(s *evidence.Snapshot) string {
	second := func(moment time.Time) int { return int(moment.Sub(epoch).Round(time.Second).Seconds()) }
	parts := []string{fmt.Sprintf("%s@%d", s.Test, second(s.Time))}
	for _, c := range s.Clusters {
		for _, pod := range c.All("Pod") {
			part := fmt.Sprintf("%s=%s of %d", pod.Name, pod.Str("status", "phase"), len(pod.Versions))
			if !pod.Deleted.IsZero() {
				part += fmt.Sprint(" gone@", second(pod.Deleted))
			}
			for _, event := range pod.Events {
				part += fmt.Sprintf(" %s x%d", event.Message, event.Count)
			}
			for _, log := range pod.Logs {
				last := log.Tail[len(log.Tail)-1]
				part += fmt.Sprintf(" [%s:%d previous=%t]", last.Text, last.Number, log.Previous)
			}
			parts = append(parts, part)
		}
		for _, outage := range c.Outages {
			parts = append(parts, fmt.Sprintf("down %d-%d", second(outage.First), second(outage.Time)))
		}
	}
	return strings.Join(parts, "; ")
}

func wantSnapshots(t *testing.T, report *evidence.Report, want ...string) {
	t.Helper()
	var got []string
	for _, snapshot := range report.Snapshots {
		if snapshot.Stamped {
			got = append(got, describe(snapshot))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestEachFailedTestGetsTheClusterAsItWas(t *testing.T) {
	clean := text(twoFailures)
	for name, saved := range map[string]string{"clean": clean, "edited on Windows": "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n")} {
		t.Run(name, func(t *testing.T) {
			report := read(t, "run.yaml", saved, "copy/run.log", saved)
			wantSnapshots(t, report,
				"TestOne@20; api=Pending of 2 Back-off x1 [second run:17 previous=false] [first run:10 previous=true]; hook=Failed of 3 gone@14; down 15-17",
				"TestTwo@30; api=Running of 2 Back-off x2 [later line:21 previous=false] [first run:10 previous=true]; down 15-17")
			if cluster := report.Snapshots[0].Clusters[0]; !cluster.Collected("Pod", "other") || cluster.Collected("Service", "e2e-1") {
				t.Error("want Pods, and only those, to count as collected")
			}
			if len(report.Gaps) > 0 {
				t.Errorf("gaps: %q", report.Gaps)
			}
		})
	}
}

func TestCleanupIsNoPartOfTheFailure(t *testing.T) {
	const cleanup = "30 deleting Namespace//e2e-1 Terminating\n35 deleted Pod/e2e-1/api\n36 deleted Namespace//e2e-1\n"
	const exit = " exit 1 Process completed with exit code 1."
	for _, test := range []struct{ name, script, want string }{
		{"a script's trap", cleanup + "37" + exit, "@30; api=Pending of 2"},
		{"a namespace that is slow to go", "30 deleting Namespace//e2e-1 Terminating\n90" + exit, "@30; api=Pending of 1"},
		{"a deletion long before the report", cleanup + "90" + exit, "@90; api=Pending of 2 gone@35"},
		{"a test that goes on", cleanup + "37 object Pod/default/next Pending\n38" + exit, "@38; next=Pending of 1; api=Pending of 2 gone@35"},
		{"a test that misses what was deleted", cleanup + `37 output - Error from server (NotFound): pods "api" not found` + "\n37" + exit,
			"@37; api=Pending of 2 gone@35"},
		{"the cluster's deletion", "30 down - refused\n31 left - deleted\n50" + exit, "@30; api=Pending of 1"},
		{"both", cleanup + "38 down - refused\n40" + exit, "@30; api=Pending of 2"},
		{"an API server that the test missed", "30 down - refused\n31 output - error: dial tcp: connection refused\n31" + exit,
			"@31; api=Pending of 1; down 30-31"},
		{"a cluster that was replaced", "5 down - refused\n9 left - replaced\n9 object@2 Pod/e2e-1/new Pending\n20" + exit, "@20; new=Pending of 1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			wantSnapshots(t, read(t, "r", text(opening+test.script)), "Run make e2e"+test.want)
		})
	}
}

func TestOutputThatWasHeldBackIsDatedByItsNamespace(t *testing.T) {
	report := read(t, "r", text(opening+`30 deleting Namespace//e2e-1 Terminating
		35 deleted Pod/e2e-1/api
		36 deleted Namespace//e2e-1
		200 output - --- FAIL: TestOne (25.00s)
		200 output -     one_test.go:9: pod e2e-1/api is not ready
		200 output - FAIL
		200 exit 1 Process completed with exit code 1.`))
	wantSnapshots(t, report, "TestOne@30; api=Pending of 2")
	if test := report.Results.Tests[0]; !test.Start.Round(time.Second).Equal(at(5)) {
		t.Errorf("the test starts at %s", test.Start)
	}
}

func TestBesideOtherEvidence(t *testing.T) {
	stamp := func(second int) string { return at(second).Format("2006-01-02T15:04:05.0000000Z ") }
	jobLog := stamp(-1) + "##[group]Run flaketriage record -- make e2e\n" + stamp(-1) + "shell: /usr/bin/bash -e {0}\n" + stamp(-1) + "##[endgroup]\n" +
		stamp(22) + "##[error]Process completed with exit code 1.\n"
	const later = "25 object Pod/e2e-1/api Running\n"
	t.Run("the job's log tells of the same step", func(t *testing.T) {
		report := read(t, "r", text(opening+"20 exit 1 Process completed with exit code 1."), "job.log", jobLog)
		wantSnapshots(t, report, "Run make e2e@20; api=Pending of 1")
	})
	t.Run("the job's log dates a failure for a recording without a command", func(t *testing.T) {
		report := read(t, "r", text(strings.Replace(opening, " make e2e", "", 1)+later+"40 end -"), "job.log", jobLog)
		wantSnapshots(t, report, "Run flaketriage record -- make e2e@22; api=Pending of 2")
	})
	t.Run("a collector's logs are added", func(t *testing.T) {
		report := read(t, "r", text(twoFailures), "logs/kubelet.log", "E0304 05:00:15.000000 1 kubelet.go:1] out of disk\n")
		if !slices.ContainsFunc(report.Snapshots[0].Logs, func(log *evidence.Log) bool { return log.File == "logs/kubelet.log" }) {
			t.Error("the test's snapshot lacks the kubelet's log")
		}
	})
}

func TestWhatIsMissingIsSaid(t *testing.T) {
	whole := text(opening + "9 end -")
	for content, want := range map[string]string{
		text(opening):    "ends at 05:00:02 UTC without its last record",
		recording.Header: "a recording with nothing in it",
		strings.Replace(whole, "format 1", "format 2", 1): `format "2", and this flaketriage reads format 1`,
		whole + "rubbish\n":                       "lines that are not records, 1 in all",
		text(opening + "5 dropped logs\n9 end -"): "dropped container logs before 05:00:05 UTC",
		text(opening + "3 unlisted Secret// forbidden\n3 unlisted Pod// no\n9 end -"): "could not list Secret in `kind`: forbidden.",
	} {
		if gaps := read(t, "r", content).Gaps; len(gaps) != 1 || !strings.Contains(gaps[0], want) {
			t.Errorf("got %q, want one gap with %q", gaps, want)
		}
	}
	if gaps := read(t, "r", whole+text("5 future Pod/a/b c")[len(recording.Header):]).Gaps; len(gaps) > 0 {
		t.Errorf("a record of an unknown type gave %q", gaps)
	}
}

func TestARecordingCutAnywhereStillReads(t *testing.T) {
	whole := text(twoFailures)
	for length := len(recording.Header); length < len(whole); length += 7 {
		if report := read(t, "r", whole[:length]); len(report.Gaps) == 0 && !report.Results.Failed {
			t.Errorf("cut at %d, it has neither a gap nor a failure", length)
		}
	}
}
