// Package tracker decides what to write: from the bot's issues, a verdict and the clock, it makes a plan.
// It does no I/O. Where it needs to know more, its plan is a read.
package tracker

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

// Day is the unit of every window.
const Day = 24 * time.Hour

// Why an issue was closed, as GitHub spells it.
const (
	Completed  = "completed"
	NotPlanned = "not_planned"
	Duplicate  = "duplicate"
)

// History is what is known of the bot's issues.
type History struct {
	// Issues is in order of number.
	Issues []*Issue
	// Ancestry holds the answers to Compare steps.
	Ancestry map[Compare]Ancestry
	// Originals holds the answers to ReadOriginal steps.
	Originals map[int]Original
}

// Original is a person's issue, of which one of the bot's was closed as a duplicate.
type Original struct {
	Open      bool
	Assignees []string
}

// Ancestry says whether one commit contains another.
type Ancestry int

// The answers. Unanswered is the zero value, and Undecided means that GitHub could not say.
const (
	Unanswered Ancestry = iota
	Contains
	Lacks
	Undecided
)

// Issue is an issue of the bot.
type Issue struct {
	Number            int
	Title             string
	Open, Locked      bool
	Reason            string
	Labels, Assignees []string
	Comments          int
	Updated, Closed   time.Time
	State             stored.Issue
	// Edited is set where a person has written in the body since the bot last did.
	Edited bool

	// Events is nil until a ReadEvents step, and Fix until a FindFix step.
	Events []Event
	Fix    *stored.Fix

	thread   *thread
	outdated bool
}

// Event is an entry in an issue's history.
type Event struct {
	Kind, Label, Commit string
	ByPerson            bool
	Time                time.Time
}

// HasLabel reports whether the issue carries a label. GitHub ignores the case of labels.
func (i *Issue) HasLabel(name string) bool {
	return slices.ContainsFunc(i.Labels, func(label string) bool { return strings.EqualFold(label, name) })
}

// Add puts an issue in its place.
func (h *History) Add(issue *Issue) {
	h.Issues = append(h.Issues, issue)
	slices.SortFunc(h.Issues, func(a, b *Issue) int { return a.Number - b.Number })
}

// Issue returns the issue of a number, or nil.
func (h *History) Issue(number int) *Issue {
	if at, found := slices.BinarySearchFunc(h.Issues, number, func(i *Issue, n int) int { return i.Number - n }); found {
		return h.Issues[at]
	}
	return nil
}

// series is the issues that share a kind and a key: a cause's, a month's or a week's.
type series struct {
	// generations holds the winner of each generation, oldest first, and raceLosers those that lost a race.
	generations, raceLosers []*Issue
}

// head returns the generation in use, or nil if there is none.
func (s series) head() *Issue {
	if len(s.generations) == 0 {
		return nil
	}
	return s.generations[len(s.generations)-1]
}

func (s *series) add(issue *Issue) {
	if slices.ContainsFunc(s.generations, func(i *Issue) bool { return i.State.Generation == issue.State.Generation }) {
		s.raceLosers = append(s.raceLosers, issue)
		return
	}
	s.generations = append(s.generations, issue)
	slices.SortFunc(s.generations, func(a, b *Issue) int { return cmp.Compare(a.State.Generation, b.State.Generation) })
}

// has reports whether any generation holds a hit.
func (s series) has(key string) bool {
	return slices.ContainsFunc(s.generations, func(i *Issue) bool { return i.has(key) })
}

// hitTimes returns the time of every hit on some issues, oldest first.
func hitTimes(issues []*Issue) []time.Time {
	var times []time.Time
	for _, issue := range issues {
		for _, unix := range issue.Ledger().HitTimes {
			times = append(times, time.Unix(unix, 0).UTC())
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return times
}

// keysOf returns an issue's key, and those that it had before it was adopted.
func keysOf(state stored.Issue) []string {
	if state.Adopted == "" {
		return []string{state.Key}
	}
	return append([]string{state.Key, state.Adopted}, state.AdoptedBefore...)
}

// seriesOf returns the issues of a kind under a key. One that was adopted is found under each key that it has had.
func (h *History) seriesOf(kind stored.IssueKind, key string) series {
	keys := []string{key}
	for _, issue := range h.Issues {
		if issue.State.Adopted != "" && slices.Contains(keysOf(issue.State), key) {
			keys = append(keys, keysOf(issue.State)...)
		}
	}
	var s series
	for _, issue := range h.Issues {
		if issue.State.Kind == kind && slices.Contains(keys, issue.State.Key) {
			s.add(issue)
		}
	}
	return s
}

// everySeries returns each series of a kind once, in order of its first issue.
func (h *History) everySeries(kind stored.IssueKind) []series {
	renamed := map[string]string{}
	for _, issue := range h.Issues {
		for _, former := range keysOf(issue.State)[1:] {
			renamed[former] = issue.State.Key
		}
	}
	var all []series
	position := map[string]int{}
	for _, issue := range h.ofKind(kind) {
		key := cmp.Or(renamed[issue.State.Key], issue.State.Key)
		if _, seen := position[key]; !seen {
			position[key], all = len(all), append(all, series{})
		}
		all[position[key]].add(issue)
	}
	return all
}

func (h *History) ofKind(kind stored.IssueKind) []*Issue {
	return slices.DeleteFunc(slices.Clone(h.Issues), func(i *Issue) bool { return i.State.Kind != kind })
}

// Sightings returns the recent hits that match, from every issue. A hit that was copied is there twice.
func (h *History) Sightings(match func(stored.Sighting) bool) []stored.Sighting {
	var found []stored.Sighting
	for _, issue := range h.Issues {
		for _, s := range issue.Ledger().Recent {
			if match(s) {
				found = append(found, s)
			}
		}
	}
	return found
}
