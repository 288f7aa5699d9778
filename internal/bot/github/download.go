package github

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"time"

	gh "github.com/google/go-github/v62/github"
)

// MaxDownloadBytes bounds what one artifact or log may put on disk.
const MaxDownloadBytes = 4 << 30

// Artifact is a file that a run uploaded. It names neither its job nor its attempt.
type Artifact struct {
	ID      int64
	Name    string
	Bytes   int64
	Expired bool
	Created time.Time
}

// Artifacts lists the artifacts of all attempts of a run.
func (c *Client) Artifacts(ctx context.Context, runID int64) ([]Artifact, error) {
	var artifacts []Artifact
	type artifactPage struct {
		Artifacts []rawArtifact `json:"artifacts"`
	}
	err := eachPage(ctx, c, c.path(query(), "actions/runs/%d/artifacts", runID), func(page artifactPage) bool {
		for _, a := range page.Artifacts {
			artifacts = append(artifacts, Artifact{a.ID, a.Name, a.Bytes, a.Expired, a.Created.UTC()})
		}
		return true
	})
	return artifacts, explain(err, "list the run's artifacts", readActions)
}

// DownloadArtifact saves an artifact to a file.
func (c *Client) DownloadArtifact(ctx context.Context, id int64, file string) error {
	return explain(c.download(ctx, file, func() (*url.URL, *gh.Response, error) {
		return c.api.Actions.DownloadArtifact(ctx, c.owner, c.name, id, maxRedirects)
	}), "download an artifact", readActions)
}

// DownloadLog saves a finished job's log to a file.
func (c *Client) DownloadLog(ctx context.Context, jobID int64, file string) error {
	return explain(c.download(ctx, file, func() (*url.URL, *gh.Response, error) {
		return c.api.Actions.GetWorkflowJobLogs(ctx, c.owner, c.name, jobID, maxRedirects)
	}), "download a job's log", readActions)
}

// download asks for a new signed address on each try, since one lasts only a minute.
func (c *Client) download(ctx context.Context, file string, locate func() (*url.URL, *gh.Response, error)) error {
	for try := 1; ; try++ {
		address, resp, err := locate()
		if err != nil && resp != nil {
			return fromStatus(resp.StatusCode, "", readActions)
		} else if err != nil {
			return err
		}
		if err = c.save(ctx, address, file); err == nil {
			return nil
		}
		// Storage can lag behind the API, so even "not found" is worth one more try.
		if errors.Is(err, ErrRefused) || try == maxTries || (errors.Is(err, ErrNotFound) && try > 1) {
			return err
		}
		if err := c.transport.sleep(ctx, firstPause<<(try-1)); err != nil {
			return err
		}
	}
}

// save fetches through a client that has no token, and gives up when the data stops flowing.
func (c *Client) save(ctx context.Context, address *url.URL, file string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(c.transport.timeout, func() { cancel(os.ErrDeadlineExceeded) })
	defer stall.Stop()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	resp, err := c.storage.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusNotFound || resp.StatusCode == http.StatusGone {
		return fromStatus(resp.StatusCode, "", "")
	} else if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("the storage host answered HTTP %d", resp.StatusCode)
	}
	out, err := os.Create(file)
	if err != nil {
		return err
	}
	written, err := io.Copy(out, io.LimitReader(flowing{resp.Body, stall, c.transport.timeout}, MaxDownloadBytes+1))
	if written > MaxDownloadBytes {
		err = fmt.Errorf("%w: it is larger than %d GiB", ErrRefused, MaxDownloadBytes>>30)
	}
	return errors.Join(err, out.Close())
}

// flowing puts off a timer for as long as reads return.
type flowing struct {
	source   io.Reader
	stall    *time.Timer
	patience time.Duration
}

func (f flowing) Read(p []byte) (int, error) {
	f.stall.Reset(f.patience)
	return f.source.Read(p)
}
