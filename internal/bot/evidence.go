package bot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/internal/redact"
)

const (
	// maxArtifactsPerJob keeps a job that uploads hundreds from using up the rate limit.
	maxArtifactsPerJob = 10
	jobLogName         = "job.log"
)

var unsafeInFileName = regexp.MustCompile(`[^A-Za-z0-9._-]+`)

// evidence is the files of one job, and what could not be had.
type evidence struct {
	paths []string
	// artifacts names those that were downloaded, largest first.
	artifacts []string
	// missing holds sentences, which are the same for every job that lacks the same thing.
	missing []string
	expired bool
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
	if len(t.Paths) == 0 || len(t.Artifacts) > 0 {
		c.gatherArtifacts(ctx, t, job, dir, &e)
	}
	if len(e.paths) == 0 {
		e.paths = slices.Clone(t.FallbackPaths)
	}
	if len(e.paths) == 0 && len(e.missing) == 0 {
		e.missing = append(e.missing, "The job left no artifact with evidence: it is missing, or was never uploaded.")
	}
	if !job.Running && !t.skipsLog(job, e) {
		c.gatherLog(ctx, job, dir, annotations, &e)
	}
	return e
}

// skipsLog spares a backfill the log of a job that it will pass over.
func (t *triageRun) skipsLog(job github.Job, e evidence) bool {
	return t.backfill != nil && len(e.paths) == 0 && (e.expired || job.Conclusion == github.Success)
}

func (c collector) gatherArtifacts(ctx context.Context, t *triageRun, job github.Job, dir string, e *evidence) {
	all, err := c.listArtifacts(ctx, t)
	if err != nil {
		e.err, e.missing = err, append(e.missing, "The run's artifacts could not be listed.")
		return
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
	c.download(ctx, c.filter.artifactsOf(job, t.jobs, wanted), dir, e)
}

func (c collector) download(ctx context.Context, artifacts []github.Artifact, dir string, e *evidence) {
	for i, a := range artifacts {
		name := "The artifact " + ticked(a.Name)
		file := filepath.Join(dir, fmt.Sprintf("%.100s.zip", unsafeInFileName.ReplaceAllString(redact.Text(a.Name), "_")))
		if slices.Contains(e.paths, file) {
			file = fmt.Sprint(file, ".", i)
		}
		var err error
		switch {
		case i == maxArtifactsPerJob:
			e.missing = append(e.missing, fmt.Sprintf("Only the job's %d largest artifacts were read.", maxArtifactsPerJob))
			return
		case a.Bytes > github.MaxDownloadBytes:
			e.missing = append(e.missing, fmt.Sprintf("%s was not read: it is larger than %d GiB.", name, github.MaxDownloadBytes>>30))
			continue
		case a.Expired:
			err = github.ErrNotFound
		default:
			err = c.api.DownloadArtifact(ctx, a.ID, file)
		}
		switch {
		case err == nil:
			e.paths, e.artifacts = append(e.paths, file), append(e.artifacts, a.Name)
		case errors.Is(err, github.ErrNotFound):
			e.expired, e.missing = true, append(e.missing, name+" has expired.")
		default:
			e.err, e.missing = errors.Join(e.err, c.tolerate(err)), append(e.missing, name+" could not be downloaded.")
		}
	}
}

// gatherLog ends the log with the runner's annotations: a job that timed out or lost its runner says why nowhere else.
func (c collector) gatherLog(ctx context.Context, job github.Job, dir string, annotations []string, e *evidence) {
	file := filepath.Join(dir, jobLogName)
	err := c.api.DownloadLog(ctx, job.ID, file)
	if err != nil {
		e.err, e.missing = errors.Join(e.err, c.tolerate(unlessAbsent(err))), append(e.missing, "The job's log is not available.")
		_ = os.Remove(file) // It is half a download, if it is there at all.
	}
	if annotations == nil && job.Conclusion != github.Success && (err != nil || len(stepsWith(job, github.Failure)) == 0) {
		annotations, err = c.api.Annotations(ctx, job)
		e.err = errors.Join(e.err, c.tolerate(unlessAbsent(err)))
	}
	if len(annotations) > 0 {
		e.err = errors.Join(e.err, appendErrors(file, job, annotations))
	}
	if _, err := os.Stat(file); err == nil {
		e.paths = append(e.paths, file)
	}
}

// appendErrors adds to a log, in the runner's own form, the messages that it does not hold.
func appendErrors(file string, job github.Job, messages []string) error {
	log, err := os.OpenFile(file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	for _, message := range messages {
		if !strings.HasPrefix(message, "Process completed with exit code") {
			_, err = fmt.Fprintf(log, "\n%s ##[error]%s\n", job.Completed.Format("2006-01-02T15:04:05.0000000Z"), message)
		}
	}
	return errors.Join(err, log.Close())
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
