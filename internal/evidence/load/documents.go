package load

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/archive"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// What an object and an event take in memory, beside their text.
const objectSize, eventSize = 700, 400

var (
	jsonStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"(apiVersion|kind|metadata|items)"\s*:`)
	// yamlStart allows for comments, and for kubectl's warnings where stderr went into the file.
	yamlStart = regexp.MustCompile(`^(\s*(#.*|---|Warning: .*|[IWE]\d{4} .*)\r?\n)*\s*(- )?(apiVersion|kind|metadata|items|action):`)
)

func isDocuments(head []byte) bool {
	return yamlStart.Match(head) || jsonStart.Match(head) && !bytes.Contains(head, []byte(`"audit.k8s.io/`))
}

// readDocuments reads a file that holds objects and nothing else.
func (l *loader) readDocuments(file archive.File, p place) error {
	readErr := l.readAll(file)
	found, err := l.addDocuments(file.Path, l.buffer.String(), 1, p)
	if found == 0 && err == nil {
		err = errors.New("it holds no Kubernetes object")
	}
	return cmp.Or(readErr, err)
}

var (
	dumpStart  = []byte("==== START logs for ")
	dumpEnd    = []byte("==== END logs for ")
	dumpHeader = regexp.MustCompile(`^==== START logs for (?:container (\S+) of pod )?([^/ ]+)/(\S+) ====`)
)

// readDump reads objects, with logs between them as `kubectl cluster-info dump` prints them.
// The objects are gathered, and the logs are streamed.
func (l *loader) readDump(file archive.File, p place) error {
	lines := bufio.NewReaderSize(file, logs.MaxLine)
	var problem error
	for number := 1; ; {
		first := number
		header, count, err := l.gather(lines)
		_, parseErr := l.addDocuments(file.Path, l.buffer.String(), first, p)
		if problem, number = cmp.Or(problem, parseErr), number+count+1; header == nil {
			return cmp.Or(err, problem)
		}
		for ; err == nil; number++ {
			var line []byte
			if line, err = readLine(lines); bytes.Contains(line, dumpEnd) {
				number++
				break
			}
			l.builder.Add(number, line)
		}
		section := p
		section.container, section.namespace, section.pod = header[1], header[2], header[3]
		l.keepLog(file.Path, section, err != nil)
	}
}

// gather fills the loader's buffer up to the next log's header, which it returns taken apart.
func (l *loader) gather(lines *bufio.Reader) (header []string, count int, err error) {
	l.buffer.Reset()
	for l.buffer.Len() < maxDocument {
		piece, err := lines.ReadSlice('\n')
		if bytes.HasPrefix(piece, dumpStart) {
			if header = dumpHeader.FindStringSubmatch(string(piece)); header != nil {
				return header, count, nil
			}
		}
		l.buffer.Write(piece)
		switch {
		case err == nil:
			count++
		case errors.Is(err, io.EOF):
			return nil, count, nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return nil, count, err
		}
	}
	return nil, count, errTooLarge
}

// readLine returns the next line, or the start of one that is too long.
func readLine(lines *bufio.Reader) ([]byte, error) {
	line, more, err := lines.ReadLine()
	if more {
		line = bytes.Clone(line)
	}
	for more && err == nil {
		_, more, err = lines.ReadLine()
	}
	return line, err
}

func (l *loader) addDocuments(file, text string, line int, p place) (found int, err error) {
	parse := lazyyaml.YAML
	if start := strings.TrimLeft(text, " \t\r\n"); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		parse = lazyyaml.JSON
	}
	docs, err := parse(file, text, line)
	if strings.Contains(text[max(0, len(text)-300):], "] TRUNCATED: ") {
		err = lazyyaml.ErrCutOff
	}
	for _, doc := range docs {
		found += l.addList(l.cluster(p), doc, "", p)
	}
	return found, err
}

// addList adds an object, or the items of a list.
func (l *loader) addList(cluster *evidence.Cluster, doc *lazyyaml.Node, kind string, p place) (found int) {
	unread, size := *doc, doc.Size()
	items := doc.Get("items")
	if doc.Kind == lazyyaml.List {
		items = doc
	}
	if items == nil || items.Kind != lazyyaml.List {
		if doc.Str("kind") == "" && kind == "" {
			kind = kindInPath(doc.File)
		}
		return l.add(cluster, doc, &unread, kind, size, p)
	}
	kind = strings.TrimSuffix(doc.Str("kind"), "List")
	for _, item := range items.Items() {
		if item.Kind == lazyyaml.Map && l.held <= maxHeld {
			found += l.addList(cluster, item, kind, p)
		}
	}
	return found
}

// add indexes doc, and keeps its unread copy: what indexing has parsed is not worth its memory.
func (l *loader) add(cluster *evidence.Cluster, doc, unread *lazyyaml.Node, kind string, size int, p place) (found int) {
	if cmp.Or(doc.Str("kind"), kind) == "Event" {
		if event := evidence.NewEvent(doc); event != nil {
			l.held += eventSize + len(event.Message)
			cluster.AddEvent(event)
		}
		return 1
	}
	object := evidence.NewObject(doc, unread, kind)
	if object == nil {
		return 0
	}
	if l.held += objectSize; object.Node == unread {
		l.held += size
	}
	cluster.AddObject(object)
	// A cozyreport's top level has a folder for each unhealthy object alone, which is no listing.
	if p.crust || !isSingledOut(doc.File, object) {
		cluster.MarkCollected(object.Type, object.Namespace)
	}
	return 1
}

func isSingledOut(file string, object *evidence.Object) bool {
	return path.Base(path.Dir(file)) == object.Name && !strings.HasSuffix(stem(file), "s")
}
