package kubectl

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

var (
	onePod   = aligned(podHeader, "p|0/1|Running|0|5m")
	everyPod = aligned("NAMESPACE|"+podHeader, "ns|p|0/1|Running|0|5m")
)

func TestSniff(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {
			onePod, podWithAnEvent, "No resources found in ns namespace.\n", "\ufeff\x1b[1m" + onePod,
			"Warning: v1 Endpoints is deprecated\n\n=== pods ===\n+ kubectl get pods\n" + onePod,
		},
		false: {
			"", "apiVersion: v1\nkind: Pod\n", "Name: x\nNamespace: y\n", `{"kind":"Pod"}`, "Name:\tbash\nUmask:\t0022\n",
			"2026-01-02T03:04:05Z starting\n" + onePod, "error: the server doesn't have a resource type \"vm\"\n",
			"Filesystem   Size   Used\n", "USER   PID   COMMAND\n", "| Node | State |\n", "NAME   MAJ:MIN   RM   SIZE\n",
			"NAME   CPU(cores)   MEMORY(bytes)\n", "NAME   NAMESPACE   REVISION   UPDATED   STATUS   CHART\n",
			"NAME   READY   SEVERITY   REASON   SINCE   MESSAGE\n",
		},
	} {
		for _, text := range texts {
			if Sniff([]byte(text)) != want {
				t.Errorf("Sniff(%q) is not %v", text, want)
			}
		}
	}
}

func TestListed(t *testing.T) {
	tests := []struct{ path, text, want string }{
		{"out.txt", everyPod, "[{Pod }]"},
		{"kubectl-get-pods-n-a-b-o-wide.txt", onePod, "[{Pod a-b}]"},
		{"kubectl-get-pods-all-namespaces.txt", "", "[{Pod }]"},
		{"kubectl-get-ingresses-n-ns.txt", "", "[{Ingress ns}]"},
		{"kubectl-get-pv-n-ns.txt", "", "[{PersistentVolume }]"},
		{"pvcs.txt", "No resources found\n", "[{PersistentVolumeClaim }]"},
		{"jobs.txt", "No resources found in ns namespace.\n", "[{Job ns}]"},
		{"out.txt", "$ kubectl get svc -n ns\nNo resources found.\n", "[{Service ns}]"},
		{"pods.txt", "Warning: deprecated\n" + everyPod, "[{Pod }]"},
		{"pods.txt", "", "[]"},
		{"pods.txt", onePod, "[]"},
		{"pods-not-ready.txt", everyPod, "[]"},
		{"events-warnings.txt", "No resources found\n", "[]"},
		{"kubectl-get-pods-p-n-ns.txt", onePod, "[]"},
		{"kubectl-get-pods-n-ns-l-app-x.txt", onePod, "[]"},
		{"kubectl-get-events-n-ns-tail-n-20.txt", "", "[]"},
		{"out.txt", "+ kubectl get pods -A --field-selector=status.phase!=Running\n" + everyPod, "[]"},
		{"pods.txt", everyPod + "error: unexpected EOF\n", "[]"},
		{"pods.txt", everyPod + "# [report] truncated at 1 MiB\n", "[]"},
		{"pods.txt", everyPod + "ns          q", "[]"},
	}
	for _, test := range tests {
		if got := fmt.Sprint(collect(test.path, test.text).Listed()); got != test.want {
			t.Errorf("%s holding %q: got %s, want %s", test.path, test.text, got, test.want)
		}
	}
}

