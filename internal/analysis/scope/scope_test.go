package scope_test

import (
	"testing"

	"github.com/flaketriage/flaketriage/internal/analysis/scope"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

func TestIsController(t *testing.T) {
	for line, want := range map[string]bool{
		"timed out waiting for cache to be synced":                      true,
		`[talos] controller failed {"component": "controller-runtime"}`: false,
	} {
		log := &evidence.Log{Digest: &logs.Digest{Tail: []logs.Line{{Text: line}}}}
		pod := &evidence.Object{Key: evidence.Key{Type: "Pod", Name: "blocks-0"}, Logs: []*evidence.Log{log}}
		if got := scope.IsController(pod); got != want {
			t.Errorf("a Pod that logs %q is a controller: %t, want %t", line, got, want)
		}
	}
}
