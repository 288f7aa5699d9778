package redact_test

import (
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/flaketriage/flaketriage/internal/redact"
)

// samples reads a file of texts. A text is one line, in which "⏎" stands for a line break.
func samples(tb testing.TB, name string) []string {
	tb.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	var texts []string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimRight(line, "\r\n"); line != "" && !strings.HasPrefix(line, "# ") {
			texts = append(texts, strings.ReplaceAll(line, "⏎", "\n"))
		}
	}
	return texts
}

// plant takes a sample whose secrets stand between « and », and returns the text, its secrets and the wanted result.
// A "·" in a secret is dropped: it keeps scanners from taking the samples for real tokens.
func plant(sample string) (text string, secrets []string, want string) {
	for {
		before, rest, found := strings.Cut(strings.ReplaceAll(sample, "·", ""), "«")
		if !found {
			return text + before, secrets, want + before
		}
		secret, after, _ := strings.Cut(rest, "»")
		text, want, sample = text+before+secret, want+before+redact.Mask, after
		secrets = append(secrets, secret)
	}
}

func TestMasksSecretsAndNothingAroundThem(t *testing.T) {
	for _, sample := range samples(t, "secrets.txt") {
		text, _, want := plant(sample)
		if got := redact.Text(text); got != want {
			t.Errorf("Text(%q)\n got %q\nwant %q", text, got, want)
		}
		if again := redact.Text(want); again != want {
			t.Errorf("a second redaction changed %q to %q", want, again)
		}
	}
}

func quoteJSON(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSpace(quoted.String())
}

func TestMasksSecretsHoweverTheyAreCarried(t *testing.T) {
	const stamp = "2026-03-02T10:00:00.1234567Z "
	carriers := map[string]func(string) string{
		"CRLF":      func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") + "\r\n" },
		"job log":   func(s string) string { return stamp + strings.ReplaceAll(s, "\n", "\n"+stamp) },
		"JSON log":  func(s string) string { return `{"level":"error","msg":` + quoteJSON("got:\n"+s+"\n") + `}` },
		"coloured":  func(s string) string { return strings.NewReplacer("=", "\x1b[0m=\x1b[36m", ":", "\x1b[1m:").Replace(s) },
		"in base64": func(s string) string { return "payload " + base64.StdEncoding.EncodeToString([]byte(s)) },
	}
	for name, carry := range carriers {
		for _, sample := range append(samples(t, "secrets.txt"), samples(t, "documents.txt")...) {
			text, secrets, _ := plant(sample)
			got := redact.Text(carry(text))
			if name == "in base64" && got != "payload "+redact.Mask {
				t.Errorf("%s: %q gave %q", name, text, got)
			}
			for _, secret := range secrets {
				for _, part := range strings.Fields(secret) {
					if len(part) > 4 && strings.Contains(got, part) {
						t.Errorf("%s: %q is left in %q", name, part, got)
					}
				}
			}
		}
	}
}

func TestKeepsTheKeysOfASecret(t *testing.T) {
	text := "apiVersion: v1\ndata:\n  user: cm9vdA==\n  notes: |\n    one\n\n    two\nkind: Secret\n---\nkind: ConfigMap\ndata:\n  mode: fast\n"
	want := "apiVersion: v1\ndata:\n  user: [REDACTED]\n  notes: [REDACTED]\nkind: Secret\n---\nkind: ConfigMap\ndata:\n  mode: fast\n"
	if got := redact.Text(text); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKeepsDiagnosticText(t *testing.T) {
	for _, text := range samples(t, "innocent.txt") {
		if got := redact.Text(text); got != text {
			t.Errorf("Text(%q)\n   = %q", text, got)
		}
	}
}

// One line from the middle of a key has nothing but its look to give it away.
func TestMasksNearlyEveryLoneLineOfAKey(t *testing.T) {
	const lines, tolerated = 5000, 10
	random := rand.NewChaCha8([32]byte{})
	missed := 0
	for range lines {
		var key [48]byte
		_, _ = random.Read(key[:])
		if redact.Text(base64.StdEncoding.EncodeToString(key[:])) != redact.Mask {
			missed++
		}
	}
	if missed > tolerated {
		t.Errorf("missed %d of %d lines", missed, lines)
	}
}

func FuzzTextIsIdempotent(f *testing.F) {
	for _, sample := range append(samples(f, "secrets.txt"), samples(f, "documents.txt")...) {
		text, _, _ := plant(sample)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		once := redact.Text(text)
		if twice := redact.Text(once); twice != once {
			t.Errorf("Text(%q) = %q, and then %q", text, once, twice)
		}
	})
}

func BenchmarkText(b *testing.B) {
	line := `E0702 06:45:17.123456 1 controller.go:329] "Reconciler error" err="failed to get node: context deadline exceeded" controller="machine" Machine="default/md-0-x2k4q"`
	b.SetBytes(int64(len(line)))
	for b.Loop() {
		redact.Text(line)
	}
}
