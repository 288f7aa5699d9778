package triage_test

import (
	"archive/tar"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/flaketriage/flaketriage/rules"
	"github.com/flaketriage/flaketriage/triage"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

var graphAlone = triage.Options{Disable: []string{"*"}}

// evidence is the files of one failure, in the order in which they are read.
type evidence []txtar.File

// inputs reads a txtar file whose top folders are failures.
func inputs(t testing.TB, fsys fs.FS, name string) map[string]evidence {
	t.Helper()
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]evidence{}
	for _, file := range txtar.Parse(data).Files {
		top, rest, _ := strings.Cut(file.Name, "/")
		all[top] = append(all[top], txtar.File{Name: rest, Data: file.Data})
	}
	return all
}

// matches returns what each built-in rule must match, by "id/folder".
func matches(t testing.TB) map[string]evidence {
	t.Helper()
	names, _ := fs.Glob(rules.FS, "*/*.txtar")
	all := map[string]evidence{}
	for _, name := range names {
		for folder, files := range inputs(t, rules.FS, name) {
			if strings.HasPrefix(folder, "match") {
				all[strings.TrimSuffix(filepath.Base(name), ".txtar")+"/"+folder] = files
			}
		}
	}
	return all
}

// pack writes the evidence as a tar, and returns its path.
func (e evidence) pack(t testing.TB) string {
	t.Helper()
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	for _, file := range e {
		_ = archive.WriteHeader(&tar.Header{Name: file.Name, Mode: 0o600, Size: int64(len(file.Data))})
		_, _ = archive.Write(file.Data)
	}
	path := filepath.Join(t.TempDir(), "evidence.tar")
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, packed.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func (e evidence) analyze(t testing.TB, options triage.Options) *verdict.Verdict {
	t.Helper()
	options.Warn = func(problem string) { t.Error(problem) }
	v, err := triage.Analyze(t.Context(), []string{e.pack(t)}, options)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

var verdicts = map[string]*verdict.Verdict{}

// verdictOf analyzes one of the matches as it is, once for all the tests that compare with it.
func verdictOf(t *testing.T, name string, files evidence) *verdict.Verdict {
	t.Helper()
	if verdicts[name] == nil {
		verdicts[name] = files.analyze(t, triage.Options{})
	}
	return verdicts[name]
}

// rewritten returns a copy with each file's name and content changed.
func (e evidence) rewritten(change func(string) string) evidence {
	var changed evidence
	for _, file := range e {
		changed = append(changed, txtar.File{Name: change(file.Name), Data: []byte(change(string(file.Data)))})
	}
	return changed
}
