package load

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/archive"
	"github.com/flaketriage/flaketriage/internal/evidence/kubectl"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/internal/evidence/recording"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/internal/evidence/transcript"
)

const (
	// maxHeld bounds the memory that objects and digests may take.
	maxHeld = 1536 << 20
	// headSize is how much of a file tells its format.
	headSize = 4 << 10
)

// loader builds a Report from files, which may come in any order.
type loader struct {
	report     evidence.Report
	sources    []*source
	outputs    []*testOutput
	recordings []*recording.Recording
	held       int

	patterns *logs.Patterns
	worker   *logWorker
	// These keep their buffers from one file to the next.
	decoder  *decoder
	builder  *logs.Builder
	splitter logs.Splitter
	text     *bufio.Reader
	buffer   bytes.Buffer
}

// source is what one file holds. Which cluster that belongs to is settled when all files have been read.
type source struct {
	path    string
	place   place
	objects []*evidence.Object
	events  []*evidence.Event
	texts   []*kubectl.Excerpt
	logs    []*foundLog
	// listed holds the types and namespaces of which it has every object, as Keys without names.
	listed map[evidence.Key]bool
	// stamp is the time of the snapshot, where the file states it.
	stamp time.Time
	// summary marks the summary at a cozyreport's top level.
	summary bool
}

// newLoader returns a loader that looks for the given patterns in every log.
func newLoader(patterns *logs.Patterns) *loader {
	return &loader{
		report:   evidence.Report{Outputs: map[string]*logs.Digest{}},
		patterns: patterns, decoder: newDecoder(), builder: logs.NewBuilder(patterns), text: bufio.NewReaderSize(nil, logs.MaxLine),
	}
}

// readAll reads the files that a walk visits.
func (l *loader) readAll(walk walk, progress func(files int, bytes int64)) (gaps []string, err error) {
	l.worker = startLogWorker(l.patterns)
	defer l.worker.stop()
	return walk(&archive.Walker{Limits: archive.DefaultLimits, Visit: l.Visit, Progress: progress})
}

// Visit reads one file.
func (l *loader) Visit(file archive.File) error {
	if l.held > maxHeld {
		return archive.LimitError(fmt.Sprintf("its objects and logs take more than %d MiB of memory", maxHeld>>20))
	}
	l.text.Reset(l.decoder.open(file.Reader))
	// The decoder gives any error again, when the file is read.
	head, _ := l.text.Peek(headSize)
	if recording.Is(head) {
		return l.readRecording(file.Path)
	}
	s := &source{path: file.Path, place: locate(file.Path)}
	if isBinary(head, s.place) {
		return binaryProblem(head, s.place)
	}
	l.sources = append(l.sources, s)
	switch s.place.role {
	case logFile:
		return l.readLog(s, head)
	case timestampFile:
		stamp, _ := time.Parse("2006-01-02 15:04:05.999999999 MST", strings.Trim(string(head), "\" \r\n\x00"))
		s.stamp = stamp.UTC()
	case collectorNote:
		first, _, _ := strings.Cut(strings.TrimSpace(string(head)), "\n")
		l.gap("The collector reports trouble in `%s`: %s", file.Path, first)
	case softRedFile:
	case anyFile, aside:
		return l.readByContent(s, head, file.From != nil)
	}
	return nil
}

func (l *loader) readByContent(s *source, head []byte, inContainer bool) error {
	switch {
	case len(head) == 0:
		// An empty file that is named for a `kubectl get` is an empty listing.
		if strings.Contains(path.Base(s.path), "get") {
			s.texts = append(s.texts, &kubectl.Excerpt{File: s.path})
		}
	case s.place.crust:
		return l.readDocuments(s, true)
	case bytes.HasPrefix(head, []byte("# Cozystack E2E Diagnostic Summary")):
		s.summary, s.stamp = true, summaryTime(head)
	case isHTML(head):
	case isEventLog(head):
		return l.readEventLog(s)
	case testlog.IsJUnit(head):
		l.readTests(s, l.text, testlog.ReadJUnit, nil)
	case testlog.IsChainsawReport(head):
		l.readTests(s, l.text, testlog.ReadChainsawReport, nil)
	case isDocuments(head):
		return l.readMixed(s, transcript.Script, true)
	case testlog.IsJobLog(head), !inContainer && (isScriptTrace(head) || isConsoleLog(s.path)):
		l.readJobLog(s, l.text, inContainer)
	case holdsOnlyDocuments(head, s.place):
		return l.readDocuments(s, false)
	case kubectl.Sniff(head):
		return l.readMixed(s, transcript.Kubectl, false)
	case framingOf(head, s.path) != logs.Unframed:
		return l.readLog(s, head)
	default:
		return l.readMixed(s, transcript.Script, false)
	}
	return nil
}

