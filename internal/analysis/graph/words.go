package graph

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// staleAfter is the age at which a warning no longer stands. Controllers retry at least every 17 minutes.
const staleAfter = 20 * time.Minute

// Complaints lists the warnings about an object that still stand, the latest last.
func (g *Graph) Complaints(o *Object) []*evidence.Event {
	var standing []*evidence.Event
	overtaken := map[string]bool{}
	for _, event := range slices.Backward(o.Events) {
		topic := topicOf(event)
		if isComplaint(event) && !overtaken[topic] && g.stands(o, event) {
			standing = append(standing, event)
		}
		overtaken[topic] = topic != ""
		switch event.Reason {
		case "SuccessfulCreate":
			overtaken["FailedCreate"] = overtaken["FailedCreate"] || o.Condition("ReplicaFailure").Status != "True"
		case "Pulling", "Pulled", "Created", "Started":
			overtaken["sandbox"] = true
		}
	}
	slices.Reverse(standing)
	return standing
}

func isComplaint(event *evidence.Event) bool {
	return event.Warning || event.Reason == "FailedBinding" || event.Reason == "Killing" && strings.Contains(event.Message, " probe")
}

// topicOf names what an event is about, where a later event on the same topic replaces it.
func topicOf(event *evidence.Event) string {
	switch event.Reason {
	case "FailedCreatePodSandBox", "NetworkNotReady":
		return "sandbox"
	case "Failed":
		image, _, _ := strings.Cut(event.Message, `": `)
		return image
	case "Unhealthy", "Killing", "BackOff", "FailedMount", "FailedAttachVolume", "ProvisioningFailed":
		// These come in several wordings at once, of which the latest is often the least telling.
		return ""
	}
	return event.Reason
}

func current(o *Object, event *evidence.Event) bool {
	return event.ObjectUID == "" || o.UID == "" || event.ObjectUID == o.UID || o.Type == "Node" || o.Get("metadata", "annotations", "kubernetes.io/config.mirror") != nil
}

func (g *Graph) stands(o *Object, event *evidence.Event) bool {
	if o.Uncollected {
		return event.Age(g.Now) <= staleAfter
	}
	if event.Reason == "FailedCreate" && o.Int("spec", "replicas") > 0 && max(o.Int("status", "replicas"), len(o.Owned)) >= o.Int("spec", "replicas") && o.Type == "ReplicaSet" {
		return false
	}
	if o.Type != "Pod" {
		return current(o, event) && (event.Age(g.Now) <= staleAfter || o.Type == "PersistentVolumeClaim" || event.Reason == "FailedCreate")
	}
	switch event.Reason {
	case "FailedScheduling":
		return !scheduled(o)
	case "FailedCreatePodSandBox", "NetworkNotReady":
		// A Pod that is deleted for this comes back under its name, and fails the same way.
		return !Started(o) && event.Age(g.Now) <= staleAfter
	case "FailedMount", "FailedAttachVolume", "FailedMapVolume":
		return current(o, event) && !Started(o) && Pulling(o) == nil && event.Age(g.Now) <= staleAfter/2
	}
	if strings.Contains(event.Message, "pull") || strings.Contains(event.Message, "Pull") {
		return current(o, event) && slices.ContainsFunc(Containers(o), func(c Container) bool { return strings.Contains(c.waiting(), "Image") })
	}
	return current(o, event) && event.Age(g.Now) <= staleAfter
}

// Statement is something that an object, or an event about it, says of its trouble.
type Statement struct {
	// Text is "Reason: message".
	Text  string
	Quote evidence.Quote
	Count int
	// Lasted is for how long it has been said.
	Lasted time.Duration
	// Age is set on a statement that may no longer stand.
	Age time.Duration
}

// EventStatement returns what an event says.
func EventStatement(event *evidence.Event) Statement {
	return Statement{Text: event.Reason + ": " + event.Message, Quote: event.Quote(), Count: event.Count, Lasted: event.Span()}
}

// Statements lists all that the object says of its trouble now: standing warnings, latest first,
// then its containers' states, its conditions and its status message.
func (g *Graph) Statements(o *Object) []Statement {
	all, known := g.statements[o]
	if !known {
		all = g.findStatements(o)
		g.statements[o] = all
	}
	return all
}

func (g *Graph) findStatements(o *Object) []Statement {
	var all []Statement
	for _, event := range slices.Backward(g.Complaints(o)) {
		all = append(all, EventStatement(event))
	}
	add := func(node *lazyyaml.Node, message string) {
		if text := strings.Trim(node.Str("reason")+": "+node.Str(message), ": "); text != "" {
			all = append(all, Statement{Text: text, Quote: evidence.QuoteFields(node, "reason", message), Count: 1})
		}
	}
	if o.Type == "Pod" {
		for _, c := range Containers(o) {
			add(c.Status.Get("state", "waiting"), "message")
		}
		add(Culprit(o).Exit(), "message")
	}
	var fromConditions []Statement
	for _, c := range o.Conditions() {
		failed := c.Status == "False" && (c.Type == "PodScheduled" || errorReason.MatchString(c.Reason))
		if Unhealthy(c) || failed || c.Status == "True" && (o.Type == "Namespace" || strings.HasSuffix(c.Type, "Pressure")) {
			fromConditions = append(fromConditions, Statement{Text: cmp.Or(c.Reason, c.Type) + ": " + c.Message, Quote: c.Quote(), Count: 1, Lasted: since(g.Now, c.Since)})
		}
	}
	// A release's conditions sum up its last attempt, while its events may be of earlier ones.
	if o.Type == "HelmRelease" && slices.ContainsFunc(fromConditions, func(s Statement) bool { return errorReason.MatchString(s.Text) }) {
		all = nil
	}
	all = append(all, fromConditions...)
	add(o.Get("status"), "message")
	add(o.Get("status"), "failureMessage")
	return all
}

