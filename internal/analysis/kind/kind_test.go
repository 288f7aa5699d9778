package kind_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/kind"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/evidence/load"
)

const head = "id: shop\nkinds: Shop\ngroups: example.org\n"

func folder(name, source string) []rule.Dir {
	return []rule.Dir{{Name: "rules", FS: fstest.MapFS{name: {Data: []byte(source)}}}}
}

// reasonOf judges one object, and returns the reason of its trouble or "".
func reasonOf(t *testing.T, set *kind.Set, apiVersion, kindName, status string) string {
	t.Helper()
	object := fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: a, namespace: b}\nstatus: %s\n", apiVersion, kindName, status)
	report, err := load.NewReader(nil).ReadFS(t.Context(), fstest.MapFS{"a.yaml": {Data: []byte(object)}})
	if err != nil {
		t.Fatal(err)
	}
	snapshot := report.Snapshots[0]
	trouble := graph.New(t.Context(), snapshot, snapshot.Time, set).Trouble(snapshot.Clusters[0].Objects[0])
	if trouble == nil {
		return ""
	}
	return [...]string{"faint", "waiting", "failing"}[trouble.Level] + " " + trouble.Reason
}

func TestABrokenFileIsReportedAndSkipped(t *testing.T) {
	for source, want := range map[string]string{
		head + "need: []":                            `4:1: .*"needs"`,
		"id: shop\nkind: Shop\ngroups: a.b":          `2:1: .*"kinds"`,
		"id: shop\nkinds: Shop\ngroups: a.b/v1":      `3:9: "a.b/v1" is no API group`,
		head + "health: [":                           `\d+:\d+: `,
		head + "ownFault: feild(self, 'a').found":    `4:\d+: .*did you mean "field"`,
		head + "ownFault: self.name":                 `4:11: this gives string, where bool`,
		head + "expectsStatus: ready(self)":          `4:16: ready\(\) cannot be called here`,
		head + "ownFault: size(blockers(self)) > 0":  `4:16: blockers\(\) cannot be called here`,
		head + "needs: [{kind: Ledger}]":             `4:9: a link needs exactly one`,
		head + "needs: [{refs: 'spec.a[0]'}]":        `4:16: .* is no path`,
		head + "needs: [{name: '{{ self.name'}]":     `4:17: this "{{" has no`,
		head + "health: [{when: 'true', is: faint}]": `4:10: trouble needs`,
	} {
		dirs := folder("kinds/shop.yaml", source)
		set, problems := kind.InForce(dirs, nil)
		if !regexp.MustCompile(`rules/kinds/shop.yaml:`+want).MatchString(fmt.Sprint(problems)) || set.Get("shop") != nil {
			t.Errorf("%s\ngives %v, want %s", source, problems, want)
		}
		if _, problems := rule.Load(dirs, nil); len(problems) > 0 {
			t.Errorf("%s\nis also reported as a rule: %v", source, problems)
		}
	}
}

func TestKeysTellAKindFileFromARule(t *testing.T) {
	if set, problems := kind.InForce(folder("shop.yml", head), nil); set.Get("shop") == nil {
		t.Errorf("a kind file outside kinds/ is not read: %v", problems)
	}
	dirs := folder("kinds/a.yaml", "id: a\ntitle: A\nclass: flake\nremedy: Wait.\nlog: no such table\n")
	rules, _ := rule.Load(dirs, nil)
	if _, problems := kind.InForce(dirs, nil); len(problems) > 0 || len(rules) != 1 {
		t.Errorf("a rule in kinds/ gives %d rules and %v", len(rules), problems)
	}
}

func TestAFileAddsToTheBuiltInOnesOrReplacesOne(t *testing.T) {
	const mine = "kinds: Backup\ngroups: velero.io\nhealth: [{when: 'field(self, \"status.errors\").number == 1', is: healthy}]\n"
	for id, running := range map[string]string{"mine": "waiting InProgress", "velero": "faint InProgress"} {
		set, problems := kind.InForce(folder("kinds/a.yaml", "id: "+id+"\n"+mine), nil)
		if got := reasonOf(t, set, "velero.io/v1", "Backup", "{phase: PartiallyFailed, errors: 1}"); got != "" || len(problems) > 0 {
			t.Errorf("%s does not come first: %q, %v", id, got, problems)
		}
		if got := reasonOf(t, set, "velero.io/v1", "Backup", "{phase: InProgress}"); got != running {
			t.Errorf("with %s a running Backup is %q, want %q", id, got, running)
		}
	}
}

func TestAFileThatFailsOnAnObjectIsReportedOnce(t *testing.T) {
	var warnings []string
	source := head + "health:\n  - when: owned(self)[3].found\n    is: healthy\n"
	set, _ := kind.InForce(folder("shop.yaml", source), func(err error) { warnings = append(warnings, err.Error()) })
	for range 2 {
		if got := reasonOf(t, set, "example.org/v1", "Shop", "{phase: Failed}"); got != "failing Failed" {
			t.Errorf("the general reading gives %q", got)
		}
	}
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], "rules/shop.yaml:5:11: on Shop b/a: ") {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestGeneralReading(t *testing.T) {
	conditions := func(list string) string { return "{conditions: [" + list + "]}" }
	const ready, refused = `{type: Ready, status: "True"}`, `{type: Accepted, status: "False", reason: Clash}`
	for status, want := range map[string]string{
		conditions(`{type: NotReady, status: "False"}`):                            "",
		conditions(`{type: NotReady, status: "True"}`):                             "waiting NotReady",
		conditions(`{type: NotReady, status: "True", reason: ConfigError}`):        "failing ConfigError",
		conditions(`{type: Succeeded, status: "False", reason: Timeout}`):          "failing Timeout",
		conditions(`{type: Succeeded, status: "Unknown", reason: Running}`):        "faint Running",
		conditions(`{type: SyncError, message: no}`):                               "failing SyncError",
		conditions(`{type: NoError, status: "True"}`):                              "",
		conditions(`{type: Ready, status: "False", reason: Completed}`):            "",
		conditions(`{type: Paused, status: "False"}`):                              "",
		conditions(ready + `, {type: MetricsError, status: "True"}`):               "",
		"{members: [" + conditions(refused) + "]}":                                 "failing Clash",
		"{members: [" + conditions(ready+", "+refused) + "]}":                      "",
		"{history: [" + conditions(refused) + "]}":                                 "",
		"{members: [" + conditions(refused) + "], conditions: [" + ready + "]}":    "",
		conditions(`{type: Mirrored, status: "False", reason: CopyFailed}`):        "failing CopyFailed",
		conditions(`{type: Disrupted, status: "False", reason: NoError}`):          "",
		conditions(`{type: Available, status: "False"}`) + "\nspec: {replicas: 0}": "faint NotAvailable",
		"{jobState: {state: FAILED}}":                                              "failing FAILED",
		"{lastJobState: FAILED}":                                                   "",
		"{phase: UpdateFailed}":                                                    "failing UpdateFailed",
		"{health: red}":                                                            "failing red",
		"{health: {status: Degraded}}":                                             "failing Degraded",
		"{status: Reconciling}":                                                    "faint Reconciling",
		"{status: NoError}":                                                        "",
		"{phase: completed, ready: false}":                                         "",
		"{phase: Failed}\nspec: {suspend: true}":                                   "faint Failed",
	} {
		if got := reasonOf(t, nil, "example.org/v1", "Shop", status); got != want {
			t.Errorf("%s gives %q, want %q", status, got, want)
		}
	}
}
