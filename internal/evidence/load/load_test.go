package load_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"unicode/utf16"

	"golang.org/x/tools/txtar"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/load"
	"github.com/flaketriage/flaketriage/internal/testutil/golden"
)

type input struct {
	name  string
	files fstest.MapFS
}

// inputs reads a txtar file whose top folders are inputs.
func inputs(t testing.TB, file string) []input {
	t.Helper()
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var all []input
	for _, file := range archive.Files {
		top, rest, _ := strings.Cut(file.Name, "/")
		if len(all) == 0 || all[len(all)-1].name != top {
			all = append(all, input{top, fstest.MapFS{}})
		}
		all[len(all)-1].files[rest] = &fstest.MapFile{Data: file.Data}
	}
	return all
}

func read(t testing.TB, files fstest.MapFS) *evidence.Report {
	t.Helper()
	report, err := load.NewReader(nil).ReadFS(t.Context(), files)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func clock(at time.Time) string {
	if at.IsZero() {
		return "undated"
	}
	return at.Format(time.TimeOnly)
}

// model prints what a report holds, with the position of each thing.
func model(report *evidence.Report) string {
	var out strings.Builder
	for _, test := range report.Results.Tests {
		if test.Failed {
			fmt.Fprintf(&out, "failed %q\n", test.Name)
		}
	}
	for _, snapshot := range report.Snapshots {
		if len(snapshot.Clusters)+len(snapshot.Logs) > 0 {
			fmt.Fprintf(&out, "snapshot %q %s\n", snapshot.Test, clock(snapshot.Time))
		}
		for _, cluster := range snapshot.Clusters {
			fmt.Fprintf(&out, "  cluster %s\n", cluster.Name)
			for _, object := range slices.Concat(cluster.Objects, cluster.Uncollected) {
				printObject(&out, object)
			}
		}
		for _, log := range snapshot.Logs {
			if log.Pod == nil {
				fmt.Fprintf(&out, "  %s\n", describeLog(log))
			}
		}
	}
	for _, gap := range report.Gaps {
		fmt.Fprintln(&out, "gap", gap)
	}
	return out.String()
}

func printObject(out *strings.Builder, o *evidence.Object) {
	facts := []string{o.String(), "stand-in"}
	if !o.Uncollected {
		facts[1] = fmt.Sprintf("%s:%d", o.File, o.Line)
	}
	facts = append(facts, o.Str("status", "phase"))
	for _, container := range o.Items("status", "containerStatuses") {
		facts = append(facts, container.Str("state", "waiting", "reason"))
	}
	if o.FromText && !o.Created().IsZero() {
		facts = append(facts, "created "+clock(o.Created()))
	}
	if !o.Deleted.IsZero() {
		facts = append(facts, "deleted")
	}
	fmt.Fprintln(out, "   ", strings.Join(strings.Fields(strings.Join(facts, " ")), " "))
	for _, e := range o.Events {
		fmt.Fprintf(out, "      event :%d %s %s x%d %q\n", e.Line, clock(e.Last), e.Reason, e.Count, e.Message)
	}
	for _, log := range o.Logs {
		fmt.Fprintf(out, "      %s\n", describeLog(log))
	}
}

func describeLog(log *evidence.Log) string {
	text := fmt.Sprintf("log %s [%s%s]", log.File, log.Container, log.Guest)
	if log.Previous {
		text += " previous"
	}
	for _, line := range log.Tail {
		text += fmt.Sprintf(" %d:%q", line.Number, line.Text)
	}
	return text + " " + clock(log.End)
}

func TestModels(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txtar")
	for _, file := range files {
		var got strings.Builder
		for _, in := range inputs(t, file) {
			fmt.Fprintf(&got, "== %s\n%s", in.name, model(read(t, in.files)))
		}
		golden.File(t, strings.TrimSuffix(file, ".txtar")+".golden", got.String())
	}
}

func TestTheWayAFileIsSavedChangesNothing(t *testing.T) {
	ways := map[string]func([]byte) []byte{
		"CRLF": func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")) },
		"BOM":  func(data []byte) []byte { return append([]byte("\uFEFF"), data...) },
		"UTF-16": func(data []byte) []byte {
			wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+string(data))))
			return wide
		},
		"gzip": func(data []byte) []byte {
			var packed bytes.Buffer
			w, _ := gzip.NewWriterLevel(&packed, gzip.HuffmanOnly)
			_, _ = w.Write(data)
			_ = w.Close()
			return packed.Bytes()
		},
	}
	files, _ := filepath.Glob("testdata/*.txtar")
	for _, file := range files {
		for _, in := range inputs(t, file) {
			want := model(read(t, in.files))
			for way, save := range ways {
				suffix := map[string]string{"gzip": ".gz"}[way]
				saved := fstest.MapFS{}
				for name, file := range in.files {
					saved[name+suffix] = &fstest.MapFile{Data: save(file.Data)}
				}
				if got := strings.ReplaceAll(model(read(t, saved)), ".gz", ""); got != want {
					t.Errorf("%s as %s:\n%s\nwant:\n%s", in.name, way, got, want)
				}
			}
		}
	}
}

