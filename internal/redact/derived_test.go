package redact_test

import (
	"testing"

	"github.com/flaketriage/flaketriage/internal/redact"
)

func TestDerivedTextKeepsNoSecretOfItsSource(t *testing.T) {
	const source = "login of api failed: password=Canary1api2canary3"
	for text, want := range map[string]string{
		"Canary1api2canary3":                 redact.Mask,
		"failed password canary1api2canary3": "failed password " + redact.Mask,
		"CANARY1API":                         redact.Mask,
		"api can log in":                     "api can log in",
		source:                               "login of api failed: password=" + redact.Mask,
	} {
		if got := redact.Derived(text, source); got != want {
			t.Errorf("Derived(%q) = %q, want %q", text, got, want)
		}
	}
}
