package testlog

import (
	"strings"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

var (
	ciliumTest = lazyregexp.New(`^\[=\] (?:\[(\S+)\] )?Test \[(\S+)\]`)
	// ciliumAction matches an action and its two ends: the Pod that made a request, and where to.
	ciliumAction = lazyregexp.New(`^(?:(?:❌|🟥) )?(\S+): (?:([-a-z0-9]+)/(\S+)|\S+) \(\S*\) -> (?:([-a-z0-9]+)/(\S+)|` +
		`\S+) \((\S*)\)(?:: (.*))?$`)
)

// cilium reads the output of `cilium connectivity test`.
type cilium struct {
	tests   ledger
	current *testRun
	// action is the one under way, and failure the first thing that went wrong in the test.
	action, failure Line
	concluded       bool
}

func (c *cilium) read(e *entry) bool {
	// A dot for each action that passed may stand before the next line.
	text := strings.TrimSpace(strings.TrimLeft(e.Text, "."))
	if match := matchIf(strings.HasPrefix(text, "[=] "), ciliumTest, text); match != nil {
		c.closeTest()
		c.current = &testRun{Test: Test{Name: clip(match[2]), Suite: "connectivity test"}}
		c.current.addNamespace(match[1])
		c.current.extend(e.Line)
		return true
	}
	switch {
	case c.current == nil:
		return false
	case hasAnyPrefix(text, "📋 Test Report", "✅ "):
		c.closeTest()
		c.concluded = true
	case strings.HasSuffix(c.failure.Text, ":") && e.Number == c.failure.Number+1 && text != "":
		// The failure's line only announces this one.
		c.failure = kept(e.Line)
	case c.failure.Number > 0:
		e.Diagnostic = true
	case strings.HasPrefix(text, "[.] Action ["):
		c.action = Line{Number: e.Number, Text: clip(strings.TrimSuffix(strings.TrimPrefix(text, "[.] Action ["), "]"))}
	case hasAnyPrefix(text, "❌ ", "🟥 "):
		_, e.Text, _ = strings.Cut(text, " ")
		c.failure = kept(e.Line)
		c.current.extend(e.Line)
	default:
		c.current.extend(e.Line)
	}
	return true
}

func (c *cilium) closeTest() {
	if run := c.current; run != nil {
		if c.failure.Number > 0 {
			complaint := readProse([]Line{c.failure})
			complaint.addAction(c.action.Text)
			run.blame(complaint, []Line{c.failure})
		}
		c.tests.put(run.result())
	}
	c.current, c.action, c.failure = nil, Line{}, Line{}
}

func (c *cilium) busy() bool { return c.current != nil }

func (c *cilium) outcome() outcome {
	var running *testRun
	if c.failure.Number == 0 {
		running, c.current = c.current, nil
	}
	c.closeTest()
	done := c.tests.outcome()
	done.running, done.concluded = running, c.concluded
	return done
}

// readCiliumAction reads a failed action, as Cilium's report lists it.
func readCiliumAction(lines []Line) (Complaint, bool) {
	lines = appendLines(nil, maxBurst, lines...)
	for i, line := range lines {
		match := matchIf(strings.Contains(line.Text, ") -> "), ciliumAction, line.Text)
		if match == nil {
			continue
		}
		c := Complaint{Kind: Asserted, Line: line, Message: match[1]}
		if i > 0 {
			c = readProse(lines[:i])
		} else if match[7] != "" {
			c = readProse([]Line{{Number: line.Number, Text: match[7], Time: line.Time}})
		}
		c.addAction(line.Text)
		return c, true
	}
	return Complaint{}, false
}

// addAction takes the ends of a request. The far one is a Pod unless the scenario says that it is a Service.
func (c *Complaint) addAction(text string) {
	match := ciliumAction.FindStringSubmatch(text)
	if match == nil {
		return
	}
	farKind := "Pod"
	if strings.Contains(match[1], "service") {
		farKind = "Service"
	}
	for _, ref := range []Ref{newRef("Pod", match[2], match[3]), newRef(farKind, match[4], match[5])} {
		if ref.Name != "" {
			c.Targets = addRefs(c.Targets, ref)
		}
	}
	if address := strings.TrimSuffix(match[6], ":0"); address != "" {
		c.Addresses = appendNew(c.Addresses, maxAddresses, strings.Clone(address))
	}
}
