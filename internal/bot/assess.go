package bot

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// maxListedFiles is where GitHub cuts off a pull request's files.
const maxListedFiles = 3000

// assessor judges each failure against its history, and records it there.
type assessor struct {
	*session
	issues *issueStore
}

// failureCause is one cause of a failed job, with all that is needed to assess it.
type failureCause struct {
	job        *examined
	cause      verdict.Cause
	occurrence *tracker.Occurrence
	// past is nil where the history could not be read.
	past *tracker.Past
	// otherJobs counts the attempt's other jobs with the cause.
	otherJobs int
}

// assess gathers the facts about one cause, and puts what later runs need of them in its hit.
func (a assessor) assess(ctx context.Context, t *triageRun, c failureCause) (stored.Finding, error) {
	o, hit := c.occurrence, &c.occurrence.Hit.Sighting
	f := stored.Finding{Cause: o.Cause, Fingerprint: hit.Fingerprint, Confidence: c.cause.Confidence, Tests: o.Hit.Tests}
	f.NoHistory = c.past == nil
	var err error
	if c.past != nil {
		c.past.Describe(&f, *hit)
		err = a.describeDefaultBranch(ctx, t, &f, c)
		if f.Streak == nil {
			f.Streak = tracker.AttemptStreak(c.past.Sightings, *hit, o.Base)
		}
		hit.Streak = f.Streak
		if hit.Lane == stored.DefaultBranch {
			hit.Onset = f.Onset
		}
	}
	if t.origin.pull != nil {
		err = errors.Join(err, a.describePull(ctx, t, &f, c))
		hit.Assessment, hit.Touched = tracker.Assess(f), f.Component != ""
	}
	f.Assessment = tracker.Assess(f)
	return f, err
}

// describePull adds the facts about the pull request: what it changes, how often it has failed, and whether the job passes without it.
func (a assessor) describePull(ctx context.Context, t *triageRun, f *stored.Finding, c failureCause) error {
	changed, sources := a.changedFiles(ctx, t), c.job.sourcesOf(c.cause)
	file, name := tracker.Touches(a.config, changed.paths, c.cause, tracker.ActsAsDefect(*f))
	if source := tracker.ChangedSource(changed.paths, sources); source != "" {
		file, name, f.OwnTest = source, c.cause.Tests[0], true
	}
	f.Touched, f.Component, f.NoFiles = clip(file, longestSentence), clip(name, longestName), changed.unknown
	if file == "" {
		f.Near = clip(tracker.Near(a.config, changed.paths, c.cause, sources), longestSentence)
	}
	if f.Outcome != verdict.Identified {
		f.OtherJobs = c.otherJobs
	}
	var repeatsErr, greenErr error
	if c.past != nil {
		f.Repeats, repeatsErr = a.countRepeats(ctx, t, c.past.Repeats(c.occurrence.Hit.Sighting))
	}
	// A merge queue's run also holds the pull requests ahead of this one, so a pass without it does not single it out.
	if tracker.NeedsGreenRun(*f) && !t.inMergeQueue() {
		greenErr = passFinder(a).describe(ctx, t, f, c)
	}
	return errors.Join(changed.err, repeatsErr, greenErr)
}

func (t *triageRun) inMergeQueue() bool { return t.run.Event == "merge_group" }

// countRepeats counts a pull request's earlier hits, latest first, back to its last green run. Only a rerun's pass is on record.
func (a assessor) countRepeats(ctx context.Context, t *triageRun, earlier []stored.Sighting) (int, error) {
	inOtherRun := slices.ContainsFunc(earlier, func(s stored.Sighting) bool { return s.Run != t.run.ID })
	if !inOtherRun || !strings.HasPrefix(t.run.Event, "pull_request") {
		return len(earlier), nil
	}
	greens, err := a.recentRuns(ctx, t, t.run.WorkflowID, github.RunFilter{Branch: t.run.Branch, Status: github.Success})
	for _, run := range greens {
		tolerated := slices.ContainsFunc(earlier, func(s stored.Sighting) bool { return s.Run == run.ID })
		if run.HeadRepoID == t.run.HeadRepoID && run.ID < t.run.ID && !tolerated {
			earlier = slices.DeleteFunc(earlier, func(s stored.Sighting) bool { return s.Run < run.ID })
		}
	}
	return len(earlier), err
}

// describeDefaultBranch adds how the default branch stands with a cause that has struck it lately.
func (a assessor) describeDefaultBranch(ctx context.Context, t *triageRun, f *stored.Finding, c failureCause) error {
	hit := c.occurrence.Hit.Sighting
	hits := c.past.DefaultHits(hit)
	if !tracker.NeedsDefaultRuns(*f, hit, hits) {
		return nil
	}
	runs, err := a.recentRuns(ctx, t, hits[0].WorkflowID, github.RunFilter{Branch: a.repo.DefaultBranch, Status: "completed"})
	if len(runs) == 0 {
		return err
	}
	var ended []tracker.DefaultRun
	for _, run := range runs {
		isLater := !run.Created.Before(hit.Time) || (hit.Lane == stored.DefaultBranch && run.ID > hit.Run)
		// In a backfill, a run's later attempts have already decided its conclusion.
		green := run.Conclusion == github.Success && run.ID != hit.Run
		passedOrFailed := run.Conclusion == github.Success || run.Conclusion == github.Failure
		// The branch filter also matches a fork's branch of the same name.
		if a.laneOf(run, nil) == stored.DefaultBranch && passedOrFailed && !isLater {
			ended = append(ended, tracker.DefaultRun{ID: run.ID, Commit: run.Commit, Created: run.Created, Green: green})
		}
	}
	if len(runs) == github.PageSize {
		// Beyond the listing, a green run between two hits would go unseen.
		oldest := runs[len(runs)-1].ID
		hits = slices.DeleteFunc(hits, func(s stored.Sighting) bool { return s.Run < oldest })
	}
	tracker.DescribeDefaultBranch(f, *c.occurrence, hits, ended)
	return nil
}

// runListing identifies a page of runs.
type runListing struct {
	workflowID int64
	filter     github.RunFilter
}

// recentRuns lists a workflow's newest runs once for all the causes of a run. The list is empty where GitHub refuses it.
func (s *session) recentRuns(ctx context.Context, t *triageRun, workflowID int64, filter github.RunFilter) ([]github.Run, error) {
	listing := runListing{workflowID, filter}
	if runs, listed := t.listings[listing]; listed {
		return runs, nil
	}
	runs, err := s.api.RecentRuns(ctx, workflowID, filter)
	if err := s.tolerate(unlessAbsent(err)); err != nil {
		return nil, err
	}
	if t.listings == nil {
		t.listings = map[runListing][]github.Run{}
	}
	t.listings[listing] = runs
	return runs, nil
}

// changedFiles is the outcome of listing a pull request's files.
type changedFiles struct {
	paths   []string
	unknown bool
	err     error
}

func (a assessor) changedFiles(ctx context.Context, t *triageRun) changedFiles {
	if t.changed == nil {
		paths, err := a.api.ChangedFiles(ctx, t.origin.pull.Number)
		t.changed = &changedFiles{paths, err != nil || len(paths) >= maxListedFiles, a.tolerate(err)}
	}
	return *t.changed
}
