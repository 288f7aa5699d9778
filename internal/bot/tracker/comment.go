package tracker

import (
	"cmp"
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Merge joins two states of a pull request's comment. Jobs overwrite each other, so the result must not
// depend on the order: for each job the newest section wins.
func Merge(a, b stored.Comment) stored.Comment {
	all := slices.Concat(a.Sections, b.Sections)
	slices.SortStableFunc(all, func(x, y stored.Section) int { return cmp.Or(compareJobs(x, y), -compareAge(x, y)) })
	var merged stored.Comment
	for _, s := range all {
		last := len(merged.Sections) - 1
		namedLater := func(o stored.Section) bool { return o.Job > 0 && o.Workflow == s.Workflow && o.Run >= s.Run }
		switch {
		case last >= 0 && compareJobs(merged.Sections[last], s) == 0:
			mergeSection(&merged.Sections[last], s)
		case s.Job < 0 && slices.ContainsFunc(all, namedLater):
			// A step that could not learn its job's name gives way to a report that could.
		default:
			merged.Sections = append(merged.Sections, s)
		}
	}
	merged.Reruns = slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Reruns, b.Reruns))))
	return merged
}

func compareJobs(a, b stored.Section) int {
	return cmp.Or(cmp.Compare(a.Workflow, b.Workflow), cmp.Compare(a.JobName, b.JobName), a.Ordinal-b.Ordinal)
}

// compareAge puts the older section first and, of two on one attempt, the one that knew less.
func compareAge(a, b stored.Section) int {
	knowledge := func(s stored.Section) int {
		switch {
		case s.Partial:
			return 0
		case !s.Provisional && len(s.Missing) > 0 && s.Outcome != verdict.Identified:
			// A step may have read files that were never uploaded.
			return 1
		case s.Provisional:
			return 2
		default:
			return 3
		}
	}
	return cmp.Or(cmp.Compare(a.Run, b.Run), a.Attempt-b.Attempt, knowledge(a)-knowledge(b))
}

// mergeSection keeps what has been learnt about a failure since another copy of its section was written.
func mergeSection(s *stored.Section, other stored.Section) {
	if other.Run == s.Run && other.Attempt == s.Attempt {
		s.Rerun = s.Rerun || other.Rerun
		for _, f := range other.Findings {
			if f.Corrected {
				Correct(s, f)
			}
		}
	}
	// The failure may be reported after the pass that followed it.
	g := other.Green
	if g == nil || !laterThan(*g, s.Run, s.Attempt) || s.Resolved() {
		return
	}
	if s.Green == nil || laterThan(*g, s.Green.Run, s.Green.Attempt) || g.Resolves {
		s.Green = new(*g)
		s.Green.Resolves = g.Resolves && allIn(s.Failed, other.Failed)
	}
}

func allIn(some, all []string) bool {
	return !slices.ContainsFunc(some, func(name string) bool { return !slices.Contains(all, name) })
}

func laterThan(g stored.Green, run int64, attempt int) bool {
	return cmp.Or(cmp.Compare(g.Run, run), g.Attempt-attempt) > 0
}

// Success is a job that passed.
type Success struct {
	// Section identifies the job and its run. Its findings are empty.
	Section stored.Section
	// Tests and Steps name those that passed. Tests is empty where the evidence holds no results.
	Tests, Steps []string
}

// Resolve notes a job's pass on its section. It resolves the section only if what had failed has run.
func Resolve(c stored.Comment, pass Success) stored.Comment {
	green := stored.Green{Run: pass.Section.Run, Attempt: pass.Section.Attempt, Commit: pass.Section.Commit}
	c.Sections = slices.Clone(c.Sections)
	for i := range c.Sections {
		s := &c.Sections[i]
		mine := compareJobs(*s, pass.Section) == 0 || (s.Job < 0 && pass.Section.Job > 0 && s.Workflow == pass.Section.Workflow)
		if mine && laterThan(green, s.Run, s.Attempt) && !s.Resolved() {
			green.Resolves = pass.covers(*s)
			if green.Resolves || s.Green == nil || laterThan(green, s.Green.Run, s.Green.Attempt) {
				s.Green = new(green)
			}
		}
	}
	return c
}

func (pass Success) covers(s stored.Section) bool {
	stepsRan := len(pass.Steps) == 0 || allIn(s.FailedSteps, pass.Steps)
	if len(pass.Tests) == 0 || len(s.Failed) == 0 {
		// With no test to look for, or no results to look in, the step that failed stands for its tests.
		return stepsRan
	}
	return allIn(s.Failed, slices.Concat(pass.Tests, pass.Steps))
}