func TestUnreadFilesAreNamed(t *testing.T) {
	report := read(t, fstest.MapFS{
		"pods.txt":    {Data: []byte("N\x00A\x00M\x00E\x00 \x00 \x00")},
		"logs.7z":     {Data: []byte("7z\xbc\xaf\x27\x1c")},
		"._pods.yaml": {Data: []byte("\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X")},
		"screen.png":  {Data: []byte("\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")},
	})
	want := []string{
		"`logs.7z` could not be read in full: the .7z format is not read.",
		"`pods.txt` could not be read in full: it is neither UTF-8 text nor UTF-16 with a byte order mark.",
	}
	if !slices.Equal(report.Gaps, want) {
		t.Errorf("gaps are %q", report.Gaps)
	}
}

func TestListOnOneLongLine(t *testing.T) {
	const count = 5000
	var items []string
	for i := range count {
		items = append(items, fmt.Sprintf(`{"kind":"Pod","metadata":{"name":"p%d","annotations":{"a":%q}}}`, i, strings.Repeat("x", 1000)))
	}
	for name, layout := range map[string]string{
		"a.json": `+ kubectl get pods -o json` + "\n" + `{"apiVersion":"v1","kind":"List","items":[%s]}`,
		"a.yaml": "apiVersion: v1\nkind: List\nitems: [%s]\n",
	} {
		report := read(t, fstest.MapFS{name: {Data: fmt.Appendf(nil, layout, strings.Join(items, ","))}})
		if got := len(report.Snapshots[0].Clusters[0].Objects); got != count || len(report.Gaps) > 0 {
			t.Errorf("%s: %d objects, gaps %q", name, got, report.Gaps)
		}
	}
}

// Whatever order lines come in, each thing that is found must stand on the line that it names.
func TestShuffledLinesAreQuotedTruly(t *testing.T) {
	var lines []string
	for _, in := range slices.Concat(inputs(t, "testdata/printed.txtar"), inputs(t, "testdata/files.txtar")) {
		for _, name := range slices.Sorted(maps.Keys(in.files)) {
			lines = append(lines, strings.Split(string(in.files[name].Data), "\n")...)
		}
	}
	random, found := rand.New(rand.NewPCG(1, 2)), 0
	for range 300 {
		var text []string
		for range 12 {
			from := random.IntN(len(lines) - 20)
			text = append(text, lines[from:from+random.IntN(20)]...)
		}
		expect := func(line int, part string) {
			if found++; line < 1 || line > len(text) || !strings.Contains(text[line-1], part) {
				t.Fatalf("%q is not on line %d of:\n%s", part, line, strings.Join(text, "\n"))
			}
		}
		for _, snapshot := range read(t, fstest.MapFS{"a.log": {Data: []byte(strings.Join(text, "\n"))}}).Snapshots {
			for _, cluster := range snapshot.Clusters {
				for _, object := range cluster.Objects {
					expect(object.Get("metadata", "name").Line, object.Name[:1])
					for _, event := range object.Events {
						expect(event.Line, strings.Fields(event.Message)[0])
					}
				}
			}
		}
	}
	if found < 300 {
		t.Errorf("only %d things were found", found)
	}
}

func TestEmptyAndWholeListsAreCollected(t *testing.T) {
	pod := `{"kind":"Pod","metadata":{"name":"a","namespace":%q,"uid":"u"}}`
	cluster := read(t, fstest.MapFS{
		"shop/services.json": {Data: []byte(`{"kind":"ServiceList","apiVersion":"v1","items":[]}`)},
		"pods.json":          {Data: fmt.Appendf(nil, `{"kind":"List","items":[`+pod+","+pod+"]}", "kube-system", "other")},
	}).Snapshots[0].Clusters[0]
	if !cluster.Collected("Service", "shop") || !cluster.Collected("Pod", "shop") || cluster.Collected("Service", "other") {
		t.Error("the listings are not marked as they were collected")
	}
}

func BenchmarkEventsOfOnePod(b *testing.B) {
	for _, count := range []int{2000, 20000} {
		var text bytes.Buffer
		for i := range count {
			fmt.Fprintf(&text, "---\nkind: Event\ninvolvedObject:\n  kind: Pod\n  name: web\nreason: Unhealthy\nmessage: probe %d failed\n", i)
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				read(b, fstest.MapFS{"events.yaml": {Data: text.Bytes()}})
			}
		})
	}
}

func BenchmarkLooseLog(b *testing.B) {
	line := `I0901 10:00:00.000000       1 controller.go:42] "Synced" logger="shop" namespace="default" name="web" took="12ms"` + "\n"
	files := fstest.MapFS{"web.log": {Data: []byte(strings.Repeat(line, 100_000))}}
	b.SetBytes(int64(len(files["web.log"].Data)))
	for b.Loop() {
		read(b, files)
	}
}
