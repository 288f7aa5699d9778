package draft

import (
	"cmp"
	"encoding/xml"
	"path"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/tools/txtar"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
)

// These keep a fixture small enough to read before it is committed.
const (
	maxValue  = 1500
	maxItems  = 8
	maxEvents = 4
	maxLines  = 4
)

// cleaner makes a text of the input fit to keep. It redacts before it does anything else.
type cleaner func(string) string

// sample is a part of the evidence. It is written afresh, so that it has one form whatever the input's was.
type sample interface {
	files(clean cleaner) ([]txtar.File, error)
}

// objectSample is a root, perhaps with some objects around it and a line of a log.
type objectSample struct {
	graph *graph.Graph
	// objects starts with the root.
	objects []*evidence.Object
	log     *evidence.Log
	line    evidence.Quote
}

func (s objectSample) files(clean cleaner) ([]txtar.File, error) {
	var docs []*yaml.Node
	for _, o := range s.objects {
		if !o.Uncollected {
			docs = append(docs, clean.object(o))
		}
	}
	root := s.objects[0]
	events := s.graph.Complaints(root)
	if pull := health.Pulling(root); pull != nil {
		events = append(events, pull)
	}
	for _, event := range events[max(0, len(events)-maxEvents):] {
		docs = append(docs, clean.event(root, event, s.graph.Now))
	}
	objects, err := encode(docs...)
	files := []txtar.File{{Name: "objects.yaml", Data: objects}}
	if now := s.graph.Now; !now.IsZero() {
		files = append(files, txtar.File{Name: "collected.timestamp", Data: []byte(now.UTC().Format("2006-01-02 15:04:05 MST\n"))})
	}
	if s.log != nil {
		// The telling line alone: the lines around it may hold anything.
		files = append(files, txtar.File{Name: s.logPath(clean), Data: []byte(clean(s.line.Text) + "\n")})
	}
	return files, err
}

var unfitForPath = regexp.MustCompile(`[^\w.-]+|^\.*$`)

// logPath follows the layouts that tell the reader whose log a file is.
func (s objectSample) logPath(clean cleaner) string {
	part := func(name string) string { return unfitForPath.ReplaceAllString(clean(name), "_") }
	root := s.objects[0]
	switch {
	case s.log.Guest != "":
		return path.Join("tenant-serial-console", part(root.Name)+".log")
	case root.Type != "Pod":
		return "controller.log"
	}
	file := "current.log"
	if s.log.Previous {
		file = "previous.log"
	}
	return path.Join("namespaces", part(root.Namespace), "v1/pod", part(root.Name), part(cmp.Or(s.log.Container, health.Culprit(root).Name(), "main")), file)
}

// testSample is a failed test. It is written as a JUnit report.
type testSample testlog.Test

func (s testSample) files(clean cleaner) ([]txtar.File, error) {
	var lines []string
	for _, line := range s.Assertion[:min(len(s.Assertion), maxLines)] {
		lines = append(lines, line.Text)
	}
	var suite struct {
		XMLName xml.Name `xml:"testsuite"`
		Case    struct {
			Name    string `xml:"name,attr"`
			Failure struct {
				Text string `xml:",cdata"`
			} `xml:"failure"`
		} `xml:"testcase"`
	}
	// The lines are cleaned as one, since a secret's name may stand a line above it.
	suite.Case.Name, suite.Case.Failure.Text = clean(s.Name), clean(strings.Join(lines, "\n"))
	report, err := xml.MarshalIndent(suite, "", "  ")
	return []txtar.File{{Name: "junit.xml", Data: append(report, '\n')}}, err
}
