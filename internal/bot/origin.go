package bot

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

const (
	// resolverLogBytes covers the set-up and the first steps of a job.
	resolverLogBytes = 1 << 20
	// maxStatusLookups bounds the search of forks' commits for a status that links to a run.
	maxStatusLookups = 20
)

var (
	headSHALine = regexp.MustCompile(`(?m)^\S* +HEAD_SHA: +([0-9a-f]{40})\s*$`)
	backport    = regexp.MustCompile(`(?i)(?:back-?port|cherry[- ]?pick)(?:ed)?(?: of| from)?[-_/: ]*(?:pr[-_ ]?)?(?:#|\S+/pull/)(\d+)|^(?:backport|cherry-pick)[-_/](\d+)[-_/]`)
	queueBranch = regexp.MustCompile(`^gh-readonly-queue/.+/pr-(\d{1,9})-([0-9a-f]+)$`)
	version     = regexp.MustCompile(`\bv\d+\.\d+\.\d+`)
)

// origin is the code that a run tested.
type origin struct {
	lane   stored.Lane
	commit string
	// pull is nil where there is none, or it could not be found.
	pull *github.Pull
	// queued is set for a run of the merge queue, whose commit is the pull request merged into queueBase.
	queued    bool
	queueBase string
}

// outdated reports whether the pull request has been pushed to since.
func (o origin) outdated() bool { return o.pull != nil && !o.queued && o.pull.Commit != o.commit }

// base returns the commit that the pull request was merged with for the test. GitHub tells only that of its latest push.
func (o origin) base() string {
	if o.queued {
		return o.queueBase
	}
	if o.pull == nil || o.outdated() {
		return ""
	}
	return o.pull.BaseCommit
}

func (o origin) backportOf() int {
	for _, text := range []string{o.pull.Branch, o.pull.Title, o.pull.Body} {
		if m := backport.FindStringSubmatch(text); m != nil {
			number, _ := strconv.Atoi(m[1] + m[2])
			return number
		}
	}
	return 0
}

func pullOrigin(pull github.Pull, commit string) origin {
	if pull.Fork {
		return origin{lane: stored.Fork, commit: commit, pull: &pull}
	}
	return origin{lane: stored.PullRequest, commit: commit, pull: &pull}
}

// laneOf tells a run's lane from the run alone. A run that another workflow or a comment started looks like one of
// the default branch whatever it tests, so it counts as a fork's until more is known.
func (s *session) laneOf(run github.Run, jobs []github.Job) stored.Lane {
	switch {
	case run.HeadRepoID != run.RepoID:
		return stored.Fork
	case strings.HasPrefix(run.Event, "pull_request"):
		return stored.PullRequest
	case run.Event == "merge_group" || run.Event == "release" || run.Branch != s.repo.DefaultBranch:
		return stored.OtherRef
	case run.Event == "workflow_dispatch" && slices.ContainsFunc(s.filter.e2eJobs(jobs), namesAVersion):
		// Started by hand from the default branch, to test the tag that the job is named for.
		return stored.OtherRef
	case slices.Contains([]string{"push", "schedule", "workflow_dispatch"}, run.Event),
		s.config.TrustedWorkflows.Match(path.Base(run.Path)):
		return stored.DefaultBranch
	default:
		return stored.Fork
	}
}

func namesAVersion(job github.Job) bool { return version.MatchString(job.Name) }

// originFinder finds the code that a run tested.
type originFinder struct {
	*session
	scratch string
}

// find finds the pull request that a run tested. It never takes an artifact's word for it.
func (f originFinder) find(ctx context.Context, t *triageRun) (origin, error) {
	o := origin{lane: f.laneOf(t.run, t.jobs), commit: cmp.Or(t.Commit, t.run.Commit)}
	var pulls []github.Pull
	var err error
	switch {
	case t.Pull != 0:
		var pull github.Pull
		if pull, err = f.api.Pull(ctx, t.Pull); err == nil {
			return pullOrigin(pull, cmp.Or(t.Commit, pull.Commit)), nil
		}
		o.lane = stored.Fork
	case t.EventPull != nil:
		pull, err := f.api.Pull(ctx, t.EventPull.Number)
		if err != nil || pull.Commit == t.EventPull.Commit {
			pull = *t.EventPull
		}
		return pullOrigin(pull, cmp.Or(t.Commit, t.EventPull.Commit)), f.tolerate(err)
	case t.run.Event == "merge_group" && queueBranch.MatchString(t.run.Branch):
		return f.findQueued(ctx, o, t.run.Branch)
	case strings.HasPrefix(t.run.Event, "pull_request"):
		pulls, err = f.pullsOfBranch(ctx, t.run)
	case o.lane == stored.Fork:
		return f.findChained(ctx, t)
	case o.commit != t.run.Commit:
		o.lane = stored.OtherRef
	}
	if len(pulls) == 0 {
		return o, f.tolerate(err)
	}
	// One branch can have several pull requests, and a name can be used again.
	rank := func(p github.Pull) int {
		return 2*toInt(p.Commit != o.commit) + toInt(!p.Open)
	}
	return pullOrigin(slices.MinFunc(pulls, func(x, y github.Pull) int { return rank(x) - rank(y) }), o.commit), nil
}

