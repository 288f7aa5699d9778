package load

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/archive"
	"github.com/flaketriage/flaketriage/internal/evidence/kubectl"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/internal/textenc"
)

const (
	// maxHeld bounds the memory that objects and digests may take.
	maxHeld = 1536 << 20
	// maxDocument bounds a file of objects, which is read whole.
	maxDocument = 256 << 20
)

// loader builds a Report from files, which may come in any order.
type loader struct {
	report    evidence.Report
	snapshots map[string]*evidence.Snapshot
	clusters  map[[2]string]*evidence.Cluster
	texts     map[*evidence.Cluster]*kubectl.Collector
	logs      map[*evidence.Snapshot][]placedLog
	results   []testlog.Result
	builder   *logs.Builder
	splitter  logs.Splitter
	buffer    bytes.Buffer
	held      int
}

// newLoader returns a loader that looks for the given patterns in every log.
func newLoader(patterns *logs.Patterns) *loader {
	return &loader{
		report: evidence.Report{Outputs: map[string]*logs.Digest{}}, snapshots: map[string]*evidence.Snapshot{}, clusters: map[[2]string]*evidence.Cluster{},
		texts: map[*evidence.Cluster]*kubectl.Collector{}, logs: map[*evidence.Snapshot][]placedLog{}, builder: logs.NewBuilder(patterns),
	}
}

// Visit reads one file.
func (l *loader) Visit(file archive.File) error {
	if l.held > maxHeld {
		return archive.LimitError(fmt.Sprintf("its objects and logs take more than %d MiB of memory", maxHeld>>20))
	}
	p := locate(file.Path)
	if p.role == skipped {
		return nil
	}
	file.Head, file.Reader = textenc.Bytes(file.Head), textenc.Reader(file.Reader)
	snapshot := l.snapshot(p)
	switch p.role {
	case logFile:
		return l.readLog(file, p)
	case timestampFile:
		at, _ := time.Parse("2006-01-02 15:04:05.999999999 MST", strings.Trim(string(file.Head), "\" \r\n"))
		l.cluster(p)
		snapshot.Time, snapshot.Stamped = evidence.Latest(snapshot.Time, at.UTC()), snapshot.Stamped || !at.IsZero()
	case softRedFile:
		snapshot.SoftRed = true
	case collectorNote:
		first, _, _ := strings.Cut(strings.TrimSpace(string(file.Head)), "\n")
		l.gap("The collector reports trouble in `%s`: %s", file.Path, first)
	default:
		return l.readByContent(file, p)
	}
	return nil
}

func (l *loader) readByContent(file archive.File, p place) error {
	head := file.Head
	switch {
	case len(head) == 0:
		// An empty file that is named for a `kubectl get` is an empty listing.
		if strings.Contains(path.Base(file.Path), "get") {
			return l.readText(file, p)
		}
	case p.crust:
		return l.readDocuments(file, p)
	case bytes.HasPrefix(head, []byte("# Cozystack E2E Diagnostic Summary")):
		l.readSummary(head, p)
	case bytes.IndexByte(head[:min(len(head), 512)], 0) >= 0:
		// Binary: a core dump, an image, a database.
	case testlog.IsChainsawReport(head):
		l.readResults(file, testlog.ReadChainsawReport)
	case isDocuments(head), bytes.HasPrefix(head, dumpStart):
		return l.readDump(file, p)
	case isEventLog(head):
		return l.readEventLog(file, p)
	case testlog.IsJUnit(head):
		l.readResults(file, testlog.ReadJUnit)
	case testlog.IsJobLog(head):
		l.readResults(file, testlog.ReadLog)
	case kubectl.Sniff(head):
		return l.readText(file, p)
	case mayBeLog(file.Path, p):
		return l.readLog(file, p)
	}
	return nil
}

// mayBeLog leaves out data files, and the explanations that a test's diagnostics write beside their figures.
func mayBeLog(name string, p place) bool {
	switch path.Ext(name) {
	case ".json", ".yaml", ".yml", ".xml", ".md", ".go", ".sh", ".toml", ".csv", ".crt", ".key", ".pem":
		return false
	case ".txt":
		return p.test == "" || strings.Contains(name, "goroutine") || strings.Contains(name, "metrics")
	}
	return true
}

