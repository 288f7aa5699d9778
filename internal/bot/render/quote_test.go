package render_test

import (
	"strings"
	"testing"

	"github.com/flaketriage/flaketriage/internal/bot/render"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

func TestALongQuotationStartsAtItsDecisiveWords(t *testing.T) {
	digest := strings.Repeat("0a", 32)
	for _, c := range []struct{ title, text, want string }{
		{
			"The CNI hands out an address that is in use",
			`Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "` + digest +
				`": plugin type="acme" failed (add): address 10.0.0.7 is already in use`,
			"…address 10.0.0.7 is already in use",
		},
		{
			"The guest cannot pull its image",
			`failed to pull image: failed to do request: Get "https://registry.example/v2/app/blobs/sha256:` + digest + `": net/http: TLS handshake timeout`,
			"…TLS handshake timeout",
		},
		{
			"No node has room for the Pod",
			"0/3 nodes are available: 3 Insufficient cpu. preemption: 0/3 nodes are available: 3 No preemption victims found for incoming pod.",
			"0/3 nodes are available: 3 Insufficient cpu.",
		},
		{"A short line stays whole", "failed to sync: failed to get: not found", "failed to sync:"},
	} {
		got := render.Quote(verdict.Cause{Title: c.title, Evidence: []verdict.Evidence{{Text: c.text}}})
		if !strings.HasPrefix(got, "```text\n"+c.want) {
			t.Errorf("%s: got\n%s\nwant it to start with %s", c.title, got, c.want)
		}
	}
}
