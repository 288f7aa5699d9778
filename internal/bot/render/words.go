// Package render writes what people read on GitHub: the pull request's comment, the issues and the digest.
// Any name or quotation may be an attacker's, and reaches Markdown only through text, code and link.
package render

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/redact"
)

// The most characters that are shown of a sentence, of a name and of an issue's title.
const (
	longestText  = 500
	longestName  = 120
	longestTitle = 200
	shortSHA     = 7
	// mostNames is how many of a list are named before the rest are counted.
	mostNames = 3
)

// Site is the repository that the text is for.
type Site struct {
	// URL is the repository's web address.
	URL           string
	DefaultBranch string
	Config        config.Config
}

// text returns untrusted text as a part of a sentence.
func text(s string) string { return markup.Prose(markup.Truncate(redact.Text(s), longestText)) }

// cutTitle shortens a title, and closes any code span that the cut falls in.
func cutTitle(title string, limit int) string {
	cut := markup.Truncate(title, limit)
	return cut + when(cut != title && strings.Count(cut, "`")%2 == 1, "`")
}

// code returns an untrusted name as code.
func code(s string) string { return markup.Code(markup.Truncate(redact.Text(s), longestName)) }

// link takes Markdown of this package's own making, and a path within the repository.
func (s Site) link(markdown, path string) string { return markup.Link(markdown, s.URL+path) }

// IssueURL returns an issue's web address.
func (s Site) IssueURL(number int) string { return fmt.Sprint(s.URL, "/issues/", number) }

func runPath(run int64) string { return fmt.Sprint("/actions/runs/", run) }

func jobPath(run, job int64) string {
	if job <= 0 {
		return runPath(run)
	}
	return fmt.Sprint(runPath(run), "/job/", job)
}

func (s Site) run(id int64) string { return s.link(fmt.Sprint("run ", id), runPath(id)) }

func short(sha string) string { return sha[:min(len(sha), shortSHA)] }

func (s Site) commit(sha string) string {
	return s.link(code(short(sha)), "/commit/"+url.PathEscape(sha))
}

// suspects names the commits in which a streak began.
func (s Site) suspects(streak stored.Streak) string {
	if streak.Good == "" || streak.Good == streak.Bad {
		return s.commit(streak.Bad)
	}
	return s.link(code(short(streak.Good)+"..."+short(streak.Bad)), "/compare/"+url.PathEscape(streak.Good)+"..."+url.PathEscape(streak.Bad))
}

func (s Site) fix(fix stored.Fix) string {
	if fix.Commit == "" {
		return "on " + date(fix.Time)
	}
	return "in " + s.commit(fix.Commit)
}

// inARow says how long a streak is.
func (s Site) inARow(streak stored.Streak) string {
	switch {
	case streak.Attempts > 0:
		return fmt.Sprintf("%d attempts of this commit in a row", streak.Attempts)
	case streak.Runs == 1:
		return "every attempt of the latest run of " + code(s.DefaultBranch)
	default:
		return fmt.Sprintf("%d runs of %s in a row", streak.Runs, code(s.DefaultBranch))
	}
}

func ref(number int) string { return fmt.Sprint("#", number) }

func date(t time.Time) string { return t.UTC().Format("2 January 2006") }

func moment(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }

// times returns "once", "twice" or "3 times".
func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	default:
		return fmt.Sprint(n, " times")
	}
}

// and joins a list as a sentence does.
func and(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// names lists the first few of some untrusted names.
func names(all []string) string {
	shown := each(all[:min(len(all), mostNames)], code)
	if more := len(all) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprint(more, " more"))
	}
	return and(shown)
}

func each[Item any](items []Item, write func(Item) string) []string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return written
}

// joined leaves out what is empty.
func joined(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

func sentences(parts ...string) string { return joined(" ", parts...) }

func bullets(items ...string) string {
	return when(joined("", items...) != "", "- "+joined("\n- ", items...))
}

func when(condition bool, markdown string) string {
	if !condition {
		return ""
	}
	return markdown
}

// sentence ends untrusted text with a full stop.
func sentence(s string) string {
	s = text(s)
	return s + when(s != "" && !strings.ContainsAny(s[len(s)-1:], ".!?"), ".")
}

// section is empty if its blocks are.
func section(heading string, blocks ...string) string {
	body := joined("\n\n", blocks...)
	return when(body != "", heading+"\n\n"+body)
}

func small(markdown string) string { return "<sub>" + markdown + "</sub>" }

var adviceToRerun = regexp.MustCompile(`^Rerun[^.]*\. (?:To fix it, )?(\pL)`)

// lastingFix is a remedy for a maintainer, without the advice to rerun that an author needs.
func lastingFix(remedy string) string {
	if match := adviceToRerun.FindStringSubmatch(remedy); match != nil {
		remedy = strings.ToUpper(match[1]) + remedy[len(match[0]):]
	}
	return sentence(remedy)
}
