package triage_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/flaketriage/flaketriage/triage"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

func TestABystanderIsListedAndIsNoCause(t *testing.T) {
	wrongTotal := goTests(`shop_test.go:58: "kubectl -n shop exec api -- total": got 3, want 4`, "TestCheckout")
	for name, c := range map[string]struct {
		log       evidence
		api, want string
	}{
		"beside a defect":      {waitFor("pods/api"), pullingPod("shop/api", inTheTest, noSuchImage), "identified\nimage-missing: Pod/api\n"},
		"beside a rate limit":  {waitFor("pods/api"), pullingPod("shop/api", inTheTest, rateLimited), "identified\nregistry-throttle: Pod/api\n"},
		"beside an odd error":  {waitFor("pods/api"), pullingPod("shop/api", inTheTest, oddAnswer), "suspected\nerror-persists: Pod/api\n"},
		"beside a wrong value": {wrongTotal, readyPod("shop/api", inTheTest), "unknown\ncomplaint\n"},
	} {
		for _, since := range []string{beforeTheTest, inTheTest} {
			for _, answer := range []string{noSuchImage, rateLimited} {
				v := slices.Concat(c.log, snapshot(c.api, pullingPod("watch/metrics", since, answer))).analyze(t, triage.Options{})
				listed := len(v.Bystanders) == 1 && v.Bystanders[0].String() == "Pod watch/metrics"
				if outline(v) != c.want || !listed {
					t.Errorf("%s, with %q since %s:\n%sbystanders: %v", name, answer, since, outline(v), v.Bystanders)
				}
			}
		}
	}
}

// clusterFaults returns the built-in rules' matches that have objects, and no word of a test.
func clusterFaults(t *testing.T) map[string]evidence {
	t.Helper()
	all := matches(t)
	maps.DeleteFunc(all, func(_ string, files evidence) bool {
		only := len(files) == 2 && files[0].Name == "collected.timestamp" && files[1].Name == "objects.yaml"
		return !only
	})
	if len(all) < 50 {
		t.Fatalf("only %d fixtures are of objects alone", len(all))
	}
	return all
}

func TestAGreenRunHasNoCause(t *testing.T) {
	green := file("job.log", logLines("10:20:00", "##[group]Run go test ./e2e", "##[endgroup]", "=== RUN   TestCheckout")+
		logLines("10:29:00", "--- PASS: TestCheckout (540.00s)", "PASS", "ok  \texample.org/shop/e2e\t540.1s"))
	for name, files := range clusterFaults(t) {
		if v := slices.Concat(files, green).analyze(t, triage.Options{}); outline(v) != "clean\n" {
			t.Errorf("%s: %s", name, outline(v))
		}
	}
}

func TestAJobLogThatSaysNothingMakesNoVerdictWorse(t *testing.T) {
	// The step ends as the snapshot is taken, since an earlier end would say how long a trouble had lasted.
	silent := step("make e2e", "make: *** [Makefile:12: e2e] Error 1").rewritten(strings.NewReplacer("10:29:00", "10:30:00").Replace)
	for name, files := range clusterFaults(t) {
		alone := verdictOf(t, name, files)
		if len(alone.Causes) == 0 {
			continue
		}
		v := slices.Concat(files, silent).analyze(t, triage.Options{})
		sameCause := len(v.Causes) > 0 && v.Causes[0].Fingerprint == alone.Causes[0].Fingerprint && v.Causes[0].Class == alone.Causes[0].Class
		if !sameCause || v.Outcome != alone.Outcome {
			t.Errorf("%s alone:\n%swith the log:\n%s%q", name, outline(alone), outline(v), v.Gaps)
		}
	}
}

func withRule(source string) triage.Options {
	return triage.Options{Rules: []triage.RuleDir{{Name: "ours", FS: fstest.MapFS{"ours.yaml": {Data: []byte(source)}}}}}
}

func TestAUsersRuleIdentifiesTheAwaitedObjectOfAnyKind(t *testing.T) {
	const ours = `id: kiln-cold
title: The kiln has no fuel
class: defect
for: [Kiln]
message: out of fuel
summary: '{{self}} has no fuel.'
remedy: Order fuel.
`
	failure := slices.Concat(waitFor("kilns/main"), snapshot(
		kilnWith("main", "reason: Cold, message: out of fuel"), pullingPod("watch/metrics", inTheTest, noSuchImage)))
	if got := outline(failure.analyze(t, triage.Options{})); got != "suspected\n: Kiln/main\n" {
		t.Errorf("without the rule: %s", got)
	}
	v := failure.analyze(t, withRule(ours))
	if outline(v) != "identified\nkiln-cold: Kiln/main\n" || v.Causes[0].Class != verdict.Defect {
		t.Errorf("with the rule: %s%+v", outline(v), v)
	}
}

