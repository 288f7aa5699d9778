package github_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/flaketriage/flaketriage/internal/bot/github"
)

func describe(trigger github.Trigger) string {
	text := trigger.Repository.FullName
	if pull := trigger.Pull; pull != nil {
		text += fmt.Sprint(", pull ", pull.Number)
		if pull.Fork {
			text += " of a fork"
		}
	}
	if run := trigger.Run; run != nil {
		text += fmt.Sprintf(", run %d attempt %d of %s for pulls %v", run.ID, run.Attempt, run.Path, run.Pulls)
	}
	return text
}

func TestEveryEventIsRead(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/events.txtar")
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "event.json")
	for _, payload := range archive.Files[1:] {
		if err := os.WriteFile(file, bytes.ReplaceAll(payload.Data, []byte("REPO"), archive.Files[0].Data), 0o600); err != nil {
			t.Fatal(err)
		}
		events, want, _ := strings.Cut(payload.Name, ":")
		for event := range strings.FieldsSeq(events) {
			trigger, err := github.ReadTrigger(event, file)
			if got := describe(trigger); err != nil || got != strings.TrimSpace(want) {
				t.Errorf("%s: got %q, %v; want %q", event, got, err, want)
			}
		}
	}
}
