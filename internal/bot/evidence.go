package bot

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/config"
)

// evidence is the files of one job, and what could not be had.
type evidence struct {
	paths []string
	// artifacts names those that were downloaded, largest first.
	artifacts []string
	// missing holds sentences, which are the same for every job that lacks the same thing.
	missing []string
	// err is a fault that a later invocation may not meet.
	err error
}

// collector downloads the evidence of jobs.
type collector struct{ *session }

// listArtifacts reads the run's artifacts, once.
func (c collector) listArtifacts(ctx context.Context, t *triageRun) ([]github.Artifact, error) {
	if t.artifacts == nil {
		artifacts, err := c.api.Artifacts(ctx, t.run.ID)
		if err := c.tolerate(err); err != nil {
			return nil, err
		}
		t.artifacts = append([]github.Artifact{}, artifacts...)
	}
	return t.artifacts, nil
}

func (t *triageRun) wants(c config.Config) config.Patterns {
	if len(t.Artifacts) > 0 {
		return t.Artifacts
	}
	return c.Artifacts
}

// gather fetches a job's evidence into a folder. Annotations are those that have been read already, if any.
func (c collector) gather(ctx context.Context, t *triageRun, job github.Job, dir string, annotations []string) evidence {
	e := evidence{paths: slices.Clone(t.Paths)}
	var wanted []github.Artifact
	if len(t.Paths) == 0 || len(t.Artifacts) > 0 {
		wanted = c.wantedArtifacts(ctx, t, job, &e)
	}
	if t.backfill != nil && !worthBackfilling(job, t.jobs, wanted) {
		return e
	}
	// The log comes first, since it names the job's artifacts.
	var log evidence
	if !job.Running {
		c.gatherLog(ctx, job, dir, annotations, &log)
		t.uploads.readLog(job, filepath.Join(dir, jobLogName))
	}
	c.gatherArtifacts(ctx, t, job, t.jobs, wanted, dir, &e)
	if len(e.paths) == 0 {
		e.paths = slices.Clone(t.FallbackPaths)
	}
	if len(e.paths) == 0 && len(e.missing) == 0 {
		e.missing = append(e.missing, whyNoArtifact(t, job))
	}
	e.paths, e.missing, e.err = append(e.paths, log.paths...), append(e.missing, log.missing...), errors.Join(e.err, log.err)
	return e
}

// whyNoArtifact tells a job that uploaded nothing from one whose artifact was passed over for its name.
func whyNoArtifact(t *triageRun, job github.Job) string {
	for _, a := range t.artifacts {
		if slices.Contains(t.uploads.named[job.ID], a.ID) {
			return "The job's artifact " + ticked(a.Name) + " was not read, for its name. If it holds evidence, list it under `artifacts`."
		}
	}
	return "The job left no artifact with evidence: it is missing, or was never uploaded."
}

// worthBackfilling is false for a job whose artifacts have expired, and for a first attempt that passed and left none.
// A rerun that passed is the proof of a flake.
func worthBackfilling(job github.Job, jobs []github.Job, artifacts []github.Artifact) bool {
	artifacts = slices.DeleteFunc(slices.Clone(artifacts), func(a github.Artifact) bool { return !hasJob(runningAt(a.Created, jobs), job) })
	switch {
	case slices.ContainsFunc(artifacts, func(a github.Artifact) bool { return !a.Expired }):
		return true
	case job.Conclusion == github.Success:
		return job.Attempt > 1
	default:
		return len(artifacts) == 0
	}
}

// wantedArtifacts returns those of the run whose names suggest evidence.
func (c collector) wantedArtifacts(ctx context.Context, t *triageRun, job github.Job, e *evidence) []github.Artifact {
	all, err := c.listArtifacts(ctx, t)
	if err != nil {
		e.err, e.missing = err, append(e.missing, "The run's artifacts could not be listed.")
		return nil
	}
	var names []string
	var wanted []github.Artifact
	for _, a := range all {
		if names = append(names, a.Name); t.wants(c.config).Match(a.Name) {
			wanted = append(wanted, a)
		}
	}
	if len(wanted) == 0 && len(all) > 0 && job.Conclusion != github.Success && t.backfill == nil {
		c.Log(noneMatched("artifacts", names))
	}
	return wanted
}

// gatherArtifacts downloads those of a run's artifacts that are surely the job's. Jobs holds all those of that run.
func (c collector) gatherArtifacts(
	ctx context.Context, t *triageRun, job github.Job, jobs []github.Job, all []github.Artifact, dir string, e *evidence,
) {
	mine, unsure, err := t.uploads.artifactsOf(ctx, job, jobs, all)
	e.err = errors.Join(e.err, err)
	if len(unsure) > 0 {
		e.missing = append(e.missing, "The artifact "+ticked(unsure[0].Name)+" may be this job's or another's, and no log says which, "+
			"so it was not read. Put the matrix's values in each artifact's name.")
	}
	c.download(ctx, mine, dir, e)
}

// noteCorrupt brings to the first screen a gap that concerns a whole artifact.
func (e *evidence) noteCorrupt(gaps []string) {
	for _, path := range e.paths[:min(len(e.artifacts), len(e.paths))] {
		if slices.ContainsFunc(gaps, func(gap string) bool { return strings.Contains(gap, filepath.Base(path)) }) {
			e.missing = append(e.missing, corrupt(path))
		}
	}
}

func corrupt(path string) string {
	return ticked(filepath.Base(path)) + " is corrupt or in an unknown format, and could not be read in full."
}

// ticked marks a name as one, in a sentence that is escaped later.
func ticked(name string) string {
	return "`" + strings.ReplaceAll(clip(name, longestName), "`", "'") + "`"
}

// ranToAnEnd reports whether a job passed, failed or timed out. GitHub calls a timeout "cancelled", as it does a job that
// a newer push stopped: only the annotations, which are returned if they were read, tell them apart.
func (c collector) ranToAnEnd(ctx context.Context, job github.Job) (annotations []string, ended bool, err error) {
	if job.Conclusion != github.Cancelled {
		return nil, slices.Contains([]string{github.Success, github.Failure, github.TimedOut}, job.Conclusion), nil
	}
	if job.Running {
		return nil, false, nil
	}
	annotations, err = c.api.Annotations(ctx, job)
	return annotations, slices.ContainsFunc(annotations, timedOut.MatchString), c.tolerate(unlessAbsent(err))
}
