package github

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"time"
)

const (
	maxTries   = 4
	firstPause = 500 * time.Millisecond
	// secondaryPause is GitHub's advice for a secondary limit that names no time.
	secondaryPause = time.Minute
	// tooQuicklyPause doubles with each try, so that the waits together outlast a limit by the minute.
	tooQuicklyPause = 10 * time.Second
	// longestPause is the most that a job sits out. A longer wait is reported as ErrRateLimited.
	longestPause  = 3 * time.Minute
	maxReplyBytes = 64 << 20
)

var (
	writtenTooQuickly = regexp.MustCompile(`submitted too quickly|"code":\s*"abuse"`)
	secondaryLimit    = regexp.MustCompile(`(?i)rate limit|abuse detection`)
)

// transport sits below go-github, so that every call gets the same deadline, retries and check of the host.
// It repeats a read after any fault, and a write only after a rate limit, which says that nothing was done.
// It never repeats an edit: that replaces a whole text, which others may have changed during the wait.
type transport struct {
	next    http.RoundTripper
	api     *url.URL
	timeout time.Duration
	sleep   func(context.Context, time.Duration) error
	budget  *budget
}

// RoundTrip sends the request, which must be for the API's own host: the token is added below.
func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme != t.api.Scheme || req.URL.Host != t.api.Host {
		return nil, fmt.Errorf("%w: the API pointed to another host, %s", ErrRefused, req.URL.Host)
	}
	for try := 1; ; try++ {
		if err := t.waitForTurn(req); err != nil {
			return nil, err
		}
		resp, body, err := t.once(req)
		pause, limited := rateLimitPause(resp, body, try)
		failed := err != nil || resp.StatusCode >= http.StatusInternalServerError
		switch {
		case limited && (try == maxTries || pause > longestPause):
			return nil, rateLimitedUntil(time.Now().Add(pause))
		case limited:
		case failed && req.Method == http.MethodGet && try < maxTries:
			pause = firstPause << (try - 1)
		default:
			return resp, err
		}
		if err := t.sleep(req.Context(), pause); err != nil {
			return nil, err
		}
		if req.Method == http.MethodPatch {
			return nil, fmt.Errorf("%w: a rate limit held up the edit", ErrUnsure)
		}
	}
}

func (t *transport) waitForTurn(req *http.Request) error {
	wait, err := t.budget.admit(req.Method)
	if err == nil && wait > 0 {
		err = t.sleep(req.Context(), wait)
	}
	if req.Method != http.MethodGet {
		t.budget.lastWrite = time.Now()
	}
	return err
}

// once reads the whole reply within the deadline, so that a connection cut midway is a fault like any other.
func (t *transport) once(req *http.Request) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeout(req.Context(), t.timeout)
	defer cancel()
	attempt := req.Clone(ctx)
	if req.GetBody != nil {
		var err error
		if attempt.Body, err = req.GetBody(); err != nil {
			return nil, nil, err
		}
	}
	resp, err := t.next.RoundTrip(attempt)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes))
	if err != nil {
		return nil, nil, err
	}
	t.budget.observe(resp.Header)
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, body, nil
}

// rateLimitPause returns how long a reply asks the client to wait. Any other 403 or 422 is final.
func rateLimitPause(resp *http.Response, body []byte, try int) (pause time.Duration, limited bool) {
	if resp == nil {
		return 0, false
	}
	tooQuickly := resp.StatusCode == http.StatusUnprocessableEntity && writtenTooQuickly.Match(body)
	if !tooQuickly && resp.StatusCode != http.StatusForbidden && resp.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	reset, err := strconv.ParseInt(resp.Header.Get("X-RateLimit-Reset"), 10, 64)
	if err == nil && resp.Header.Get("X-RateLimit-Remaining") == "0" {
		return max(time.Until(time.Unix(reset, 0)), 0) + time.Second, true
	}
	if writtenTooQuickly.Match(body) {
		return tooQuicklyPause << (try - 1), true
	}
	if resp.StatusCode == http.StatusTooManyRequests || secondaryLimit.Match(body) {
		return time.Duration(try) * secondaryPause, true
	}
	return 0, false
}

func rateLimitedUntil(reset time.Time) error {
	return fmt.Errorf("%w until %s", ErrRateLimited, reset.UTC().Format("15:04 UTC"))
}
