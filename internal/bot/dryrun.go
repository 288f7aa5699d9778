package bot

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/markup"
)

// writer is every way in which the bot changes a repository.
type writer interface {
	CreateIssue(ctx context.Context, title, body string, labels []string) (github.Issue, error)
	EditIssue(ctx context.Context, number int, edit github.IssueEdit) (github.Issue, error)
	CreateLabel(ctx context.Context, name, color, description string) error
	AddLabel(ctx context.Context, number int, name string) error
	RemoveLabel(ctx context.Context, number int, name string) error
	CreateComment(ctx context.Context, t github.Thread, body string) (github.Comment, error)
	EditComment(ctx context.Context, t github.Thread, id int64, body string) error
	DeleteComment(ctx context.Context, t github.Thread, id int64) error
	RerunFailedJobs(ctx context.Context, runID int64) error
}

// dryRunNumbers is above the number of any real issue, so that one of a dry run is never taken for one.
const dryRunNumbers = 9_000_000

var hiddenLine = regexp.MustCompile(`(?m)^<!-- flaketriage:.*-->\n?`)

// dryRunWriter is the writer of a dry run. It prints each write as people would see it.
type dryRunWriter struct {
	out              io.Writer
	issues, comments int
}

func (r *dryRunWriter) say(action, body string) error {
	_, err := fmt.Fprintln(r.out, markup.Log(strings.TrimSpace("==> Would "+action+"\n"+hiddenLine.ReplaceAllString(body, "")))+"\n")
	return err
}

func (r *dryRunWriter) CreateIssue(_ context.Context, title, body string, labels []string) (github.Issue, error) {
	r.issues++
	issue := github.Issue{Number: dryRunNumbers + r.issues, Title: title, Body: body, Labels: labels, Open: true}
	action := fmt.Sprintf("open an issue, here called %d, labelled %s: %s", issue.Number, strings.Join(labels, ", "), title)
	return issue, r.say(action, body)
}

func (r *dryRunWriter) EditIssue(_ context.Context, number int, edit github.IssueEdit) (github.Issue, error) {
	verb := map[string]string{"": "edit", "open": "reopen", "closed": "close"}[edit.State]
	return github.Issue{}, r.say(fmt.Sprint(verb, " issue ", number), strings.TrimSpace(edit.Title+"\n"+edit.Body))
}

func (r *dryRunWriter) CreateLabel(_ context.Context, name, _, _ string) error {
	return r.say("create the label "+name+", if it is missing", "")
}

func (r *dryRunWriter) AddLabel(_ context.Context, number int, name string) error {
	return r.say(fmt.Sprintf("label issue %d %s", number, name), "")
}

func (r *dryRunWriter) RemoveLabel(_ context.Context, number int, name string) error {
	return r.say(fmt.Sprintf("take the label %s off issue %d", name, number), "")
}

func (r *dryRunWriter) CreateComment(_ context.Context, t github.Thread, body string) (github.Comment, error) {
	r.comments++
	return github.Comment{ID: -int64(r.comments), Body: body}, r.say("comment on "+t.String(), body)
}

func (r *dryRunWriter) EditComment(_ context.Context, t github.Thread, _ int64, body string) error {
	return r.say("edit its comment on "+t.String(), body)
}

func (r *dryRunWriter) DeleteComment(_ context.Context, t github.Thread, _ int64) error {
	return r.say("delete one of its comments on "+t.String(), "")
}

func (r *dryRunWriter) RerunFailedJobs(_ context.Context, runID int64) error {
	return r.say(fmt.Sprint("rerun the failed jobs of run ", runID), "")
}
