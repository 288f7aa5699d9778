package graph

import (
	"cmp"
	"slices"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

// The snapshot shows the end. What happened while one test ran is noted here.

// Note records trouble that the object's state does not show.
func (g *Graph) Note(o *Object, trouble *health.Trouble, warnings []*evidence.Event) {
	g.Health.Note(o, trouble, warnings)
	g.changed()
}

// NoteLogged records errors in logs that bear on the object.
func (g *Graph) NoteLogged(o *Object, errors []health.Statement) {
	g.logged[o] = errors
	g.changed()
}

// NoteBlocker records that one object held another up.
func (g *Graph) NoteBlocker(o, blocker *Object) {
	g.noted[o] = append(g.noted[o], blocker)
	g.changed()
}

// HasNotes reports whether the graph has been fitted to one test, and so cannot serve another.
func (g *Graph) HasNotes() bool { return g.hasNotes }

func (g *Graph) changed() {
	g.hasNotes = true
	clear(g.errors)
	g.forgetEdges()
}

// holdsUp reports whether the blocker's trouble can account for the victim's.
func holdsUp(victim, blocker *health.Trouble, now time.Time) bool {
	// How long a victim takes to notice that its blocker has recovered.
	const retry, catchUp = 5 * time.Second, 30 * time.Second
	switch {
	case blocker.Reason == health.LogsErrors:
		return victim.Reason == health.LogsErrors
	case !blocker.Over():
		return true
	case victim.Over():
		return !victim.Ended.Time.Before(blocker.Ended.Time)
	case victim.Level == health.Failing || victim.Reason == health.LogsErrors:
		last := cmp.Or(victim.Quote.Time, victim.Since)
		return !last.IsZero() && last.Before(blocker.Ended.Time.Add(retry)) && last.After(blocker.Since.Add(-retry))
	}
	return now.Sub(blocker.Ended.Time) < catchUp
}

// standingFirst drops the blockers that have recovered, if another has not.
func (g *Graph) standingFirst(blockers []*Object) []*Object {
	stands := func(o *Object) bool { return !g.Trouble(o).Over() && g.Trouble(o).Level > health.Faint }
	if !slices.ContainsFunc(blockers, stands) {
		return blockers
	}
	return slices.DeleteFunc(blockers, func(o *Object) bool { return g.Trouble(o).Over() || g.Trouble(o).Reason == health.LogsErrors })
}
