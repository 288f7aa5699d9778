package ruledoc

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/flaketriage/flaketriage/internal/analysis/kind"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/authoring/ruletest"
	"github.com/flaketriage/flaketriage/internal/testutil/golden"
	"github.com/flaketriage/flaketriage/triage"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

func TestKindList(t *testing.T) {
	const marker = "<!-- The rest is generated from rules/kinds by UPDATE_GOLDEN=1 go test ./internal/authoring/ruledoc -->\n"
	written, _, _ := strings.Cut(readPage(t, "kinds.md"), marker)
	page := written + marker + "\n## Built-in files\n\n| File | Groups | Kinds |\n|---|---|---|\n"
	set, _ := kind.InForce(nil, nil)
	for _, f := range set.Files() {
		page += fmt.Sprintf("| [`%s`](../rules/%s) | `%s` | `%s` |\n", f.ID, f.Path, strings.Join(f.Groups, "`, `"), strings.Join(f.Kinds, "`, `"))
	}
	golden.File(t, docs+"kinds.md", page)
}

func TestKindSchema(t *testing.T) {
	golden.File(t, docs+path.Base(kind.SchemaURL), string(kind.Schema()))
	validate := validator(t, kind.SchemaURL)
	set, _ := kind.InForce(nil, nil)
	for _, f := range set.Files() {
		source, _ := fs.ReadFile(f.Dir.FS, f.Path)
		if err := validate(source); err != nil {
			t.Errorf("%s: %v", f.Name(), err)
		}
	}
	if validate([]byte("id: a\nkinds: A\ngroups: a.b\nhealth: [{when: 'true', is: poorly}]")) == nil {
		t.Error("the schema allows a level that does not exist")
	}
}

func TestKindManualNamesEveryKey(t *testing.T) {
	page := readPage(t, "kinds.md")
	for _, key := range regexp.MustCompile(`"(\w+)": \{\n\s+"description"`).FindAllStringSubmatch(string(kind.Schema()), -1) {
		if !regexp.MustCompile("`" + key[1] + "[`:]").MatchString(page) {
			t.Errorf("docs/kinds.md does not describe %s", key[1])
		}
	}
}

// The manual's file passes its fixtures, and turns a clean verdict into a chain through the made-up kinds.
func TestKindManualExample(t *testing.T) {
	files := fstest.MapFS{}
	for _, block := range regexp.MustCompile("(?s)```(yaml|txtar)\n(.*?)```").FindAllStringSubmatch(readPage(t, "kinds.md"), -1) {
		files["kinds/shop."+block[1]] = &fstest.MapFile{Data: []byte(block[2])}
	}
	set, problems := kind.InForce([]rule.Dir{{Name: "kinds.md", FS: files}}, nil)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	results, err := ruletest.NewRunner(nil, set).RunKind(t.Context(), set.Get("shop"))
	if err != nil || len(results) != 2 {
		t.Fatal(results, err)
	}
	for _, result := range results {
		if len(result.Faults) > 0 {
			t.Error(result.Account(""))
		}
	}

	input := t.TempDir() + "/objects.yaml"
	if err := os.WriteFile(input, txtar.Parse(files["kinds/shop.txtar"].Data).Files[0].Data, 0o600); err != nil {
		t.Fatal(err)
	}
	if v, err := triage.Analyze(t.Context(), []string{input}, triage.Options{}); err != nil || v.Outcome != verdict.Clean {
		t.Fatalf("without the file: %+v, %v", v, err)
	}
	options := triage.Options{Rules: []triage.RuleDir{{Name: "kinds.md", FS: files}}, Warn: func(problem string) { t.Error(problem) }}
	v, err := triage.Analyze(t.Context(), []string{input}, options)
	if err != nil || len(v.Causes) != 1 {
		t.Fatalf("with the file: %+v, %v", v, err)
	}
	var chain []string
	for _, link := range v.Causes[0].Chain {
		chain = append(chain, link.Kind+" "+link.Name)
	}
	if !slices.Equal(chain, []string{"Shop corner", "Ledger sales"}) {
		t.Errorf("the chain is %q", chain)
	}
	if !strings.Contains(fmt.Sprint(v.Causes[0].Evidence), "complaint: page 7 does not balance") {
		t.Errorf("the complaint is not quoted: %+v", v.Causes[0].Evidence)
	}
}
