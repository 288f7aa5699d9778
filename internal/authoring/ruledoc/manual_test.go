package ruledoc

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/authoring/ruletest"
	"github.com/flaketriage/flaketriage/internal/testutil/golden"
)

const docs = "../../../docs/"

func readPage(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(docs + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func builtIn(t *testing.T) rule.Set {
	t.Helper()
	set, problems := rule.InForce(nil, nil)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return set
}

func TestCatalogue(t *testing.T) {
	set := slices.Clone(builtIn(t))
	slices.SortStableFunc(set, func(a, b *rule.Rule) int { return strings.Compare(path.Dir(a.Path), path.Dir(b.Path)) })
	var page strings.Builder
	fmt.Fprintf(&page, "# The catalogue\n\n<!-- Generated from rules/ by UPDATE_GOLDEN=1 go test ./internal/authoring/ruledoc -->\n\n"+
		"These %d rules are built in. `flaketriage rules explain ID` shows one in full, and [Writing rules](rules.md) says how to add, replace or disable one.\n\n"+
		"| Class | Meaning |\n|---|---|\n", len(set))
	for _, class := range []string{"flake", "infrastructure", "defect", "undetermined", rule.Harmless} {
		fmt.Fprintf(&page, "| %s | %s. |\n", class, strings.ToUpper(classMeanings[class][:1])+classMeanings[class][1:])
	}
	cell := func(text string) string {
		return strings.ReplaceAll(strings.Join(strings.Fields(plainly(text)), " "), "|", `\|`)
	}
	for i, r := range set {
		if group := path.Dir(r.Path); i == 0 || group != path.Dir(set[i-1].Path) {
			fmt.Fprintf(&page, "\n## %s\n\n| Rule | Class | What it finds | What to do |\n|---|---|---|---|\n", group)
		}
		fmt.Fprintf(&page, "| [`%s`](../rules/%s) | %s | %s | %s |\n", r.ID, r.Path, r.Class, cell(r.Title), cell(r.Remedy))
	}
	golden.File(t, docs+"catalogue.md", page.String())
}

func TestFunctionReference(t *testing.T) {
	const marker = "<!-- The rest is generated from internal/analysis/cellib by UPDATE_GOLDEN=1 go test ./internal/authoring/ruledoc -->\n"
	written, _, _ := strings.Cut(readPage(t, "rules.md"), marker)
	page := written + marker
	for _, section := range cellib.Sections() {
		columns := "Function | Gives"
		if section.Entries[0].Call == "" {
			columns = "Field | Type"
		}
		page += fmt.Sprintf("\n## %s\n\n| %s | Meaning |\n|---|---|---|\n", section.Title, columns)
		for _, entry := range section.Entries {
			page += fmt.Sprintf("| `%s` | %s | %s |\n", cmp.Or(entry.Call, entry.Name), cellib.TypeName(entry.Type), entry.Doc)
		}
	}
	golden.File(t, docs+"rules.md", page)
}

func TestSchemaFile(t *testing.T) {
	golden.File(t, docs+path.Base(rule.SchemaURL), string(rule.Schema()))
}

// validator checks YAML against one of the manual's schemas.
func validator(t *testing.T, url string) func(source []byte) error {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(docs + path.Base(url))
	if err != nil {
		t.Fatal(err)
	}
	return func(source []byte) error {
		text, err := yaml.YAMLToJSON(source)
		if err != nil {
			return err
		}
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			return err
		}
		return schema.Validate(value)
	}
}

func TestSchemaAgreesWithTheLoader(t *testing.T) {
	validate := validator(t, rule.SchemaURL)
	for _, r := range builtIn(t) {
		source, _ := fs.ReadFile(r.Dir.FS, r.Path)
		if err := validate(source); err != nil {
			t.Errorf("%s: %v", r.File(), err)
		}
	}
	const good = "id: a\ntitle: A\nclass: flake\nremedy: Wait.\nlog: x\n"
	for source, valid := range map[string]bool{
		good: true, good + "for: Pod": true, good + "for: [Pod, Job]\nlet: {n: self}\nwhen: [{check: n.found}]": true,
		good + "fro: Pod": false, good + "state: all": false, good + "when: [{says: x}]": false, good[len("id: a\n"):]: false,
	} {
		_, problems := rule.Read(rule.Dir{FS: fstest.MapFS{"a.yaml": {Data: []byte(source)}}}, "a.yaml")
		if err := validate([]byte(source)); (err == nil) != valid || (len(problems) == 0) != valid {
			t.Errorf("%s\nthe schema says %v, and the loader %v", source, err, problems)
		}
	}
}

func TestManualNamesEveryKey(t *testing.T) {
	page := readPage(t, "rules.md")
	for _, key := range regexp.MustCompile(`"(\w+)": \{\n\s+"description"`).FindAllStringSubmatch(string(rule.Schema()), -1) {
		if !strings.Contains(page, "`"+key[1]+"`") {
			t.Errorf("docs/rules.md does not describe %s", key[1])
		}
	}
}

// The manual's rules must load, and one that is followed by fixtures must pass them.
func TestManualExamples(t *testing.T) {
	files, id := fstest.MapFS{}, ""
	for _, block := range regexp.MustCompile("(?s)```\\w+\n(id: (\\S+)|-- match).*?```").FindAllStringSubmatch(readPage(t, "rules.md"), -1) {
		_, body, _ := strings.Cut(strings.TrimSuffix(block[0], "```"), "\n")
		name := id + ".txtar"
		if block[2] != "" {
			id, name = block[2], block[2]+".yaml"
		}
		files[name] = &fstest.MapFile{Data: []byte(body)}
	}
	set, problems := rule.InForce([]rule.Dir{{Name: "rules.md", FS: files}}, nil)
	for _, problem := range problems {
		t.Error(problem)
	}
	tested := 0
	for _, r := range set {
		if r.Dir.Name != "rules.md" || files[r.ID+".txtar"] == nil {
			continue
		}
		results, err := ruletest.NewRunner(set, nil).Run(t.Context(), r)
		if err != nil {
			t.Fatal(err)
		}
		for _, result := range results {
			if tested++; result.Fault != "" {
				t.Error(result.Account(""))
			}
		}
	}
	if tested == 0 {
		t.Error("the manual has no example with fixtures")
	}
}
