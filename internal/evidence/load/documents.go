package load

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/evidence/transcript"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// What an object and an event take in memory, beside their text.
const objectSize, eventSize = 700, 400

var (
	jsonStart = lazyregexp.New(`^\s*(\[\s*)?\{\s*"(apiVersion|kind|metadata|items)"\s*:`)
	// yamlStart allows for comments, and for kubectl's warnings where stderr went into the file.
	yamlStart = lazyregexp.New(`^(\s*(#.*|---|Warning: .*|[WE]\d{4} .*)\r?\n)*\s*(- )?(apiVersion|kind|metadata|items|action):`)
	// anyDocumentStart and identityField find objects whose fields come in an unusual order, or in flow style.
	anyDocumentStart = lazyregexp.New(`^(\s*(#.*|---)\r?\n)*\s*(\[\s*)?(\{|(- )?[a-z]\w*:\s)`)
	identityField    = lazyregexp.New(`\b(apiVersion|involvedObject)"?: `)

	errTooLarge = fmt.Errorf("only its first %d MiB of objects were read", transcript.MaxDocument>>20)
	errNoKind   = errors.New("its objects state no kind, and its name gives none")
)

func isDocuments(head []byte) bool {
	return yamlStart.Match(head) || jsonStart.Match(head) && !bytes.Contains(head, []byte(`"audit.k8s.io/`))
}

func holdsOnlyDocuments(head []byte, p place) bool {
	return p.isData() && anyDocumentStart.Match(head) && identityField.Match(head) && !bytes.Contains(head, []byte(`"audit.k8s.io/`))
}

// readDocuments reads a file that holds YAML or JSON and nothing else.
func (l *loader) readDocuments(s *source, mustHoldObjects bool) error {
	l.buffer.Reset()
	size, readErr := l.buffer.ReadFrom(io.LimitReader(l.text, transcript.MaxDocument))
	text := strings.TrimRight(l.buffer.String(), "\x00")
	start := strings.TrimLeft(text, " \t\r\n[")
	isJSON := strings.HasPrefix(start, "{") && strings.HasPrefix(strings.TrimLeft(start[1:], " \t\r\n"), `"`)
	doc := transcript.Document{Text: text, JSON: isJSON, Line: 1, TooLarge: size == transcript.MaxDocument}
	found, err := l.addDocument(s, doc, s.place.role != aside)
	if found == 0 && err == nil && mustHoldObjects {
		err = errors.New("it holds no Kubernetes object")
	}
	return cmp.Or(readErr, err)
}

// addDocument adds the objects and events in a document. Unless it is trusted, they must bear the marks of a cluster:
// a manifest, a template or an expected value is no evidence of what was there.
func (l *loader) addDocument(s *source, doc transcript.Document, trusted bool) (found int, err error) {
	parse := lazyyaml.YAML
	if doc.JSON {
		parse = lazyyaml.JSON
	}
	nodes, err := parse(s.path, doc.Text, doc.Line)
	switch {
	case doc.TooLarge:
		err = errTooLarge
	case strings.Contains(doc.Text[max(0, len(doc.Text)-300):], "] TRUNCATED: "):
		err = lazyyaml.ErrCutOff
	}
	list := documents{loader: l, source: s, trusted: trusted}
	for _, node := range nodes {
		if doc.Numbers != nil {
			renumber(node, doc)
		}
		list.add(node, "")
	}
	if !trusted && list.found == 0 {
		return 0, nil
	}
	return list.found, cmp.Or(err, list.err)
}

// renumber gives each value the number that its line has in the file.
func renumber(node *lazyyaml.Node, doc transcript.Document) {
	for _, kid := range node.Items() {
		renumber(kid, doc)
	}
	node.Line = doc.Numbers[min(max(node.Line-doc.Line, 0), len(doc.Numbers)-1)]
}

// documents adds parsed documents to a source.
type documents struct {
	*loader
	source  *source
	trusted bool
	found   int
	err     error
}

