package load

import (
	"bytes"
	"cmp"
	"io"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/kubectl"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/internal/evidence/transcript"
)

const (
	// maxPreamble is how many lines of titles, prompts and warnings may stand around objects that a file was made to hold.
	maxPreamble = 10
	// longLog is the length from which the records of a structured log are no longer searched for kubectl's output.
	longLog = 1000
	// parsedPerByte is the memory that kubectl's text takes once it is parsed.
	parsedPerByte = 8
)

// mixedFile receives the parts of a file that may hold anything: objects, kubectl's text, and logs.
type mixedFile struct {
	*loader
	source   *source
	sections logSections
	// startsWithObjects is set for a file whose first lines are YAML or JSON objects.
	startsWithObjects bool
	// whole gathers the other lines of a file that starts as kubectl's text. Those of any other file are read as a log.
	whole  *kubectl.Excerpt
	others int
	// incidental holds the documents that stood amid other lines, with no command to account for them.
	incidental []transcript.Document
	err        error
}

// readMixed reads a file in which objects, kubectl's text or test output may start on any line.
func (l *loader) readMixed(s *source, mode transcript.Mode, startsWithObjects bool) error {
	file := &mixedFile{loader: l, source: s, sections: logSections{loader: l}, startsWithObjects: startsWithObjects}
	if mode == transcript.Kubectl {
		file.whole = &kubectl.Excerpt{File: s.path}
	}
	scanner := transcript.NewScanner(file, mode)
	var err error
	for number := 1; err == nil; number++ {
		var line []byte
		line, err = l.readLine(func(start []byte) bool { return !scanner.Ignores(start, false) })
		if len(line) == 0 && err != nil {
			break
		}
		line = logs.Uncoloured(line)
		if read := testReaderFor(line, scanner); read != nil && s.place.role != aside {
			rest := io.MultiReader(strings.NewReader(strings.Repeat("\n", number-1)+string(line)+"\n"), l.text)
			scanner.Close()
			l.readTests(s, rest, read, l.builder)
			file.finish(true, false)
			return file.err
		}
		if scanner.Ignores(line, file.others > longLog && logs.IsRecord(line)) {
			file.others++
			l.builder.Add(number, line[:min(len(line), logs.MaxLine)])
		} else {
			scanner.Add(transcript.Line{Number: number, Text: string(line)})
		}
		if file.whole != nil {
			file.whole.Unfinished = err != nil
		}
	}
	scanner.Close()
	file.finish(false, withoutEOF(err) != nil)
	return cmp.Or(withoutEOF(err), file.err)
}

// testReaderFor returns the reader of the test output that starts on a line, or nil.
func testReaderFor(line []byte, scanner *transcript.Scanner) testReader {
	const longest = 1 << 10
	line = line[:min(len(line), longest)]
	switch {
	case len(line) == 0 || line[0] == ' ' || line[0] == '\t' || scanner.InLog():
	case line[0] == '<' && testlog.IsJUnit(line):
		return testlog.ReadJUnit
	case logs.IsEntry(line) && !bytes.Contains(line, []byte(`"Action":`)) && !bytes.Contains(line, []byte("##[")):
	case testlog.IsJobLog(line):
		return testlog.ReadLog
	}
	return nil
}

func (f *mixedFile) Text(lines []transcript.Line, from transcript.Command) {
	excerpt := f.excerptOf(f.source.path, lines, from)
	// With no command in sight, the file's name may say what its first table is.
	excerpt.Embedded = from.Verb != "" || len(f.source.texts) > 0 || f.others > maxPreamble
	f.source.texts = append(f.source.texts, excerpt)
}

func (l *loader) excerptOf(file string, lines []transcript.Line, from transcript.Command) *kubectl.Excerpt {
	excerpt := &kubectl.Excerpt{File: file, Embedded: true, Arguments: from.Arguments, Printed: lines[0].Time}
	for _, line := range lines {
		l.addLine(excerpt, line)
	}
	return excerpt
}

func (l *loader) addLine(to *kubectl.Excerpt, line transcript.Line) {
	if l.held += parsedPerByte * (len(line.Text) + 1); l.held <= maxHeld {
		to.Lines = append(to.Lines, kubectl.Line{Number: line.Number, Text: line.Text})
	}
}

func (f *mixedFile) Document(doc transcript.Document) {
	expected := f.startsWithObjects || doc.From.Queries() || doc.Preamble <= maxPreamble && f.whole == nil
	if !expected {
		if f.held += len(doc.Text); f.held <= maxHeld {
			f.incidental = append(f.incidental, doc)
		}
		return
	}
	_, err := f.addDocument(f.source, doc, f.source.place.role != aside && (f.startsWithObjects || doc.From.Queries() || f.mayBeListing()))
	f.err = cmp.Or(f.err, err)
}

// mayBeListing tells a file of objects from a short log that shows a manifest.
func (f *mixedFile) mayBeListing() bool { return f.source.place.extension != ".log" }

func (f *mixedFile) Event(event transcript.Event) {
	f.source.events = append(f.source.events, f.eventOf(f.source.path, event))
}

func (l *loader) eventOf(file string, e transcript.Event) *evidence.Event {
	l.held += eventSize + len(e.Message)
	return &evidence.Event{
		Warning: e.Warning, Reason: e.Reason, Message: strings.TrimSpace(e.Message), Count: 1, First: e.Time, Last: e.Time,
		About: evidence.Key{Type: evidence.TypeOf(e.Kind, e.Group), Namespace: e.Namespace, Name: e.Name}, File: file, Line: e.Line,
	}
}

func (f *mixedFile) LogLine(log *transcript.Log, line transcript.Line) {
	if found := f.sections.add(f.source.path, log, line); found != nil {
		f.source.logs = append(f.source.logs, found)
	}
}

func (f *mixedFile) Other(line transcript.Line) {
	if f.whole != nil {
		f.addLine(f.whole, line)
		return
	}
	if line.Text != "" {
		f.others++
	}
	f.builder.Add(line.Number, []byte(line.Text[:min(len(line.Text), logs.MaxLine)]))
}

// finish decides what the lines that were no part of anything else amount to.
func (f *mixedFile) finish(hadTests, cutOff bool) {
	s := f.source
	f.sections.finish(cutOff)
	if f.whole != nil {
		s.texts = append(s.texts, f.whole)
	}
	rest := f.finishLog(s.path, f.builder, cutOff)
	// A program's log may show objects, but as it saw or wanted them at some time.
	if isProgramLog := rest != nil && isMostlyDated(rest.Digest); !isProgramLog {
		for _, doc := range f.incidental {
			_, err := f.addDocument(s, doc, false)
			f.err = cmp.Or(f.err, err)
		}
	}
	if s.place.role == aside {
		s.texts = nil
	}
	holdsMore := len(s.objects)+len(s.events)+len(s.texts)+len(s.logs) > 0 || f.startsWithObjects
	switch {
	case rest == nil || f.whole != nil:
	case holdsMore && f.others <= maxPreamble && len(rest.Errors) == 0:
	case s.place.isData() && !isMostlyDated(rest.Digest):
	default:
		rest.needsOwner = hadTests || s.place.isData() || s.place.role == aside || holdsMore && f.others <= maxPreamble
		s.logs = append(s.logs, rest)
	}
}

func isMostlyDated(digest *logs.Digest) bool {
	dated := 0
	for _, line := range digest.Tail {
		if !line.Time.IsZero() {
			dated++
		}
	}
	return 2*dated > len(digest.Tail)
}
