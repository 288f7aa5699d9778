// Package bot does the work on GitHub: one run from its event to its comment, the digest, and the backfill.
package bot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/render"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
	"github.com/flaketriage/flaketriage/internal/config"
	"github.com/flaketriage/flaketriage/internal/redact"
	"github.com/flaketriage/flaketriage/triage"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// Options is what a Bot takes from its surroundings.
type Options struct {
	GitHub github.Options
	// Fallback stands in for the repository where the API will not give it.
	Fallback github.Repository
	// Analyze is triage.Analyze, or a test's stand-in.
	Analyze func(context.Context, []string, triage.Options) (*verdict.Verdict, error)
	Now     func() time.Time
	// DryRun, if set, receives what would be written, and nothing is.
	DryRun io.Writer
	// Log receives progress, and Warn each problem that does not stop the work. Both may be handed untrusted text.
	Log, Warn func(string)
}

// Bot serves one repository for one invocation.
type Bot struct {
	Options
	api    *github.Client
	writes writer
	repo   github.Repository
	site   render.Site
	config config.Config
	// logins lists the accounts whose records count.
	logins []string
	// problems lists what is wrong with the repository's configuration and rules, for the comment to show.
	problems []string
	warnings []string
	// ruleDirs is nil until the repository's rules have been fetched.
	ruleDirs []triage.RuleDir

	// history is nil until the issues have been listed, and stays so after historyErr.
	history    *tracker.History
	historyErr error
	bodies     map[int]string
	// newest is the highest issue number that a listing has shown, and orphans the bot's issues that have lost their block.
	newest  int
	orphans []github.Issue
	labels  map[string]bool
	// writePause spaces out writes in bulk.
	writePause time.Duration
	// digest is the visible block of the digest that is being published.
	digest string
}

// New returns a bot with the default settings. It sends no request.
func New(o Options) (*Bot, error) {
	if o.GitHub.Sleep == nil {
		o.GitHub.Sleep = github.Sleep
	}
	api, err := github.New(o.GitHub)
	if err != nil {
		return nil, err
	}
	b := &Bot{Options: o, api: api, writes: api, repo: o.Fallback, bodies: map[int]string{}, labels: map[string]bool{}}
	if o.DryRun != nil {
		b.writes = &rehearsal{out: o.DryRun}
	}
	b.use(config.Default())
	return b, nil
}

func (b *Bot) use(c config.Config) {
	b.config, b.logins = c, slices.Clone(c.BotLogins)
	b.site = render.Site{URL: b.repo.URL, DefaultBranch: b.repo.DefaultBranch, Config: c}
}

// connect reads the repository, its configuration and the token's account.
func (b *Bot) connect(ctx context.Context) error {
	repo, err := b.api.Repository(ctx)
	if err != nil {
		return err
	}
	b.repo = repo
	if err := b.loadConfig(ctx); err != nil {
		return err
	}
	// An installation's token, such as a workflow's, is known by its prefix and may not ask.
	if token := b.GitHub.Token; token == "" || strings.HasPrefix(token, "ghs_") {
		return nil
	}
	login, err := b.api.Login(ctx)
	if login != "" {
		b.logins = append(b.logins, login)
	}
	return err
}

// trusts reports whether an account's records count. A deleted account has no name.
func (b *Bot) trusts(login string) bool {
	return login != "" && slices.ContainsFunc(b.logins, func(l string) bool { return strings.EqualFold(l, login) })
}

// wroteAs learns an App's account from its first write, so that the bot does not repeat what it takes for a stranger's.
func (b *Bot) wroteAs(login string) (learnt bool) {
	if login == "" || b.trusts(login) {
		return false
	}
	b.logins = append(b.logins, login)
	b.problem(fmt.Sprintf("the token writes as `%s`, whose records do not count; add it to `bot-logins` in `%s`", login, config.Path))
	return true
}

// warn says a thing once.
func (b *Bot) warn(message string) {
	if message = redact.Text(message); !slices.Contains(b.warnings, message) {
		b.warnings = append(b.warnings, message)
		b.Warn(message)
	}
}

// problem is a warning that the repository's maintainers can act on, and so is shown in the comment too.
func (b *Bot) problem(message string) {
	if message = redact.Text(message); !slices.Contains(b.problems, message) {
		b.problems = append(b.problems, clip(message, longestSentence))
	}
	b.warn(message)
}

// tolerate turns an error into a warning, unless a later invocation could do better.
func (b *Bot) tolerate(err error) error {
	if err == nil || github.Transient(err) {
		return err
	}
	b.warn(err.Error())
	return nil
}

// unlessAbsent drops an error that says only that something is not there.
func unlessAbsent(err error) error {
	if errors.Is(err, github.ErrNotFound) {
		return nil
	}
	return err
}

// pause waits for a random time within bounds, so that jobs that collided do not collide again.
func (b *Bot) pause(ctx context.Context, least, most time.Duration) error {
	if b.DryRun != nil {
		return nil
	}
	return b.GitHub.Sleep(ctx, least+rand.N(most-least))
}

func (b *Bot) planner() tracker.Planner {
	return tracker.Planner{History: b.history, Config: b.config, Now: b.now()}
}

// now drops what a stored time cannot hold.
func (b *Bot) now() time.Time { return b.Now().UTC().Truncate(time.Second) }
