package scripts

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/flaketriage/flaketriage/internal/testutil/golden"
)

// parameter is an input or an output in action.yml.
type parameter struct {
	name                        string
	Description, Default, Value string
}

// parameters keeps the file's order.
type parameters []parameter

func (p *parameters) UnmarshalYAML(node *yaml.Node) error {
	for pair := range slices.Chunk(node.Content, 2) {
		next := parameter{name: pair[0].Value}
		if err := pair[1].Decode(&next); err != nil {
			return err
		}
		*p = append(*p, next)
	}
	return nil
}

func (p parameters) names() (names []string) {
	for _, parameter := range p {
		names = append(names, parameter.name)
	}
	return slices.Sorted(slices.Values(names))
}

type step struct {
	ID, Uses, Run string
	Env, With     map[string]string
}

type manifest struct {
	Inputs, Outputs parameters
	Runs            struct{ Steps []step }
}

func readYAML[T any](t *testing.T, path string) (decoded T) {
	t.Helper()
	must(t, yaml.Unmarshal([]byte(readFile(t, path)), &decoded))
	return decoded
}

// declared lists the values of the code's constants whose names start with prefix.
func declared(t *testing.T, prefix string) (values []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "../internal/bot/action/names.go", nil, 0)
	must(t, err)
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.ValueSpec); ok && strings.HasPrefix(spec.Names[0].Name, prefix) {
			value, err := strconv.Unquote(spec.Values[0].(*ast.BasicLit).Value)
			must(t, err)
			values = append(values, value)
		}
	}
	return slices.Sorted(slices.Values(values))
}

// act hands a composite action its inputs unasked, so only this test sees a missing mapping.
func TestActionPassesEveryInputThatTheCodeReads(t *testing.T) {
	action := readYAML[manifest](t, "../action.yml")
	inputs := declared(t, "Input")
	if got := action.Inputs.names(); !slices.Equal(got, inputs) {
		t.Errorf("action.yml has the inputs\n%q\nand the code\n%q", got, inputs)
	}
	want := map[string]string{
		"ACTION_REPOSITORY": "${{ github.action_repository }}",
		"ACTION_REF":        "${{ github.action_ref }}",
		"FAIL_ON_ERROR":     "${{ inputs.fail-on-error }}",
	}
	for _, name := range inputs {
		want["INPUT_"+strings.ToUpper(name)] = "${{ inputs." + name + " }}"
	}
	if got := action.Runs.Steps[0].Env; !maps.Equal(got, want) {
		t.Errorf("the step's env is\n%q\nwant\n%q", got, want)
	}
}

func TestActionExposesEveryOutputThatTheCodeWrites(t *testing.T) {
	action := readYAML[manifest](t, "../action.yml")
	if got, want := action.Outputs.names(), declared(t, "Output"); !slices.Equal(got, want) {
		t.Errorf("action.yml has the outputs\n%q\nand the code\n%q", got, want)
	}
	for _, output := range action.Outputs {
		if want := fmt.Sprintf("${{ steps.%s.outputs.%s }}", action.Runs.Steps[0].ID, output.name); output.Value != want {
			t.Errorf("%s is %s, want %s", output.name, output.Value, want)
		}
	}
}

