package bot

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/flaketriage/flaketriage/internal/bot/github"
	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/config"
)

// maxGreenRuns is how many green runs are looked into for a job. In most, it ran; in a docs-only run it did not.
const maxGreenRuns = 3

// greenFinder finds earlier runs in which a job passed.
type greenFinder struct {
	*session
	issues *issueStore
}

// latestGreen returns the latest earlier run of the workflow in which the job passed and that accept takes, or a zero Run.
func (g greenFinder) latestGreen(
	ctx context.Context, t *triageRun, job github.Job, accept func(github.Run, github.Job, []github.Job) (bool, error),
) (github.Run, error) {
	runs, err := g.recentRuns(ctx, t, t.run.WorkflowID, github.RunFilter{Status: github.Success})
	if err != nil {
		return github.Run{}, err
	}
	runs = slices.DeleteFunc(slices.Clone(runs), func(run github.Run) bool {
		return run.ID == t.run.ID || run.HeadRepoID != run.RepoID || run.Created.After(t.sighting(job, g.now).Time)
	})
	for _, run := range runs[:min(len(runs), maxGreenRuns)] {
		jobs, err := g.api.Jobs(ctx, run.ID)
		if err != nil {
			return github.Run{}, g.tolerate(unlessAbsent(err))
		}
		at := slices.IndexFunc(jobs, func(j github.Job) bool { return j.Name == job.Name && j.Conclusion == github.Success })
		if at < 0 {
			continue
		}
		if ok, err := accept(run, jobs[at], jobs); ok || err != nil {
			return run, err
		}
	}
	return github.Run{}, nil
}

// baseline returns the evidence of a green run, if any is asked for and can be had.
func (g greenFinder) baseline(ctx context.Context, t *triageRun, job github.Job, dir string) ([]string, error) {
	asked := t.Baseline
	if len(asked) == 0 {
		asked = []string{g.config.Baseline}
	}
	if asked[0] == config.NoBaseline || (asked[0] == config.LatestGreen && t.offline) {
		return nil, nil
	} else if asked[0] != config.LatestGreen {
		return asked, nil
	}
	dir, err := os.MkdirTemp(dir, "baseline-")
	if err != nil {
		return nil, err
	}
	var e evidence
	run, err := g.latestGreen(ctx, t, job, func(run github.Run, green github.Job, jobs []github.Job) (bool, error) {
		// A fork could hide a cause by planting it in a baseline, and a tolerated failure would hide itself.
		if g.laneOf(run, jobs) == stored.Fork || (g.issues.load(ctx) == nil && g.issues.history.HasFailure(green.ID)) {
			return false, nil
		}
		all, err := g.api.Artifacts(ctx, run.ID)
		all = slices.DeleteFunc(all, func(a github.Artifact) bool { return a.Expired || !t.wants(g.config).Match(a.Name) })
		collector{g.session}.gatherArtifacts(ctx, t, green, jobs, all, dir, &e)
		return len(e.paths) > 0, g.tolerate(cmp.Or(err, e.err))
	})
	if len(e.paths) > 0 {
		g.Log(fmt.Sprint("The baseline is run ", run.ID))
	} else if err == nil {
		g.Log("No recent green run has an artifact to use as a baseline")
	}
	return e.paths, err
}
