// Package action runs the bot as a GitHub Action: it reads the event and the inputs, and writes the summary and the outputs.
package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/sethvargo/go-githubactions"

	"github.com/flaketriage/flaketriage/internal/bot"
	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/render"
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/redact"
)

// The values of InputMode.
const (
	modeAuto     = "auto"
	modeStep     = "step"
	modeRun      = "run"
	modeDigest   = "digest"
	modeBackfill = "backfill"
)

// action is one invocation by the Actions runner.
type action struct {
	runner  *githubactions.Action
	context *githubactions.GitHubContext
	trigger github.Trigger
	bot     *bot.Bot
	log     func(string)
	now     func() time.Time
	// summary holds the step summary's blocks, and outputs its outputs, until the end.
	summary []string
	outputs map[string]string
}

// Run does what the workflow's event and inputs call for. It fills in the options that come from the runner.
// An error becomes a warning, unless the workflow has asked for the step to fail.
func Run(ctx context.Context, getenv func(string) string, stdout io.Writer, o bot.Options) error {
	runner := githubactions.New(githubactions.WithGetenv(getenv), githubactions.WithWriter(stdout))
	a := &action{runner: runner, outputs: map[string]string{}}
	a.log, a.now = o.Log, o.Now
	o.Warn = func(message string) { a.runner.Warningf("%s", annotation(message)) }
	strict, err := a.flag(InputFailOnError)
	if err == nil {
		err = a.act(ctx, stdout, o)
	}
	if err != nil {
		a.summary = append(a.summary, render.Notice("flaketriage did not finish: "+err.Error()))
	}
	if err = errors.Join(err, a.finish()); err != nil && !strict {
		o.Warn(err.Error())
		return nil
	}
	return err
}

func annotation(message string) string {
	const longestAnnotation = 2000
	return "flaketriage: " + markup.Truncate(markup.Line(redact.Text(message)), longestAnnotation)
}

func (a *action) act(ctx context.Context, stdout io.Writer, o bot.Options) (err error) {
	// A fault of the bot's own must not fail the user's job.
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error, please report it: %v", fault)
		}
	}()
	if a.context, err = a.runner.Context(); err != nil {
		return err
	}
	if a.context.EventPath != "" {
		if a.trigger, err = github.ReadTrigger(a.context.EventName, a.context.EventPath); err != nil {
			return err
		}
	}
	if dry, err := a.flag(InputDryRun); err != nil {
		return err
	} else if dry {
		o.DryRun = stdout
	}
	o.GitHub.APIURL, o.GitHub.Repo = a.context.APIURL, a.context.Repository
	o.GitHub.Token = cmp.Or(a.runner.GetInput(InputToken), a.runner.Getenv("GITHUB_TOKEN"), a.runner.Getenv("GH_TOKEN"))
	o.Fallback = a.trigger.Repository
	o.Fallback.URL = a.context.ServerURL + "/" + a.context.Repository
	if a.bot, err = bot.New(o); err != nil {
		return err
	}
	request, err := a.request()
	if err != nil {
		return err
	}
	return a.dispatch(ctx, request)
}

func (a *action) dispatch(ctx context.Context, request bot.Request) error {
	mode := strings.ToLower(cmp.Or(a.runner.GetInput(InputMode), modeAuto))
	// An input about local evidence or the code under test shows that the step is in the run to triage.
	inRun := a.runner.GetInput(InputPath)+a.runner.GetInput(InputSoftRed) != "" || a.jobStatus() != github.Success
	pointed := inRun || len(request.Artifacts) > 0 || request.Pull != 0 || request.Commit != ""
	followsRun := a.trigger.Run != nil && !inRun && request.Pull == 0 && request.Commit == ""
	switch {
	case mode == modeBackfill, mode == modeAuto && a.runner.GetInput(InputSince) != "":
		return a.backfill(ctx)
	case mode == modeDigest:
		return a.digest(ctx)
	case mode == modeRun, mode == modeAuto && (request.Run != 0 || followsRun):
		if request.Run == 0 && a.trigger.Run == nil {
			return fmt.Errorf("mode run needs a workflow_run event, or the input %s", InputRunID)
		} else if request.Run == 0 {
			request.Run, request.Attempt = a.trigger.Run.ID, a.trigger.Run.Attempt
		}
		request.Paths = nil
		return a.report(a.bot.Run(ctx, request))
	case mode == modeStep, mode == modeAuto:
		step, err := a.step(request)
		if err != nil {
			return err
		}
		step.OnlyIfE2E = mode == modeAuto && !pointed && (a.context.EventName == "schedule" || a.context.EventName == "workflow_dispatch")
		if result, err := a.bot.Step(ctx, step); !errors.Is(err, bot.ErrNoTests) {
			return a.report(result, err)
		}
		return a.digest(ctx)
	default:
		return fmt.Errorf("the input %s is %q; use auto, step, run, digest, backfill or install", InputMode, mode)
	}
}

func (a *action) digest(ctx context.Context) error {
	published, err := a.bot.Digest(ctx)
	a.outputs[OutputIssueURL] = published.URL
	if published.Markdown != "" {
		a.summary = append(a.summary, "# Flake digest "+published.Week, published.Markdown)
	}
	if published.Unfinished {
		a.bot.Warn(published.String())
	} else if err == nil {
		a.log(published.String())
	}
	return err
}

func (a *action) backfill(ctx context.Context) error {
	since, sinceErr := bot.ParseSince(cmp.Or(a.runner.GetInput(InputSince), bot.DefaultSince), a.now())
	shard, shardErr := bot.ParseShard(a.runner.GetInput(InputShard))
	if err := errors.Join(sinceErr, shardErr); err != nil {
		return err
	}
	done, err := a.bot.Backfill(ctx, bot.Backfill{Since: since, Shard: shard})
	a.summary = append(a.summary, render.Notice(done.String()))
	if done.Resume.IsZero() {
		a.log(done.String())
	} else {
		a.bot.Warn(done.String())
	}
	return err
}