func TestACycleOfDependenciesIsNamedAsOne(t *testing.T) {
	const kustomization = `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: %s, namespace: shop, creationTimestamp: '2026-03-01T10:25:10Z'}
spec: {dependsOn: [{name: %[2]s}]}
status:
  conditions: [{type: Ready, status: 'False', reason: DependencyNotReady, message: dependency 'shop/%[2]s' is not ready}]
`
	for last, isCycle := range map[string]bool{"web": true, "absent": false} {
		objects := snapshot(fmt.Sprintf(kustomization, "web", "cart"), fmt.Sprintf(kustomization, "cart", "stock"),
			fmt.Sprintf(kustomization, "stock", last))
		v := slices.Concat(waitFor("kustomizations/web"), objects).analyze(t, graphAlone)
		if len(v.Causes) != 1 || strings.Contains(v.Causes[0].Title, "cycle of dependencies") != isCycle {
			t.Fatalf("where stock depends on %s: %+v", last, v.Causes)
		}
		for _, member := range []string{"web", "cart", "stock"} {
			if isCycle && !strings.Contains(v.Causes[0].Summary, member) {
				t.Errorf("%q leaves out %s", v.Causes[0].Summary, member)
			}
		}
	}
}

func TestAKubeletsLogStandsInForEvents(t *testing.T) {
	const line = `Mar 01 10:2%[1]d:00 kind-worker kubelet[231]: E0301 10:2%[1]d:00.000000     231 pod_workers.go:1301] ` +
		`"Error syncing pod, skipping" err="failed to \"StartContainer\" for \"main\" with ErrImagePull: ` +
		`\"failed to pull and unpack image \\\"ghcr.io/acme/api:1.4\\\": %[2]s\"" pod="shop/api" podUID="4f1c"` + "\n"
	for answer, want := range map[string]string{noSuchImage: "image-missing", rateLimited: "registry-throttle"} {
		v := slices.Concat(waitFor("pods/api"),
			file("logs/kind-version.txt", "kind v0.29.0 go1.24.2 linux/amd64\n"),
			file("logs/kind-worker/kubelet.log", fmt.Sprintf(line, 6, answer)+fmt.Sprintf(line, 7, answer)+fmt.Sprintf(line, 8, answer)),
		).analyze(t, triage.Options{})
		if outline(v) != "identified\n"+want+": Pod/api\n" || !strings.Contains(fmt.Sprint(v.Causes[0].Evidence), "kind-worker/kubelet.log 3") {
			t.Errorf("%s: %s%+v", answer, outline(v), v)
		}
	}
}

func BenchmarkFailedTestsByObjects(b *testing.B) {
	for _, tests := range []int{1, 20, 200} {
		for _, pods := range []int{100, 1000} {
			b.Run(fmt.Sprintf("tests=%d/pods=%d", tests, pods), func(b *testing.B) {
				path := manyFailures(tests, pods).pack(b)
				for b.Loop() {
					if v, err := triage.Analyze(b.Context(), []string{path}, triage.Options{}); err != nil || v.Outcome != verdict.Identified {
						b.Fatal(v, err)
					}
				}
			})
		}
	}
}

// manyFailures is a run in which one Pod in ten is broken, and each test waits for one of those.
func manyFailures(tests, pods int) evidence {
	var objects []string
	for i := range pods {
		if id := fmt.Sprint("shop/api", i); i%10 == 0 {
			objects = append(objects, pullingPod(id, inTheTest, noSuchImage))
		} else {
			objects = append(objects, readyPod(id, inTheTest))
		}
	}
	log := logLines("10:25:00", "##[group]Run go test ./e2e", "##[endgroup]")
	for i := range tests {
		log += logLines("10:25:00", fmt.Sprint("=== RUN   TestShop", i)) + logLines("10:29:00",
			fmt.Sprint("    shop_test.go:58: timed out waiting for the condition on pods/api", i*10%pods),
			fmt.Sprintf("--- FAIL: TestShop%d (240.00s)", i))
	}
	return slices.Concat(file("job.log", log), snapshot(objects...))
}