func (l *loader) readSummary(head []byte, p place) {
	snapshot := l.snapshot(p)
	snapshot.Late = true
	if _, rest, found := strings.Cut(string(head), "Generated: "); found {
		line, _, _ := strings.Cut(rest, "\n")
		if at, err := time.Parse(time.RFC3339, strings.TrimSpace(line)); err == nil {
			snapshot.Time, snapshot.Stamped = at.UTC(), true
		}
	}
}

func (l *loader) readEventLog(file archive.File, p place) error {
	log := eventLog{file: file.Path}
	err := l.splitter.Each(file, func(number int, line []byte) {
		if l.held += eventSize / 4; l.held <= maxHeld {
			log.add(number, line)
		}
	})
	cluster := l.cluster(p)
	for _, event := range log.events {
		cluster.AddEvent(event)
	}
	return err
}

func (l *loader) readLog(file archive.File, p place) error {
	err := l.splitter.Each(file, l.builder.Add)
	l.keepLog(file.Path, p, err != nil)
	return err
}

func (l *loader) keepLog(name string, p place, cutOff bool) {
	digest := l.builder.Finish()
	digest.CutOff = digest.CutOff || cutOff
	if digest.Lines <= 2 && len(digest.Tail) > 0 && isKubectlError(digest.Tail[0].Text) {
		return
	}
	if p.root != "" {
		l.cluster(p)
	}
	l.held += digest.Size()
	snapshot := l.snapshot(p)
	log := &evidence.Log{Digest: digest, File: name, Container: p.container, Previous: p.previous, Guest: p.guest}
	l.logs[snapshot] = append(l.logs[snapshot], placedLog{log, p})
}

// isKubectlError reports whether a log holds only the reason why it could not be fetched.
func isKubectlError(line string) bool {
	line = strings.TrimPrefix(line, "Error: ")
	for _, start := range [...]string{"Error from server", "unable to retrieve container logs", "Request log error", "kubectl exited", "Unable to connect to the server"} {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	return false
}

func (l *loader) readResults(file archive.File, read func(string, io.Reader, func(testlog.Line)) testlog.Result) {
	name := file.Path
	var text []byte
	l.results = append(l.results, read(name, file, func(line testlog.Line) {
		// What is dumped after a failure is other objects' noise, and not the test's own output.
		if !line.Diagnostic && !line.Echo {
			text = append(text[:0], line.Text...)
			l.builder.AddDated(line.Number, text, line.Time)
		}
	}))
	digest := l.builder.Finish()
	l.held += digest.Size()
	l.report.Outputs[name] = digest
}

func (l *loader) readText(file archive.File, p place) error {
	const parsedPerByte = 8
	err := l.readAll(file)
	cluster := l.cluster(p)
	if l.texts[cluster] == nil {
		l.texts[cluster] = &kubectl.Collector{}
	}
	l.held += parsedPerByte * l.buffer.Len()
	l.texts[cluster].Add(file.Path, bytes.Clone(l.buffer.Bytes()))
	return err
}

var errTooLarge = fmt.Errorf("only its first %d MiB of objects were read", maxDocument>>20)

// readAll fills the loader's buffer.
func (l *loader) readAll(from io.Reader) error {
	l.buffer.Reset()
	if n, err := l.buffer.ReadFrom(io.LimitReader(from, maxDocument)); err != nil || n < maxDocument {
		return err
	}
	return errTooLarge
}

func (l *loader) snapshot(p place) *evidence.Snapshot {
	snapshot := l.snapshots[p.snapshot]
	if snapshot == nil {
		snapshot = &evidence.Snapshot{Folder: p.snapshot, Test: p.test}
		l.snapshots[p.snapshot] = snapshot
	}
	return snapshot
}

func (l *loader) cluster(p place) *evidence.Cluster {
	key := [2]string{p.snapshot, p.root}
	cluster := l.clusters[key]
	if cluster == nil {
		cluster = l.snapshot(p).AddCluster(cmp.Or(p.cluster, "cluster"), p.root)
		l.clusters[key] = cluster
	}
	cluster.Servable = cluster.Servable || p.crust
	return cluster
}

func (l *loader) gap(format string, args ...any) {
	l.report.Gaps = append(l.report.Gaps, fmt.Sprintf(format, args...))
}
