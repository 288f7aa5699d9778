package strictyaml_test

import (
	"bytes"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"github.com/flaketriage/flaketriage/internal/strictyaml"
)

func compileSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(strictyaml.Schema("Settings", defaults())))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", document); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("schema.json")
}

func TestSchemaAgreesWithDecode(t *testing.T) {
	schema := compileSchema(t)
	for text, valid := range map[string]bool{
		"{id: x, class: flake, 'on': push, labels: [a], wait: 1h30m, share: 0.5}": true,
		"{id: x, let: {a: b}, paths: {a: b, c: [d]}, address: 192.0.2.1}":         true,
		"{id: x, when: [{check: a, any: [{check: b}]}]}":                          true,
		"{id: x, when: [{check: a, any: [{says: b}]}]}":                           false,
		"{id: x, when: [{check: ''}]}":                                            false,
		"{title: x}":                                                              false,
		"{id: x, Derived: a}":                                                     false,
		"{id: x, class: other}":                                                   false,
		"{id: x, 'on': [other]}":                                                  false,
		"{id: x, labels: []}":                                                     false,
		"{id: x, share: -1}":                                                      false,
		"{id: x, wait: soon}":                                                     false,
		"{id: x, let: {a: [b]}}":                                                  false,
		"{id: x, ageing: {stale-days: 0}}":                                        false,
		"{id: x, ageing: {enabled: 3}}":                                           false,
	} {
		var instance any
		if err := yaml.Unmarshal([]byte(text), &instance); err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(instance); (err == nil) != valid {
			t.Errorf("%s: the schema says %v, want valid = %t", text, err, valid)
		}
		if _, _, problems := decode(text); (problems == nil) != valid {
			t.Errorf("%s: Decode says %q, want valid = %t", text, problems, valid)
		}
	}
}

func TestSchemaShowsDocsAndDefaults(t *testing.T) {
	schema := compileSchema(t)
	if days := schema.Properties["ageing"].Properties["stale-days"]; schema.Title != "Settings" || days.Description != "Days without a hit." {
		t.Errorf("title %q, description %q", schema.Title, days.Description)
	}
	for key, want := range map[string]string{"class": "defect", "wait": "1m0s"} {
		if got := schema.Properties[key].Default; got == nil || *got != want {
			t.Errorf("the default of %s is not %q", key, want)
		}
	}
	if schema.Properties["title"].Default != nil {
		t.Error("an empty field has a default")
	}
}