// findQueued takes the pull request from the name that GitHub gives a branch of the merge queue.
func (f originFinder) findQueued(ctx context.Context, o origin, branch string) (origin, error) {
	m := queueBranch.FindStringSubmatch(branch)
	number, _ := strconv.Atoi(m[1])
	pull, err := f.api.Pull(ctx, number)
	if err == nil {
		o.pull, o.queued, o.queueBase = &pull, true, m[2]
	}
	return o, f.tolerate(err)
}

func toInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (f originFinder) pullsOfBranch(ctx context.Context, run github.Run) ([]github.Pull, error) {
	if len(run.Pulls) == 1 {
		pull, err := f.api.Pull(ctx, run.Pulls[0])
		if err != nil {
			return nil, err
		}
		if pull.HeadRepoID == run.HeadRepoID {
			return []github.Pull{pull}, nil
		}
	}
	pulls, err := f.api.RecentPulls(ctx, run.HeadOwner+":"+run.Branch)
	return slices.DeleteFunc(pulls, func(p github.Pull) bool {
		// A deleted fork leaves only its commit to go by.
		return p.Branch != run.Branch || p.HeadRepoID != run.HeadRepoID || (p.HeadRepoID == 0 && p.Commit != run.Commit)
	}), err
}

// findChained finds what a run that another workflow started has tested: by the commit that its first job
// was given, or else by the commit status that links to it.
func (f originFinder) findChained(ctx context.Context, t *triageRun) (origin, error) {
	o := origin{lane: stored.Fork, commit: t.Commit}
	var err error
	if o.commit == "" {
		if o.commit, err = f.commitInFirstJob(ctx, t); err != nil {
			return o, err
		}
	}
	if o.commit == t.run.Commit && t.run.Event == "workflow_run" {
		return origin{lane: stored.DefaultBranch, commit: o.commit}, nil
	}
	list := f.api.OpenPulls
	if t.backfill != nil {
		list = func(ctx context.Context) ([]github.Pull, error) { return f.api.RecentPulls(ctx, "") }
	}
	pulls, err := list(ctx)
	if o.commit != "" {
		if pulls = slices.DeleteFunc(pulls, func(p github.Pull) bool { return p.Commit != o.commit }); len(pulls) == 1 {
			return pullOrigin(pulls[0], o.commit), nil
		}
		return o, f.tolerate(err)
	}
	pulls = slices.DeleteFunc(pulls, func(p github.Pull) bool { return !p.Fork })
	for _, pull := range pulls[:min(len(pulls), maxStatusLookups)] {
		var targets []string
		if targets, err = f.api.StatusTargets(ctx, pull.Commit); err != nil {
			break
		}
		if slices.ContainsFunc(targets, func(url string) bool {
			return strings.Contains(url+"/", "/actions/runs/"+strconv.FormatInt(t.run.ID, 10)+"/")
		}) {
			return pullOrigin(pull, pull.Commit), nil
		}
	}
	f.warn("cannot tell which pull request this run tested, so it counts as a fork's; " +
		"if its workflow tests only the default branch, list it under `trusted-workflows`")
	return o, f.tolerate(unlessAbsent(err))
}

// commitInFirstJob reads HEAD_SHA from the environment that the run's first job printed, before any fork's code ran.
func (f originFinder) commitInFirstJob(ctx context.Context, t *triageRun) (string, error) {
	ran := slices.DeleteFunc(slices.Clone(t.jobs), func(j github.Job) bool { return j.Conclusion == github.Skipped || j.Started.IsZero() })
	if len(ran) == 0 {
		return "", nil
	}
	first := slices.MinFunc(ran, func(x, y github.Job) int {
		return cmp.Or(x.Started.Compare(y.Started), toInt(f.filter.isE2E(x))-toInt(f.filter.isE2E(y)))
	})
	if f.filter.isE2E(first) || first.Conclusion != github.Success {
		return "", nil
	}
	file := filepath.Join(f.scratch, "first-job.log")
	if err := f.api.DownloadLog(ctx, first.ID, file); err != nil {
		return "", f.tolerate(unlessAbsent(err))
	}
	log, err := os.Open(file)
	if err != nil {
		return "", err
	}
	head, err := io.ReadAll(io.LimitReader(log, resolverLogBytes))
	if m := headSHALine.FindSubmatch(head); m != nil {
		return string(m[1]), log.Close()
	}
	return "", errors.Join(err, log.Close())
}
