package bot

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/render"
	"github.com/flaketriage/flaketriage/internal/config"
)

// session is the connection to one repository: its API, its settings, and the accounts that it trusts.
type session struct {
	Options
	*notices
	api    *github.Client
	writes writer
	repo   github.Repository
	site   render.Site
	config config.Config
	filter jobFilter
	// logins lists the accounts whose records count.
	logins []string
	// workflows holds those that have been read, by id.
	workflows map[int64]github.Workflow
}

func newSession(o Options) (*session, error) {
	if o.GitHub.Sleep == nil {
		o.GitHub.Sleep = github.Sleep
	}
	api, err := github.New(o.GitHub)
	if err != nil {
		return nil, err
	}
	s := &session{Options: o, notices: &notices{emit: o.Warn}, api: api, writes: api, repo: o.Fallback}
	s.workflows = map[int64]github.Workflow{}
	if o.DryRun != nil {
		s.writes = &dryRunWriter{out: o.DryRun}
	}
	s.use(config.Default())
	return s, nil
}

func (s *session) use(c config.Config) {
	s.config, s.logins = c, slices.Clone(c.BotLogins)
	s.filter = jobFilter{patterns: c.Jobs, byWorkflow: map[int64]bool{}}
	s.site = render.Site{URL: s.repo.URL, DefaultBranch: s.repo.DefaultBranch, Config: c}
}

// connect reads the repository, its configuration and the token's account.
func (s *session) connect(ctx context.Context) error {
	repo, err := s.api.Repository(ctx)
	if err != nil {
		return err
	}
	s.repo = repo
	if err := s.loadConfig(ctx); err != nil {
		return err
	}
	// An installation's token, such as a workflow's, is known by its prefix and may not ask.
	if token := s.GitHub.Token; token == "" || strings.HasPrefix(token, "ghs_") {
		return nil
	}
	login, err := s.api.Login(ctx)
	if login != "" {
		s.logins = append(s.logins, login)
	}
	return err
}

// loadConfig reads from the default branch, never from a checkout, which a pull request controls.
func (s *session) loadConfig(ctx context.Context) error {
	settings := config.Default()
	for _, file := range []string{config.Path, config.AltPath} {
		data, err := s.api.File(ctx, file)
		if errors.Is(err, github.ErrNotFound) {
			continue
		}
		if github.Transient(err) {
			return err
		}
		if err != nil {
			s.problem(err.Error() + "; using the default settings")
			break
		}
		parsed, problems := config.Parse(file, data)
		for _, problem := range problems {
			s.problem(problem.Error())
		}
		settings = parsed
		break
	}
	s.use(settings)
	return nil
}

// trusts reports whether an account's records count. A deleted account has no name.
func (s *session) trusts(login string) bool {
	return login != "" && slices.ContainsFunc(s.logins, func(l string) bool { return strings.EqualFold(l, login) })
}

// wroteAs learns an App's account from its first write, so that the bot does not repeat what it takes for a stranger's.
func (s *session) wroteAs(login string) (learnt bool) {
	if login == "" || s.trusts(login) {
		return false
	}
	s.logins = append(s.logins, login)
	s.problem(fmt.Sprintf("the token writes as `%s`, whose records do not count; add it to `bot-logins` in `%s`", login, config.Path))
	return true
}

// pause waits for a random time within bounds, so that jobs that collided do not collide again.
func (s *session) pause(ctx context.Context, least, most time.Duration) error {
	if s.DryRun != nil {
		return nil
	}
	return s.GitHub.Sleep(ctx, least+rand.N(most-least))
}

// now drops what a stored time cannot hold.
func (s *session) now() time.Time { return s.Now().UTC().Truncate(time.Second) }
