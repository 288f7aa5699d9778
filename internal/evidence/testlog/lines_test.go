package testlog

import "testing"

func TestClean(t *testing.T) {
	for raw, want := range map[string]string{
		"\x1b[1;31mred\x1b[0m  ":                        "red",
		"\x1b]8;;https://a.example\x07link\x1b]8;;\x07": "link",
		"^[[36;1mgh^[[0m and \uFFFD[1mXML":              "gh and XML",
		"\b\b\ta\x00b\u009b":                            "\tab",
		" 10%\r100%\r":                                  "100%",
		"caf\xe9 » ❌":                                   "caf\uFFFD » ❌",
	} {
		if got := clean(raw); got != want {
			t.Errorf("clean(%q) = %q, want %q", raw, got, want)
		}
	}
}

func TestWeigh(t *testing.T) {
	for text, want := range map[string]weight{
		"fatal: unable to access 'https://git.example/': 502": plainError,
		"main.c:3:1: error: expected ';'":                     plainError,
		"E: Unable to locate package kind":                    plainError,
		"sh: 1: helm: not found":                              plainError,
		"make: *** No rule to make target 'e2e'.  Stop.":      plainError,
		"write /var/lib/x: no space left on device":           plainError,
		"Some HelmReleases failed to reconcile":               mention,
		"make[1]: *** [Makefile:3: e2e] Error 2":              boilerplate,
		"FAILED: [code=1] lib/a.cpp.o":                        boilerplate,
		"exit status 1":                                       boilerplate,
		"go: downloading github.com/pkg/errors v0.9.1":        noError,
		"warning: failed to read the cache":                   noError,
		"Tests run: 3, Failures: 0, Errors: 0":                noError,
	} {
		if got := weigh(text); got != want {
			t.Errorf("weigh(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestLooksLikeCommand(t *testing.T) {
	for text, want := range map[string]bool{
		"echo ❌ no space left on device":             true,
		"timeout 60 sh -ec until false; do :; done":  true,
		"out=Error from server (Forbidden)":          true,
		"[ 1 -eq 2 ]":                                true,
		"timeout waiting for the release":            false,
		"exit status 1":                              false,
		"read tcp 10.0.0.1:443: connection reset":    false,
		"helm upgrade failed: no chart":              false,
		"curl: (7) Failed to connect":                false,
		"Ready=False reason=InstallFailed":           false,
		`time="10:00" level=error msg="not allowed"`: false,
	} {
		if got := looksLikeCommand(text); got != want {
			t.Errorf("looksLikeCommand(%q) = %t", text, got)
		}
	}
}
