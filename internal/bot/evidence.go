package bot

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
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
	longestFileName    = 100
	sniffedBytes       = 512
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
		e.missing = append(e.missing, "The job left no artifact with evidence: it is missing, or was never uploaded.")
	}
	e.paths, e.missing, e.err = append(e.paths, log.paths...), append(e.missing, log.missing...), errors.Join(e.err, log.err)
	return e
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
func (c collector) gatherArtifacts(ctx context.Context, t *triageRun, job github.Job, jobs []github.Job, all []github.Artifact, dir string, e *evidence) {
	mine, unsure, err := t.uploads.artifactsOf(ctx, job, jobs, all)
	e.err = errors.Join(e.err, err)
	if len(unsure) > 0 {
		e.missing = append(e.missing, "The artifact "+ticked(unsure[0].Name)+" may be this job's or another's, and no log says which, so it was not read. "+
			"Put the matrix's values in each artifact's name.")
	}
	c.download(ctx, mine, dir, e)
}

func (c collector) download(ctx context.Context, artifacts []github.Artifact, dir string, e *evidence) {
	for i, a := range artifacts {
		name := "The artifact " + ticked(a.Name)
		var file string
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
			file, err = c.save(ctx, a, dir)
		}
		switch {
		case err == nil:
			e.paths, e.artifacts = append(e.paths, file), append(e.artifacts, a.Name)
		case errors.Is(err, github.ErrNotFound):
			e.missing = append(e.missing, name+" has expired.")
		default:
			e.err, e.missing = errors.Join(e.err, c.tolerate(err)), append(e.missing, name+" could not be downloaded.")
		}
	}
}

// save downloads an artifact into a folder of its own. One that was uploaded unzipped is served as it is, and named for its file.
func (c collector) save(ctx context.Context, a github.Artifact, dir string) (string, error) {
	dir, err := os.MkdirTemp(dir, "artifact-")
	if err != nil {
		return "", err
	}
	name := unsafeInFileName.ReplaceAllString(redact.Text(a.Name), "_")
	name = name[max(len(name)-longestFileName, 0):]
	zipped := filepath.Join(dir, strings.TrimSuffix(name, ".zip")+".zip")
	if err := c.api.DownloadArtifact(ctx, a.ID, zipped); err != nil {
		return "", err
	}
	unzipped, err := isUnzipped(zipped, name)
	if err != nil || !unzipped {
		return zipped, err
	}
	plain := filepath.Join(dir, cmp.Or(strings.Trim(name, "."), "artifact"))
	return plain, os.Rename(zipped, plain)
}

// isUnzipped is false for a zip, and for what may be a broken one: content of no known type, under a name with no extension.
func isUnzipped(file, name string) (bool, error) {
	f, err := os.Open(file)
	if err != nil {
		return false, err
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(f, sniffedBytes))
	unknown := len(head) == 0 || http.DetectContentType(head) == "application/octet-stream"
	return !bytes.HasPrefix(head, []byte("PK")) && (!unknown || filepath.Ext(name) != ""), err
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
