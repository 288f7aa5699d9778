package bot

import (
	"context"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
	"github.com/flaketriage/flaketriage/internal/bot/tracker"
)

// maxCorrections bounds the requests of the run that finds the default branch broken.
const maxCorrections = 50

// correctOthers takes the blame off the pull requests that were blamed for what has turned out to be the default branch's fault.
func (a assessor) correctOthers(ctx context.Context, failed []*examined) error {
	var all []tracker.Correction
	for _, f := range failed {
		for i, finding := range f.findings {
			if o := f.occurrences[i]; !f.partial && !finding.NoHistory && o.Hit.Lane != stored.Fork {
				all = append(all, a.issues.planner().Past(o).Corrections(o.Hit.Sighting, finding)...)
			}
		}
	}
	for _, c := range all[:min(len(all), maxCorrections)] {
		if err := a.correct(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

// correct leaves a closed pull request alone: if it was merged, it may well be what broke the default branch.
func (a assessor) correct(ctx context.Context, c tracker.Correction) error {
	pull, err := a.api.Pull(ctx, c.Pull)
	if err != nil || !pull.Open {
		return err
	}
	_, _, err = commenter{a.session}.editComment(ctx, c.Pull, func(comment stored.Comment) stored.Comment {
		for i := range comment.Sections {
			tracker.Correct(&comment.Sections[i], c.Finding)
		}
		return comment
	})
	return err
}
