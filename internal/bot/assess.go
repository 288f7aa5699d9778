package bot

import (
	"context"
	"errors"
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// assessor judges each failure against its history, and records it there.
type assessor struct {
	*session
	issues *issueStore
}

// track assesses each failure against its history and records it. Without the history it still assesses what it can.
func (a assessor) track(ctx context.Context, t *triageRun, failed, passed []*examined) {
	if len(failed) == 0 && t.Attempt == 1 {
		return
	}
	// attempt runs a piece of work on the issues, and gives up on them for this run at the first refusal.
	canRead, canWrite := !t.offline, true
	attempt := func(allowed *bool, err error) (transient bool) {
		*allowed = *allowed && err == nil
		return t.note(a.tolerate(err))
	}
	unsure := t.offline || attempt(&canRead, a.issues.load(ctx))
	later := 0
	for _, f := range failed {
		f.occurrences = a.occurrences(t, f)
		later += len(f.occurrences)
	}
	for _, f := range failed {
		complete := !f.partial
		for i := range f.occurrences {
			later--
			o := &f.occurrences[i]
			o.Later = later
			var past *tracker.Past
			if canRead {
				unsure = attempt(&canRead, a.issues.execute(ctx, func(p tracker.Planner) tracker.Plan { return p.Study(*o) })) || unsure
			}
			if canRead {
				past = new(a.issues.planner().Past(*o))
			}
			if o.Hit.Fingerprint != stored.Unexplained {
				finding, err := a.assess(ctx, t, f.job, f.causes()[i], o, past)
				f.findings, complete = append(f.findings, finding), !t.note(err) && complete
			}
		}
		if canRead && canWrite && complete {
			unsure = attempt(&canWrite, a.file(ctx, f)) || unsure
		}
		for i := range f.findings {
			if canRead {
				past := a.issues.planner().Past(f.occurrences[i])
				f.findings[i].Issue, f.findings[i].KnownIssue = past.Issue, past.KnownIssue
			}
		}
		f.partial = !complete || unsure
	}
	for _, f := range passed {
		if canRead && canWrite {
			attempt(&canWrite, a.issues.execute(ctx, func(p tracker.Planner) tracker.Plan { return p.RecordPass(t.sighting(f.job, a.now)) }))
		}
	}
}

// file records a job's hits, in place of any that a step of the job recorded.
func (a assessor) file(ctx context.Context, f *examined) error {
	finished := !f.job.Running
	if finished && len(f.missing) > 0 && f.verdict.Outcome != verdict.Identified && a.issues.history.StepRecorded(f.occurrences[0].Hit.Sighting) {
		// The step read files that were never uploaded, and so knew more.
		return nil
	}
	if finished {
		if err := a.issues.execute(ctx, func(p tracker.Planner) tracker.Plan { return p.Withdraw(f.occurrences) }); err != nil {
			return err
		}
	}
	for _, o := range f.occurrences {
		if err := a.issues.execute(ctx, func(p tracker.Planner) tracker.Plan { return p.File(o) }); err != nil {
			return err
		}
	}
	return nil
}

// assess gathers the facts about one cause, and puts what later runs need of them in its hit. Past is nil if it is unknown.
func (a assessor) assess(ctx context.Context, t *triageRun, job github.Job, cause verdict.Cause, o *tracker.Occurrence, past *tracker.Past) (stored.Finding, error) {
	hit := &o.Hit.Sighting
	f := stored.Finding{Cause: o.Cause, Fingerprint: hit.Fingerprint, Confidence: cause.Confidence, Tests: o.Hit.Tests, NoHistory: past == nil}
	var streakErr, filesErr, greenErr error
	if past != nil {
		f.DefaultRuns, f.OtherPulls = past.Elsewhere(*hit)
		f.Fix, f.HasFix = past.Fix, past.HasFix
		if f.Streak, streakErr = a.defaultStreak(ctx, *hit, past.Nearby(*hit)); f.Streak == nil {
			f.Streak = tracker.AttemptStreak(past.Sightings, *hit, o.Base)
		}
		hit.Streak = f.Streak
	}
	if t.origin.pull != nil {
		changed := a.changedFiles(ctx, t)
		file, name := tracker.Touches(a.config, changed.paths, cause, tracker.ActsAsDefect(f))
		f.Touched, f.Component, f.NoFiles, filesErr = clip(file, longestSentence), clip(name, longestName), changed.unknown, changed.err
		if tracker.ActsAsDefect(f) && tracker.Assess(f) == stored.Unclear && f.DefaultRuns+f.OtherPulls == 0 && !f.NoHistory {
			var green github.Run
			green, greenErr = greenFinder{a.session, a.issues}.latestGreen(ctx, t, job, func(run github.Run, _ github.Job, _ []github.Job) (bool, error) {
				return hit.Time.Sub(run.Updated) <= tracker.Lately, nil
			})
			f.GreenRun = green.ID
		}
		hit.Assessment = tracker.Assess(f)
	}
	f.Assessment = tracker.Assess(f)
	return f, errors.Join(streakErr, filesErr, greenErr)
}

// changedFiles is the outcome of listing a pull request's files.
type changedFiles struct {
	paths   []string
	unknown bool
	err     error
}

// maxListedFiles is where GitHub cuts off a pull request's files.
const maxListedFiles = 3000

func (a assessor) changedFiles(ctx context.Context, t *triageRun) changedFiles {
	if t.changed == nil {
		paths, err := a.api.ChangedFiles(ctx, t.origin.pull.Number)
		t.changed = &changedFiles{paths, err != nil || len(paths) >= maxListedFiles, a.tolerate(err)}
	}
	return *t.changed
}

// defaultStreak returns the streak that the default branch is in with a cause, if its hits there could make one.
func (a assessor) defaultStreak(ctx context.Context, hit stored.Sighting, nearby []stored.Sighting) (*stored.Streak, error) {
	hits := slices.DeleteFunc(append([]stored.Sighting{hit}, nearby...), func(s stored.Sighting) bool {
		return s.Lane != stored.DefaultBranch || s.Time.After(hit.Time)
	})
	if len(hits) > 0 {
		workflow := hits[0].WorkflowID
		hits = slices.DeleteFunc(hits, func(s stored.Sighting) bool { return s.WorkflowID != workflow })
	}
	if len(hits) < tracker.StreakLength {
		return nil, nil
	}
	runs, err := a.api.RecentRuns(ctx, hits[0].WorkflowID, github.RunFilter{Branch: a.repo.DefaultBranch, Status: "completed"})
	if err != nil || len(runs) == 0 {
		return nil, a.tolerate(unlessAbsent(err))
	}
	var ended []tracker.DefaultRun
	for _, run := range runs {
		// The branch filter also matches a fork's branch of the same name.
		if a.laneOf(run, nil) == stored.DefaultBranch && run.Created.Before(hit.Time) && (hit.Lane != stored.DefaultBranch || run.ID <= hit.Run) &&
			(run.Conclusion == github.Success || run.Conclusion == github.Failure) {
			ended = append(ended, tracker.DefaultRun{ID: run.ID, Commit: run.Commit, Green: run.Conclusion == github.Success})
		}
	}
	// Beyond the listing, a green run between two hits would go unseen.
	oldest := runs[len(runs)-1].ID
	return tracker.RunStreak(slices.DeleteFunc(hits, func(s stored.Sighting) bool { return len(runs) == github.PageSize && s.Run < oldest }), ended), nil
}
