package tracker

import (
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

// replaceProvisional rewrites the comment that a step left for the same cause, now that its job has finished.
func (p Planner) replaceProvisional(o Occurrence, issue *Issue) Plan {
	outdated := func(s stored.Sighting) bool { return s.Provisional && s.Key() == o.Hit.Key() }
	if o.Hit.Provisional || issue.Locked || !slices.ContainsFunc(issue.Ledger().Recent, outdated) {
		return nil
	}
	skipped, comments := issue.Thread()
	for _, c := range comments {
		if at := slices.IndexFunc(c.Entry.Hits, func(h stored.Hit) bool { return outdated(h.Sighting) }); at >= 0 {
			hits := slices.Clone(c.Entry.Hits)
			o.Hit.Returned, o.Hit.BeforeFix = hits[at].Returned, hits[at].BeforeFix
			hits[at] = o.Hit
			return Plan{Post{Issue: issue, Entry: stored.Entry{Hits: hits}, Replaces: c.ID, Proof: o.Proof}}
		}
	}
	if skipped == 0 {
		return nil
	}
	return Plan{Read{issue, max(min(skipped, issue.State.Read.Count)-overlap, 0)}}
}

// StepRecorded reports whether a step has recorded anything for a job.
func (h *History) StepRecorded(job stored.Sighting) bool {
	return len(h.Sightings(func(s stored.Sighting) bool { return s.Provisional && sameJob(s, job) })) > 0
}

// Withdraw plans the removal of what a step recorded for a job, where the finished job's hits say otherwise.
func (p Planner) Withdraw(final []Occurrence) Plan {
	wrong := func(s stored.Sighting) bool {
		return s.Provisional && sameJob(s, final[0].Hit.Sighting) &&
			!slices.ContainsFunc(final, func(o Occurrence) bool { return o.Hit.Job == s.Job && o.sameCause(s) })
	}
	return firstOf(p.History.Issues, func(issue *Issue) Plan {
		if issue.Locked || !slices.ContainsFunc(slices.Concat(issue.State.Ledger.Recent, issue.Ledger().Recent), wrong) {
			return nil
		}
		return first(issue.readAll, func() Plan {
			_, comments := issue.Thread()
			return firstOf(comments, func(c Comment) Plan {
				kept := slices.DeleteFunc(slices.Clone(c.Entry.Hits), func(h stored.Hit) bool { return wrong(h.Sighting) })
				switch len(kept) {
				case len(c.Entry.Hits):
					return nil
				case 0:
					return Plan{Delete{issue, c.ID}}
				default:
					return Plan{Post{Issue: issue, Entry: stored.Entry{Hits: kept}, Replaces: c.ID}}
				}
			})
		}, func() Plan { return p.syncBlock(issue) })
	})
}
