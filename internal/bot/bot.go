// Package bot does the work on GitHub: one run from its event to its comment, the digest, and the backfill.
package bot

import (
	"context"
	"io"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/render"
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
	// Rules are added to the repository's own, and replace those of the same id.
	Rules []triage.RuleDir
	Now   func() time.Time
	// DryRun, if set, receives what would be written, and nothing is.
	DryRun io.Writer
	// Log receives progress, and Warn each problem that does not stop the work. Both may be handed untrusted text.
	Log, Warn func(string)
}

// Bot serves one repository for one invocation. Its operations are Run, Step, Diagnose, Digest and Backfill.
type Bot struct{ session *session }

// New returns a bot with the default settings. It sends no request.
func New(o Options) (*Bot, error) {
	s, err := newSession(o)
	if err != nil {
		return nil, err
	}
	return &Bot{s}, nil
}

// Site returns what renders text for the repository.
func (b *Bot) Site() render.Site { return b.session.site }

// Warn reports a problem that does not stop the work, once.
func (b *Bot) Warn(message string) { b.session.warn(message) }

// Warnings returns what has been warned of so far.
func (b *Bot) Warnings() []string { return b.session.warnings }
