package graph

import (
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/loglines"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// Errors lists all the errors that bear on an object's trouble, the most telling first: a crashed container's
// last words, what the object says, what logs say of it in the order in which they began, and its machine's console.
func (g *Graph) Errors(o *Object) []health.Statement {
	all, known := g.errors[o]
	if known {
		return all
	}
	line, found := g.ErrorLine(o)
	if trouble := g.Trouble(o); found && o.Type == "Pod" && trouble != nil && trouble.Reason == "Crashed" {
		for _, quote := range append([]evidence.Quote{line}, loglines.LeadUp(o, line)...) {
			all = append(all, LogStatement(quote, o))
		}
	}
	all = slices.Concat(all, g.Statements(o), g.logged[o])
	if found && o.Type != "Pod" && len(g.logged[o]) == 0 {
		all = append(all, LogStatement(line, nil))
	}
	g.errors[o] = all
	return all
}

// Logged lists the errors in logs that were noted for the object.
func (g *Graph) Logged(o *Object) []health.Statement { return g.logged[o] }

// LogStatement returns what a line of a log says. The speaker may be nil.
func LogStatement(quote evidence.Quote, speaker *Object) health.Statement {
	statement := health.Statement{Text: logs.FullMessage(quote.Text), Quote: quote, Count: max(quote.Count, 1), Speaker: speaker}
	if !quote.First.IsZero() && !quote.Time.IsZero() {
		statement.Lasted = quote.Time.Sub(quote.First)
	}
	return statement
}

// controlPlane lists the control plane's programs, each before those that depend on it.
var controlPlane = []string{"etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"}

// Component returns the name of the control plane's program that a Pod runs, or "".
func Component(pod *Object) string {
	if pod.Type != "Pod" || pod.Namespace != "kube-system" {
		return ""
	}
	for _, name := range controlPlane {
		if strings.HasPrefix(pod.Name, name+"-") && (pod.Owner == nil || pod.Owner.Type == "Node") {
			return name
		}
	}
	return ""
}
