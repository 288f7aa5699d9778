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
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/github"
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
