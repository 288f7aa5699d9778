package bot

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/github"
)

// clockSlack allows for the clocks of the runner and of GitHub.
const clockSlack = 5 * time.Second

var nameWords = regexp.MustCompile(`[a-z0-9]+`)

// artifactsOf picks a job's artifacts from its run's, largest first. Of several with one name it takes the newest.
func (f jobFilter) artifactsOf(job github.Job, jobs []github.Job, all []github.Artifact) []github.Artifact {
	newest := map[string]github.Artifact{}
	for _, a := range all {
		if uploader, ok := f.uploaderOf(a, jobs); ok && uploader.ID == job.ID && a.ID > newest[a.Name].ID {
			newest[a.Name] = a
		}
	}
	var mine []github.Artifact
	for _, a := range newest {
		mine = append(mine, a)
	}
	slices.SortFunc(mine, func(x, y github.Artifact) int { return cmp.Or(cmp.Compare(y.Bytes, x.Bytes), cmp.Compare(x.ID, y.ID)) })
	return mine
}

// uploaderOf works out which job uploaded an artifact, since GitHub does not say. Each test narrows the field, if it leaves anyone.
func (f jobFilter) uploaderOf(a github.Artifact, jobs []github.Job) (github.Job, bool) {
	field := slices.DeleteFunc(slices.Clone(jobs), func(j github.Job) bool { return j.Conclusion == github.Skipped || (j.Started.IsZero() && !j.Running) })
	narrow := func(keep func(github.Job) bool) { field = narrowed(field, keep) }
	narrow(func(j github.Job) bool { return during(a.Created, j.Started, j.Completed) })
	narrow(func(j github.Job) bool { return !a.Created.Before(j.Started) })
	narrow(func(j github.Job) bool {
		return slices.ContainsFunc(j.Steps, func(s github.Step) bool {
			return strings.Contains(strings.ToLower(s.Name), "upload") && !s.Started.IsZero() && during(a.Created, s.Started, s.Completed)
		})
	})
	narrow(f.isE2E)
	best := 0
	for _, job := range field {
		best = max(best, sharedWords(a.Name, job.Name))
	}
	narrow(func(j github.Job) bool { return sharedWords(a.Name, j.Name) == best })
	// An upload is among a job's last steps, and often runs only after a failure.
	distance := func(j github.Job) time.Duration { return cmp.Or(j.Completed, a.Created).Sub(a.Created).Abs() }
	slices.SortStableFunc(field, func(x, y github.Job) int { return cmp.Compare(distance(x), distance(y)) })
	if len(field) == 0 {
		return github.Job{}, false
	}
	nearest := distance(field[0])
	narrow(func(j github.Job) bool { return distance(j) <= nearest+time.Minute })
	narrow(func(j github.Job) bool { return j.Conclusion != github.Success })
	return field[0], true
}

// narrowed returns the jobs that pass a test or, if none does, all of them.
func narrowed(jobs []github.Job, keep func(github.Job) bool) []github.Job {
	if kept := slices.DeleteFunc(slices.Clone(jobs), func(j github.Job) bool { return !keep(j) }); len(kept) > 0 {
		return kept
	}
	return jobs
}

// during takes a zero end for something that is still going on.
func during(t, start, end time.Time) bool {
	return !t.Before(start.Add(-clockSlack)) && (end.IsZero() || !t.After(end.Add(clockSlack)))
}

func sharedWords(a, b string) (n int) {
	have := nameWords.FindAllString(strings.ToLower(b), -1)
	for _, word := range nameWords.FindAllString(strings.ToLower(a), -1) {
		if at := slices.Index(have, word); at >= 0 {
			n, have = n+1, slices.Delete(have, at, at+1)
		}
	}
	return n
}