func since(now, then time.Time) time.Duration {
	if then.IsZero() {
		return 0
	}
	return now.Sub(then)
}

// CrashLogs lists the logs that can say why a Pod fails, the most promising first:
// those of the failing container, and before all the instance that ended.
func CrashLogs(pod *Object) []*evidence.Log {
	culprit := Culprit(pod)
	var found []*evidence.Log
	for _, log := range pod.Logs {
		if log.Lines > 0 && (log.Container == "" || culprit.Name() == "" || log.Container == culprit.Name() || culprit.Spec == nil && len(Containers(pod)) == 1) {
			found = append(found, log)
		}
	}
	ended := culprit.Status.Get("state", "terminated") != nil || culprit.Exit() == nil
	slices.SortStableFunc(found, func(a, b *evidence.Log) int {
		return cmp.Compare(rank(a.Previous == ended), rank(b.Previous == ended))
	})
	return found
}

func rank(last bool) int {
	if last {
		return 1
	}
	return 0
}

// HasConsole reports whether the object stands for a machine.
func HasConsole(o *Object) bool {
	return strings.HasSuffix(o.Type, "Machine") || o.Type == "VirtualMachineInstance" || o.Type == "Node"
}

// GuestLogs lists the console and system logs of the machine that an object stands for.
func (g *Graph) GuestLogs(o *Object) []*evidence.Log {
	if !HasConsole(o) {
		return nil
	}
	names := []string{o.Name, o.Str("spec", "infrastructureRef", "name"), o.Str("status", "nodeRef", "name")}
	var found []*evidence.Log
	for _, log := range g.Snapshot.Logs {
		if log.Guest != "" && slices.Contains(names, log.Guest) {
			found = append(found, log)
		}
	}
	return found
}

// ErrorLine returns the log line that best says why the object is in trouble: a Pod's last words,
// the error of a machine's console, or the last error of the object's controller.
func (g *Graph) ErrorLine(o *Object) (evidence.Quote, bool) {
	if o.Type == "Pod" {
		return lastWords(o)
	}
	if log, history := g.History(o); history != nil {
		if last := len(history.Failures) - 1; last >= 0 && history.Failures[last].Next.Number == 0 {
			return log.Quote(history.Failures[last].Line), true
		}
	}
	var best evidence.Quote
	for _, log := range g.GuestLogs(o) {
		if line, ok := log.ErrorLine(); ok && log.InTail(line) && (best.File == "" || strings.Contains(log.File, "cloud-init")) {
			best = log.Quote(line)
		}
	}
	return best, best.File != ""
}

func lastWords(pod *Object) (evidence.Quote, bool) {
	for _, log := range CrashLogs(pod) {
		if line, ok := log.ErrorLine(); ok {
			return log.Quote(line), true
		}
	}
	exit := Culprit(pod).Exit()
	if message := exit.Get("message"); message != nil {
		return evidence.QuoteOf(message), true
	}
	// A program that gives up usually says why, in whatever words.
	if code := exit.Int("exitCode"); code > 0 && code != 137 && code != 143 {
		return FinalLine(pod)
	}
	return evidence.Quote{}, false
}

// FinalLine returns the line at which the log of a Pod's failing container ends.
func FinalLine(pod *Object) (evidence.Quote, bool) {
	candidates := CrashLogs(pod)
	if len(candidates) == 0 || len(candidates[0].Tail) == 0 {
		return evidence.Quote{}, false
	}
	return candidates[0].Quote(candidates[0].Tail[len(candidates[0].Tail)-1]), true
}

// Dying lists the errors and last lines of a Pod's failing container, the latest first.
func Dying(pod *Object) []evidence.Quote {
	var quotes []evidence.Quote
	for _, log := range CrashLogs(pod) {
		lines := slices.Clone(log.Tail)
		for _, series := range log.Errors {
			lines = append(lines, series.Last())
		}
		slices.SortStableFunc(lines, func(a, b logs.Line) int { return cmp.Compare(b.Number, a.Number) })
		for _, line := range lines {
			quotes = append(quotes, log.Quote(line))
		}
	}
	if message := Culprit(pod).Exit().Get("message"); message != nil {
		quotes = append(quotes, evidence.QuoteOf(message))
	}
	return quotes
}

// LeadUp lists the last few errors before a Pod's telling line, the latest first. The innermost
// of a chain of exceptions says what happened, and only those around it say to what.
func LeadUp(pod *Object, telling evidence.Quote) []evidence.Quote {
	const most = 3
	var quotes []evidence.Quote
	for _, log := range CrashLogs(pod) {
		for _, series := range slices.Backward(log.Errors) {
			if line := series.Last(); log.File == telling.File && line.Number < telling.Line && log.InTail(line) && series.Severity >= logs.Error && len(quotes) < most {
				quotes = append(quotes, log.Quote(line))
			}
		}
	}
	return quotes
}
