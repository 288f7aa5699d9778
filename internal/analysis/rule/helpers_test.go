package rule_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/kind"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/evidence/load"
)

// head is the four lines that every rule needs.
const head = "id: sample\ntitle: A sample\nclass: flake\nremedy: Wait.\n"

// folder takes names and contents in turn.
func folder(name string, files ...string) rule.Dir {
	fsys := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		fsys[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return rule.Dir{Name: name, FS: fsys}
}

func mustLoad(t *testing.T, source string) *rule.Rule {
	t.Helper()
	set, problems := rule.Load([]rule.Dir{folder("rules", "sample.yaml", source)}, nil)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return set[0]
}

// crashed is a Pod with no log, a Pod with one, and a healthy Pod. ConfigMaps were not collected.
var crashed = []string{"pods.yaml", `apiVersion: v1
kind: Pod
metadata: {name: mute, namespace: shop, creationTimestamp: "2026-03-01T10:00:00Z"}
spec:
  containers: [{name: app, image: "app:1"}]
status:
  phase: Running
  conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-01T10:01:00Z"}]
  containerStatuses:
  - name: app
    restartCount: 4
    state: {waiting: {reason: CrashLoopBackOff, message: "back-off 40s"}}
    lastState: {terminated: {exitCode: 3, reason: Error, finishedAt: "2026-03-01T10:09:00Z"}}
---
apiVersion: v1
kind: Pod
metadata: {name: talker, namespace: shop}
status:
  phase: Failed
---
apiVersion: v1
kind: Pod
metadata: {name: well, namespace: shop}
status:
  phase: Running
  conditions: [{type: Ready, status: "True"}]
`, "namespaces/shop/v1/pod/talker/app/current.log", "2026-03-01T10:08:00Z ERROR cache `users` is cold\n"}

// candidates returns what the rule is tried on in the files.
func candidates(t *testing.T, r *rule.Rule, files ...string) []*cellib.Object {
	t.Helper()
	report, err := load.NewReader(rule.Set{r}.Patterns()).ReadFS(t.Context(), folder("", files...).FS)
	if err != nil || len(report.Gaps) > 0 {
		t.Fatal(err, report.Gaps)
	}
	snapshot := report.Snapshots[0]
	return r.Candidates(&cellib.Context{Graph: graph.New(t.Context(), snapshot, snapshot.Time, (*kind.Set)(nil)), Report: report, Trace: &cellib.Trace{}})
}

// try evaluates a rule on one of the crashed Pods.
func try(t *testing.T, body, pod string) (*rule.Finding, error) {
	t.Helper()
	r := mustLoad(t, head+body)
	for _, self := range candidates(t, r, crashed...) {
		if self.Name == pod {
			return r.Try(self, &rule.Meter{})
		}
	}
	t.Fatalf("the rule is not tried on %s", pod)
	return nil, nil
}

func mustTry(t *testing.T, body, pod string) *rule.Finding {
	t.Helper()
	finding, err := try(t, body, pod)
	if err != nil {
		t.Fatal(err)
	}
	return finding
}

// when writes a clause for each check.
func when(checks ...string) string {
	return "when:\n- check: |\n    " + strings.Join(checks, "\n- check: |\n    ") + "\n"
}