func (l *loader) readRecording(name string) error {
	read, err := recording.Read(name, l.text)
	if read != nil {
		l.recordings = append(l.recordings, read)
	}
	return err
}

// isConsoleLog reports whether a file has the name that Prow or Jenkins gives a job's output.
func isConsoleLog(file string) bool {
	return slices.Contains([]string{"build-log.txt", "consoleText", "consoleText.txt"}, path.Base(file))
}

// isScriptTrace reports whether a file opens as the output of `set -x` does, and with more than a collector's kubectl.
func isScriptTrace(head []byte) bool {
	first, _, _ := bytes.Cut(head, []byte("\n"))
	return bytes.HasPrefix(first, []byte("+ ")) && !bytes.Contains(first, []byte("kubectl ")) && !kubectl.Sniff(head)
}

func summaryTime(head []byte) time.Time {
	_, rest, _ := strings.Cut(string(head), "Generated: ")
	line, _, _ := strings.Cut(rest, "\n")
	at, _ := time.Parse(time.RFC3339, strings.TrimSpace(line))
	return at.UTC()
}

func isHTML(head []byte) bool {
	start := bytes.ToLower(bytes.TrimSpace(head[:min(len(head), 64)]))
	return bytes.HasPrefix(start, []byte("<!doctype html")) || bytes.HasPrefix(start, []byte("<html"))
}

var (
	textExtensions = []string{".log", ".txt", ".out", ".yaml", ".yml", ".json", ".xml"}
	// unreadArchives are the formats of archives and compression that package archive does not open.
	unreadArchives = []string{".7z", ".rar", ".lz4", ".lz", ".lzma", ".br", ".sz", ".z", ".journal"}
)

// isBinary allows a file that is named as text some NULs: consoles write them, and so does a log that was truncated in place.
func isBinary(head []byte, p place) bool {
	const tolerated = 8
	if slices.Contains(unreadArchives, p.extension) || isAppleDouble(head) {
		return true
	}
	text := bytes.Trim(head[:min(len(head), 512)], "\x00")
	zeros := bytes.Count(text, []byte{0})
	if slices.Contains(textExtensions, p.extension) {
		return zeros > len(text)/tolerated
	}
	return zeros > 0 || len(text) == 0 && len(head) > 0
}

// isAppleDouble recognises the "._name" files in which macOS archives keep attributes.
func isAppleDouble(head []byte) bool { return bytes.HasPrefix(head, []byte("\x00\x05\x16\x07")) }

// binaryProblem is nil for what never looked like evidence, such as an image or a database.
func binaryProblem(head []byte, p place) error {
	switch {
	case isAppleDouble(head):
		return nil
	case slices.Contains(unreadArchives, p.extension):
		return fmt.Errorf("the %s format is not read", p.extension)
	case slices.Contains(textExtensions, p.extension):
		return errors.New("it is neither UTF-8 text nor UTF-16 with a byte order mark")
	}
	return nil
}

func (l *loader) readEventLog(s *source) error {
	log := eventLog{file: s.path}
	err := l.splitter.Each(l.text, func(number int, line []byte) {
		if l.held += eventSize / 4; l.held <= maxHeld {
			log.add(number, line)
		}
	})
	s.events = log.events
	return err
}

// readLine returns the next line without its line break. A line is cut at logs.MaxLine unless wanted says, of its start, to keep it.
// The line is valid until the next read.
func (l *loader) readLine(wanted func(start []byte) bool) ([]byte, error) {
	line, err := l.text.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		whole := wanted(line)
		l.buffer.Reset()
		l.buffer.Write(line)
		for errors.Is(err, bufio.ErrBufferFull) {
			if line, err = l.text.ReadSlice('\n'); whole && l.buffer.Len() <= transcript.MaxDocument {
				l.buffer.Write(line)
			}
		}
		line = l.buffer.Bytes()
	}
	return bytes.Trim(line, "\r\n\x00"), err
}

func withoutEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (l *loader) gap(format string, args ...any) {
	l.report.Gaps = append(l.report.Gaps, fmt.Sprintf(format, args...))
}