// add adds an object, or the items of a list.
func (d *documents) add(doc *lazyyaml.Node, kind string) {
	unread, size := *doc, doc.Size()
	items := doc.Get("items")
	if doc.Kind == lazyyaml.List {
		items = doc
	}
	if d.trusted && len(items.Items()) == 0 && doc.Problem() == nil {
		d.noteEmptyList(doc)
	}
	if items == nil || items.Kind != lazyyaml.List {
		if err := doc.Problem(); err != nil && strings.HasSuffix(cmp.Or(doc.Str("kind"), "List"), "List") {
			d.err = cmp.Or(d.err, err)
		}
		if d.trusted || isFromCluster(doc) {
			d.addOne(doc, &unread, kind, size)
		}
		return
	}
	kind = strings.TrimSuffix(doc.Str("kind"), "List")
	before := len(d.source.objects)
	for _, item := range items.Items() {
		if item.Kind == lazyyaml.Map && d.held <= maxHeld {
			d.add(item, kind)
		}
	}
	d.err = cmp.Or(d.err, items.Problem())
	if d.trusted {
		d.noteClusterWide(d.source.objects[before:])
	}
}

// noteEmptyList records that a namespace had none of a kind. Collectors name the list's folder or file for the namespace.
func (d *documents) noteEmptyList(doc *lazyyaml.Node) {
	if kind, isList := strings.CutSuffix(doc.Str("kind"), "List"); isList {
		kind = evidence.TypeOf(cmp.Or(kind, kindInPath(doc.File)), doc.Str("apiVersion"))
		d.source.markListed(kind, path.Base(path.Dir(doc.File)))
		d.source.markListed(kind, stem(d.source.place.base))
	}
}

// noteClusterWide takes a list that has a kind in kube-system and elsewhere for a listing of all namespaces.
func (d *documents) noteClusterWide(objects []*evidence.Object) {
	inSystem := map[string]bool{}
	for _, object := range objects {
		inSystem[object.Type] = inSystem[object.Type] || object.Namespace == "kube-system" && object.UID != ""
	}
	for _, object := range objects {
		if inSystem[object.Type] && object.Namespace != "kube-system" {
			d.source.markListed(object.Type, "")
		}
	}
}

// isFromCluster looks for the fields that only an API server fills in.
func isFromCluster(doc *lazyyaml.Node) bool {
	meta := doc.Get("metadata")
	return meta.Str("uid") != "" || meta.Str("resourceVersion") != "" || meta.Time("creationTimestamp").Year() > 1
}

// addOne indexes doc, and keeps its unread copy: what indexing has parsed is not worth its memory.
func (d *documents) addOne(doc, unread *lazyyaml.Node, kind string, size int) {
	if kind = cmp.Or(doc.Str("kind"), kind); kind == "" {
		kind = cmp.Or(kindByShape(doc), kindInPath(doc.File))
	}
	if kind == "Event" {
		d.found++
		if event := evidence.NewEvent(doc); event != nil {
			d.held += eventSize + len(event.Message)
			d.source.events = append(d.source.events, event)
		}
		return
	}
	object := evidence.NewObject(doc, unread, kind)
	if object == nil {
		if kind == "" && isFromCluster(doc) && doc.Str("metadata", "name") != "" {
			d.err = cmp.Or(d.err, errNoKind)
		}
		return
	}
	if d.held += objectSize; object.Node == unread {
		d.held += size
	}
	d.found++
	d.source.objects = append(d.source.objects, object)
	// A cozyreport's top level has a folder for each unhealthy object alone, which is no listing.
	if d.trusted && (d.source.place.crust || !isSingledOut(doc.File, object)) {
		d.source.markListed(object.Type, object.Namespace)
	}
}

func (s *source) markListed(typ, namespace string) {
	if s.listed == nil {
		s.listed = map[evidence.Key]bool{}
	}
	s.listed[evidence.Key{Type: typ, Namespace: namespace}] = true
}

func isSingledOut(file string, object *evidence.Object) bool {
	return path.Base(path.Dir(file)) == object.Name && !strings.HasSuffix(stem(file), "s")
}
