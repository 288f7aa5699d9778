package testlog

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// goEvent is a line of `go test -json`.
type goEvent struct {
	Time                          time.Time
	Action, Package, Test, Output string
}

func parseGoEvent(text string) (event goEvent, ok bool) {
	if !hasAnyPrefix(text, `{"Time":"`, `{"Action":"`, `{"ImportPath":"`) {
		return event, false
	}
	err := json.Unmarshal([]byte(text), &event)
	return event, err == nil && slices.Contains(goActions, event.Action)
}

var goActions = strings.Fields("start run pause cont pass bench fail output skip attr artifacts build-output build-fail")

// goEvents turns events back into the text of `go test -v`. That has one package after another,
// whereas their events are mixed: so all but the first are held back until it is their turn.
type goEvents struct {
	packages []*goPackage
	held     int
}

type goPackage struct {
	name string
	// test is the one that printed last.
	test  string
	lines []Line
	ended bool
}

func (g *goEvents) replay(event goEvent, at Line, read func(Line)) {
	const lineOverhead = 64
	if event.Package == "" && event.Test == "" {
		at.Text = strings.TrimSuffix(event.Output, "\n")
		read(at)
		return
	}
	if g.held > maxHeldBack || len(g.packages) >= maxRunning {
		g.flush(read)
	}
	index := slices.IndexFunc(g.packages, func(p *goPackage) bool { return p.name == event.Package })
	if index < 0 {
		index, g.packages = len(g.packages), append(g.packages, &goPackage{name: event.Package})
	}
	p := g.packages[index]
	for _, at.Text = range p.textOf(event) {
		if index == 0 {
			read(at)
		} else {
			p.lines, g.held = append(p.lines, at), g.held+len(at.Text)+lineOverhead
		}
	}
	p.ended = event.Test == "" && (event.Action == "pass" || event.Action == "fail" || event.Action == "skip")
	for len(g.packages) > 0 && g.packages[0].ended {
		g.next(read)
	}
}

// textOf restores the line that says whose output follows, which events have in a field.
func (p *goPackage) textOf(event goEvent) []string {
	if event.Output == "" {
		return nil
	}
	text := strings.TrimSuffix(event.Output, "\n")
	_, isMarker := parseGoMarker(text)
	switched := event.Test != "" && event.Test != p.test
	if p.test = cmp.Or(event.Test, p.test); switched && !isMarker {
		return []string{"=== NAME  " + event.Test, text}
	}
	return []string{text}
}

// next gives the turn to the following package.
func (g *goEvents) next(read func(Line)) {
	if g.packages = g.packages[1:]; len(g.packages) == 0 {
		g.held = 0
		return
	}
	for _, line := range g.packages[0].lines {
		read(line)
	}
	g.packages[0].lines = nil
}

func (g *goEvents) flush(read func(Line)) {
	for len(g.packages) > 0 {
		g.next(read)
	}
}
