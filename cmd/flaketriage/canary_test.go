package main

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/flaketriage/flaketriage/internal/redact"
)

// canary matches a part of every planted secret, in any case, and in base64.
var canary = regexp.MustCompile(`(?i)canary|Y2FuYXJ5`)

// plantedSecrets is put together at run time, so that scanners do not take it for real.
var plantedSecrets = map[string]string{
	"a password of plain letters": "login failed with password: canaryword",
	"names, URLs and headers":     "DB_PASSWORD=canary1 agent --api-token canary2x postgres://app:canary3@db.shop.svc:5432/app sent Authorization: Bearer canary4canary4canary4 upstream",
	"tokens":                      "join abcdef." + "canary5canary5ab with " + "AKIA" + "CANARY6CANARY6AB and " + "ghp_" + strings.Repeat("canary", 6) + " failed",
	"a private key":               "bad key -----BEGIN " + "PRIVATE KEY-----\ncanary7canary7canary7\n-----END PRIVATE KEY-----",
	"a kubeconfig and a Secret":   "cannot load " + base64.StdEncoding.EncodeToString([]byte("canary: v1\nkind: Config\nusers:\n- name: admin\n")) + ` from {"kind":"Secret","data":{"a":"canary8"}}`,
	"a secret where a cut falls":  strings.Repeat("went wrong ", 15) + "token=" + strings.Repeat("canary9", 120) + " " + strings.Repeat("again ", 50),
}

// TestNothingLeaks plants each secret in each input of testdata/canary.txtar, and looks for it in all that the program writes.
func TestNothingLeaks(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/canary.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for name, secret := range plantedSecrets {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := plant(t, archive, secret)
			// Every format shows the same verdict and JSON shows all of it, so one secret is enough for the others.
			tried := []string{"json"}
			if name == "names, URLs and headers" {
				tried = formats
			}
			inputs, _ := filepath.Glob(filepath.Join(dir, "inputs", "*"))
			for _, input := range inputs {
				written := everyOutput(t, dir, input, tried)
				for _, line := range strings.Split(written, "\n") {
					if canary.MatchString(line) {
						t.Errorf("%s leaks: %s", filepath.Base(input), line)
					}
				}
				if !strings.Contains(written, redact.Mask) {
					t.Errorf("%s was never quoted, so it proves nothing", filepath.Base(input))
				}
			}
		})
	}
}

func plant(t *testing.T, archive *txtar.Archive, secret string) (dir string) {
	t.Helper()
	quoted, _ := json.Marshal(secret)
	spell := strings.NewReplacer("$QUOTED", string(quoted), "$XML", html.EscapeString(secret), "$LINE", strings.ReplaceAll(secret, "\n", `\n`))
	planted := &txtar.Archive{}
	for _, file := range archive.Files {
		planted.Files = append(planted.Files, txtar.File{Name: file.Name, Data: []byte(spell.Replace(string(file.Data)))})
	}
	files, err := txtar.FS(planted)
	if dir = t.TempDir(); err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// everyOutput returns what the commands print for an input, and the files of a rule drafted from it.
func everyOutput(t *testing.T, dir, input string, formats []string) string {
	t.Helper()
	var written strings.Builder
	run := func(args ...string) {
		cmd := exec.CommandContext(t.Context(), "flaketriage", args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if written.Write(out); err != nil {
			t.Errorf("%s: %v\n%s", args, err, out)
		}
	}
	for _, format := range formats {
		run("analyze", input, "--format", format)
	}
	run("analyze", input, "--format", "json", "--disable-rule", "*")
	run("analyze", input, "--format", "json", "--rules", "nosy")
	drafts := t.TempDir()
	run("rules", "new", "--from", input, "--dir", drafts, "--disable-rule", "*")
	files, _ := filepath.Glob(filepath.Join(drafts, "*"))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		written.WriteString(filepath.Base(file) + "\n" + string(data))
	}
	return written.String()
}
