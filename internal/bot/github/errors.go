package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	gh "github.com/google/go-github/v62/github"
)

// The kinds of error that callers tell apart, with errors.Is.
var (
	// ErrNotFound means that the thing is absent, expired or deleted, or that the feature is turned off.
	ErrNotFound = errors.New("not found")
	// ErrPermission means that the token lacks a permission, which the message names.
	ErrPermission = errors.New("the token lacks the permission")
	// ErrRateLimited means that the wait for a rate limit is too long to sit out.
	ErrRateLimited = errors.New("GitHub's rate limit is used up")
	// ErrRefused means that asking again would be refused again.
	ErrRefused = errors.New("refused")
	// ErrUnsure means that no clear answer came. A write may have landed: read again before repeating it.
	ErrUnsure = errors.New("no clear answer")
)

// permission is spelt as in a workflow's permissions block.
type permission string

const (
	readActions  permission = "actions: read"
	writeActions permission = "actions: write"
	readChecks   permission = "checks: read"
	readContents permission = "contents: read"
	readIssues   permission = "issues: read"
	writeIssues  permission = "issues: write"
	readPulls    permission = "pull-requests: read"
	writePulls   permission = "pull-requests: write"
	readStatuses permission = "statuses: read"
)

// explain says what could not be done, and gives the error its kind.
func explain(err error, action string, needs permission) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s: %w", action, classify(err, needs))
}

func classify(err error, needs permission) error {
	var (
		primary *gh.RateLimitError
		reply   *gh.ErrorResponse
		network *url.Error
	)
	if errors.As(err, &network) {
		err = network.Err // A download's address is signed, and must not be printed.
	}
	switch {
	case errors.As(err, &primary):
		return rateLimitedUntil(primary.Rate.Reset.Time)
	case errors.As(err, &reply):
		return fromStatus(reply.Response.StatusCode, messageOf(reply), needs)
	}
	for _, known := range []error{ErrNotFound, ErrPermission, ErrRateLimited, ErrRefused, ErrUnsure, context.Canceled} {
		if errors.Is(err, known) {
			return err
		}
	}
	return fmt.Errorf("%w: %w", ErrUnsure, err)
}

func messageOf(reply *gh.ErrorResponse) string {
	parts := []string{reply.Message}
	for _, detail := range reply.Errors {
		parts = append(parts, detail.Field, detail.Code, detail.Message)
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func fromStatus(status int, message string, needs permission) error {
	answer := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, message))
	lacksPermission := message == "" || strings.Contains(message, "not accessible") || strings.Contains(message, "Must have")
	switch {
	case status == http.StatusUnauthorized:
		return fmt.Errorf("%w: the token is missing or not valid; set GITHUB_TOKEN (%s)", ErrRefused, answer)
	case status == http.StatusForbidden && lacksPermission:
		return fmt.Errorf("%w `%s`", ErrPermission, needs)
	case status == http.StatusNotFound, status == http.StatusGone:
		return fmt.Errorf("%w (%s)", ErrNotFound, answer)
	case status >= http.StatusInternalServerError:
		return fmt.Errorf("%w (%s)", ErrUnsure, answer)
	default:
		return fmt.Errorf("%w (%s)", ErrRefused, answer)
	}
}

// Transient reports whether a later invocation may succeed where this one failed.
func Transient(err error) bool {
	return errors.Is(err, ErrUnsure) || errors.Is(err, ErrRateLimited) || errors.Is(err, context.Canceled)
}