func TestMerging(t *testing.T) {
	described := "Name:       p\nNamespace:  ns\nNode:       n1\nStatus:     Pending\nConditions:\n  Type          Status\n  PodScheduled  True\n"
	c := collect("a.txt", onePod, "b.txt", described)
	pod := find(t, c, "Pod/ns/p")
	expect(t, pod, "status.phase=Pending; metadata.ageSeconds=300; status.conditions.0.type=PodScheduled; status.conditions.1.type=Ready")
	if pod.File != "a.txt" || pod.Line != 2 {
		t.Errorf("the Pod is at %s:%d, want its row", pod.File, pod.Line)
	}
	if reversed := collect("b.txt", described, "a.txt", onePod); dump(reversed) != dump(c) {
		t.Error("the order of Add matters")
	}

	c.Add("c.txt", []byte(strings.Replace(described, "ns\n", "other\n", 1)))
	expect(t, find(t, c, "Pod//p"), "status.phase=Running")
	c.Add("other/pods.txt", []byte(onePod))
	expect(t, find(t, c, "Pod/other/p"), "metadata.ageSeconds=300")
}

func TestUntidyText(t *testing.T) {
	clean := fixture(t, "described.txt") + "\n" + podWithAnEvent + "\n" + everyPod
	want := dump(collect("a.txt", clean))
	for name, text := range map[string]string{
		"CRLF":          strings.ReplaceAll(clean, "\n", "\r\n"),
		"colours":       strings.ReplaceAll(clean, "Running", "\x1b[1;32mRunning\x1b[0m"),
		"warnings":      strings.ReplaceAll(clean, "\nLabels:", "\nW0102 03:04:05.000000      17 warnings.go:70] deprecated\nLabels:"),
		"no last break": strings.TrimSuffix(clean, "\n"),
	} {
		if dump(collect("a.txt", text)) != want {
			t.Errorf("%s: the result differs from that of clean text", name)
		}
	}
}

// A description that is cut off, wherever that is, still gives its object and no other.
func TestTruncatedDescription(t *testing.T) {
	pod, _, _ := strings.Cut(fixture(t, "described.txt"), "\n\n\n")
	for end := strings.Index(pod, "Node:") + len("Node:"); end < len(pod); end += 7 {
		if objects := collect("a.txt", pod[:end]).Objects(); len(objects) != 1 || idOf(objects[0]) != "Pod/shop/web-1" {
			t.Fatalf("cut after %q: got %d objects, want the Pod", pod[end-20:end], len(objects))
		}
	}
}

func FuzzCollector(f *testing.F) {
	for description := range strings.SplitSeq(fixture(f, "described.txt"), "\n\n\n") {
		f.Add("describe.txt", description)
	}
	for _, text := range []string{onePod, everyPod, podWithAnEvent, "\tns/Pod/p\tr\tm\xff", "+ kubectl get x\nNAME   AGE   READY\nx      1s    1/2\n"} {
		f.Add("namespaces/a/kubectl-get-pods-n-b.txt", text)
	}
	f.Fuzz(func(t *testing.T, path, text string) {
		Sniff([]byte(text))
		c := collect(path, text)
		lines, _ := cleanLines(excerpt(path, text))
		source := map[int]string{}
		for _, l := range lines {
			source[l.number] = l.text
		}
		for _, object := range c.Objects() {
			if object.Str("kind") == "" || object.Str("metadata", "name") == "" {
				t.Errorf("an object has no identity: %s", idOf(object))
			}
			walk("", object, func(at string, n *lazyyaml.Node) {
				if n.File != path || n.Text == "" || !strings.Contains(source[n.Line], strings.TrimSuffix(n.Text, ":")) || !utf8.ValidString(n.Value) {
					t.Errorf("%s: %s = %q quotes %q, which is not on line %d", idOf(object), at, n.Value, n.Text, n.Line)
				}
			})
		}
		if dump(c) != dump(collect(path, text)) {
			t.Error("the same input gave two results")
		}
	})
}

func BenchmarkCollector(b *testing.B) {
	var text strings.Builder
	described := fixture(b, "described.txt")
	for i := range 50 {
		text.WriteString(strings.ReplaceAll(described, "shop", fmt.Sprint("shop", i)))
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		collect("describe.txt", text.String()).Objects()
	}
}
