package bot

import (
	"context"
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// tracking is one run's work on the issues. It gives up reading, or writing, at the first refusal.
type tracking struct {
	assessor
	t                 *triageRun
	canRead, canWrite bool
	// unsure is set once GitHub has failed in a way that a later invocation may not meet.
	unsure bool
}

// track assesses each failure against its history, and records it and any pass. Without the history it still assesses what it can.
func (a assessor) track(ctx context.Context, t *triageRun, failed, passed []*examined) {
	jobs := slices.Concat(failed, passed)
	var all []*tracker.Occurrence
	for _, f := range jobs {
		f.occurrences = a.occurrences(t, f)
		for i := range f.occurrences {
			all = append(all, &f.occurrences[i])
		}
	}
	var causes []string
	for i, o := range all {
		if !slices.Contains(causes, o.Hit.Fingerprint) {
			causes = append(causes, o.Hit.Fingerprint)
		}
		o.Rank, o.Later = slices.Index(causes, o.Hit.Fingerprint), len(all)-1-i
	}
	if len(all) == 0 && !a.mayFollowFailure(ctx, t) {
		return
	}
	w := &tracking{assessor: a, t: t, canRead: !t.offline, canWrite: true, unsure: t.offline}
	if w.canRead {
		w.canRead = w.succeeded(a.issues.load(ctx))
	}
	for _, f := range jobs {
		w.trackJob(ctx, f, failed)
	}
	for _, f := range jobs {
		// A job that was read in part, or is still running, may yet show the failure.
		if !f.partial && (!f.red() || !f.job.Running) {
			pass := f.pass(t, a.now)
			w.write(ctx, func(p tracker.Planner) tracker.Plan { return p.RecordPass(pass) })
		}
	}
}

// mayFollowFailure reports whether a green attempt tested code that has failed before. Most have not, and need no history.
func (a assessor) mayFollowFailure(ctx context.Context, t *triageRun) bool {
	switch {
	case t.Attempt > 1:
		return true
	case t.offline, t.origin == nil, t.origin.lane != stored.DefaultBranch:
		return false
	case a.issues.history != nil:
		return true
	}
	runs, err := a.recentRuns(ctx, t, t.run.WorkflowID, github.RunFilter{Commit: t.run.Commit})
	t.note(err)
	return slices.ContainsFunc(runs, func(run github.Run) bool { return run.ID < t.run.ID && run.Conclusion == github.Failure })
}

func (w *tracking) succeeded(err error) bool {
	w.unsure = w.t.note(w.tolerate(err)) || w.unsure
	return err == nil
}

func (w *tracking) write(ctx context.Context, next func(tracker.Planner) tracker.Plan) {
	if w.canRead && w.canWrite {
		w.canWrite = w.succeeded(w.issues.execute(ctx, next))
	}
}

// readPast returns nil where the history cannot be read.
func (w *tracking) readPast(ctx context.Context, o tracker.Occurrence) *tracker.Past {
	if w.canRead {
		w.canRead = w.succeeded(w.issues.execute(ctx, func(p tracker.Planner) tracker.Plan { return p.ReadPast(o) }))
	}
	if !w.canRead {
		return nil
	}
	return new(w.issues.planner().Past(o))
}

// trackJob assesses and records one job's occurrences. Failed holds all the attempt's failed jobs.
func (w *tracking) trackJob(ctx context.Context, f *examined, failed []*examined) {
	complete := !f.partial
	for i, cause := range f.causes() {
		o := &f.occurrences[i]
		others := slices.DeleteFunc(slices.Clone(failed), func(other *examined) bool { return other == f || !other.has(cause.Fingerprint) })
		finding, err := w.assess(ctx, w.t, failureCause{f, cause, o, w.readPast(ctx, *o), len(others)})
		f.findings = append(f.findings, finding)
		complete = !w.t.note(err) && complete
	}
	if complete && w.canRead && len(f.occurrences) > 0 {
		w.file(ctx, f)
	}
	if w.canRead {
		for i := range f.findings {
			past := w.issues.planner().Past(f.occurrences[i])
			f.findings[i].Issue, f.findings[i].KnownIssue = past.Issue, past.KnownIssue
		}
	}
	f.partial = !complete || w.unsure
}

// file records a job's hits, in place of any that a step of the job recorded.
func (w *tracking) file(ctx context.Context, f *examined) {
	if !f.job.Running {
		lacksEvidence := len(f.missing) > 0 && f.verdict.Outcome != verdict.Identified
		if lacksEvidence && w.issues.history.StepRecorded(f.occurrences[0].Hit.Sighting) {
			// The step read files that were never uploaded, and so knew more.
			return
		}
		w.write(ctx, func(p tracker.Planner) tracker.Plan { return p.Withdraw(f.occurrences) })
	}
	w.write(ctx, func(p tracker.Planner) tracker.Plan { return p.File(f.occurrences) })
}