// actionlint does not know this action's inputs, since the examples name it by repository.
func TestExamplesUseOnlyInputsThatExist(t *testing.T) {
	inputs := readYAML[manifest](t, "../action.yml").Inputs.names()
	examples, _ := filepath.Glob("../examples/*.yml")
	checked := 0
	for _, example := range examples {
		for _, job := range readYAML[workflow](t, example).Jobs {
			for _, step := range job.Steps {
				if !strings.HasPrefix(step.Uses, "flaketriage/") {
					continue
				}
				for name := range step.With {
					if checked++; !slices.Contains(inputs, name) {
						t.Errorf("%s sets %q, which is no input", example, name)
					}
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no example sets an input")
	}
}

func TestDocsListTheInputsAndOutputs(t *testing.T) {
	const page = "../docs/action.md"
	action := readYAML[manifest](t, "../action.yml")
	inputs, outputs := "| Input | Default | Meaning |\n|---|---|---|\n", "| Output | Meaning |\n|---|---|\n"
	for _, input := range action.Inputs {
		if input.Default != "" {
			input.Default = "`" + input.Default + "`"
		}
		inputs += fmt.Sprintf("| `%s` | %s | %s |\n", input.name, input.Default, input.Description)
	}
	for _, output := range action.Outputs {
		outputs += fmt.Sprintf("| `%s` | %s |\n", output.name, output.Description)
	}
	golden.Part(t, page, "inputs", inputs)
	golden.Part(t, page, "outputs", outputs)
}

func TestDocsShowTheTestedWorkflow(t *testing.T) {
	_, workflow, _ := strings.Cut(readFile(t, "../examples/workflow-run.yml"), "\nname:")
	for _, page := range []string{"../README.md", "../docs/setup.md"} {
		golden.Part(t, page, "workflow", "```yaml\nname:"+workflow+"```\n")
	}
}

func TestActionFailsTheJobOnlyWhenAsked(t *testing.T) {
	r := newRunner(t)
	writeFile(t, filepath.Join(r.bin, "works"), "#!/bin/sh\nexit 0\n")
	writeFile(t, filepath.Join(r.bin, "killed"), "#!/bin/sh\nkill -9 $$\n")
	for _, test := range []struct {
		binary, failOnError string
		status              int
		says                string
	}{
		{"works", "true", 0, ""},
		{"killed", "false", 0, "::warning title=flaketriage::flaketriage ended with status 137"},
		{"killed", "True", 1, "::error title=flaketriage::flaketriage ended with status 137"},
		{"", "", 0, "::warning title=flaketriage::flaketriage could not be installed"},
		{"", "true", 1, "::error title=flaketriage::flaketriage could not be installed"},
	} {
		got := r.script(t, "action.sh", "FLAKETRIAGE_BINARY="+test.binary, "FAIL_ON_ERROR="+test.failOnError)
		if got.status != test.status || !strings.HasPrefix(got.stdout, test.says) {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}

func TestOnlyTheBinarySeesTheToken(t *testing.T) {
	r := newRunner(t)
	r.publish(t, "v1.0.0", "#!/usr/bin/env bash\necho \"$1\"; env\n")
	tar := filepath.Join(r.bin, "tar")
	must(t, os.Remove(tar))
	writeFile(t, tar, "#!/usr/bin/env bash\nenv >&2; exec "+needTools(t, "tar")[0]+" \"$@\"\n")
	got := r.script(t, "action.sh", "ACTION_REF=v1.0.0", "INPUT_GITHUB-TOKEN=canary")
	if !strings.HasPrefix(got.stdout, "action\n") || !strings.Contains(got.stdout, "INPUT_GITHUB-TOKEN=canary") {
		t.Errorf("the binary got:\n%s", got.stdout)
	}
	if !strings.Contains(got.stderr, "ACTION_REF=") || strings.Contains(got.stderr, "canary") {
		t.Errorf("the installer got:\n%s", got.stderr)
	}
}

func TestInstallModePutsTheBinaryOnPath(t *testing.T) {
	r := newRunner(t)
	r.publish(t, "v1.0.0", "#!/bin/sh\necho \"release: $*\"\n")
	for ref, want := range map[string]result{
		"v1.0.0": {stdout: "release: record -o file -- sh -c echo tests; exit 3\n"},
		// With no release and no Go, the tests still run, and their status is the step's.
		"v9.9.9": {stdout: "tests\n", status: 3},
	} {
		files := t.TempDir()
		path, env := filepath.Join(files, "path"), filepath.Join(files, "env")
		got := r.script(t, "action.sh", "ACTION_REF="+ref, "INPUT_MODE=install", "GITHUB_PATH="+path, "GITHUB_ENV="+env)
		if warned := strings.Contains(got.stdout, "will run unrecorded"); got.status != 0 || warned != (want.status != 0) {
			t.Errorf("%s: the step gave %+v", ref, got)
		}
		binary := filepath.Join(strings.TrimSpace(readFile(t, path)), "flaketriage")
		if got := execute(t, files, nil, binary, "record", "-o", "file", "--", "sh", "-c", "echo tests; exit 3"); got != want {
			t.Errorf("%s: got %+v, want %+v", ref, got, want)
		}
	}
}
