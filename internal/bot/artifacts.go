package bot

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/github"
)

const (
	// clockSlack allows for the clocks of the runner and of GitHub.
	clockSlack = 5 * time.Second
	// maxExtraLogs bounds the logs that are downloaded only to learn who uploaded an artifact.
	maxExtraLogs = 4
)

var (
	nameWords = regexp.MustCompile(`[a-z0-9]+`)
	// uploadedID matches the lines in which upload-artifact, and the library that it shares with other actions, name an artifact's id.
	uploadedID = regexp.MustCompile(`Artifact (?:.*(?:uploaded!.*|finalized\. )Artifact ID (?:is )?|download URL: \S+/artifacts/)(\d+)`)
)

// uploadIndex tells which job uploaded an artifact. GitHub's API does not say, but the job's log does.
type uploadIndex struct {
	*session
	scratch string
	// named holds, for each job whose log was asked for, the ids of the artifacts that the log names.
	named     map[int64][]int64
	extraLogs int
}

// readLog notes the artifacts that a job's log names. A log that is missing names none.
func (u *uploadIndex) readLog(job github.Job, file string) {
	u.named[job.ID] = nil
	log, err := os.Open(file)
	if err != nil {
		return
	}
	defer log.Close()
	for lines := bufio.NewReader(log); err == nil || errors.Is(err, bufio.ErrBufferFull); {
		var line []byte
		line, err = lines.ReadSlice('\n')
		if m := uploadedID.FindSubmatch(line); m != nil {
			id, _ := strconv.ParseInt(string(m[1]), 10, 64)
			u.named[job.ID] = append(u.named[job.ID], id)
		}
	}
}

// fetchLog reads the log of a finished job that has not been read, while the bound allows.
func (u *uploadIndex) fetchLog(ctx context.Context, job github.Job) error {
	if _, asked := u.named[job.ID]; asked || job.Running || u.extraLogs == maxExtraLogs {
		return nil
	}
	u.extraLogs++
	file := filepath.Join(u.scratch, "uploader.log")
	defer os.Remove(file)
	err := u.api.DownloadLog(ctx, job.ID, file)
	u.readLog(job, file)
	return u.tolerate(unlessAbsent(err))
}

// artifactsOf picks a job's artifacts, largest first, and of several with one name the newest.
// Unsure holds those that may be this job's or another's.
func (u *uploadIndex) artifactsOf(
	ctx context.Context, job github.Job, jobs []github.Job, all []github.Artifact,
) (mine, unsure []github.Artifact, err error) {
	newestFirst := slices.SortedFunc(slices.Values(all), func(a, b github.Artifact) int { return cmp.Compare(b.ID, a.ID) })
	for _, a := range newestFirst {
		if slices.ContainsFunc(mine, func(newer github.Artifact) bool { return newer.Name == a.Name }) {
			continue
		}
		uploaders, err := u.uploaders(ctx, a, job, jobs)
		uploaders = namedIn(a, all, uploaders)
		switch {
		case err != nil:
			return nil, nil, err
		case !hasJob(uploaders, job):
		case len(uploaders) == 1:
			mine = append(mine, a)
		default:
			unsure = append(unsure, a)
		}
	}
	slices.SortFunc(mine, func(a, b github.Artifact) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.ID, b.ID)) })
	return mine, unsure, nil
}

// uploaders returns the jobs that may have uploaded an artifact. It stops narrowing them once the job in question is alone or out.
func (u *uploadIndex) uploaders(ctx context.Context, a github.Artifact, job github.Job, jobs []github.Job) ([]github.Job, error) {
	names := func(j github.Job) bool { return slices.Contains(u.named[j.ID], a.ID) }
	if names(job) {
		return []github.Job{job}, nil
	}
	possible := runningAt(a.Created, jobs)
	byLogs := func() {
		possible = narrowed(possible, names)
		possible = narrowed(possible, func(j github.Job) bool { return names(j) || len(u.named[j.ID]) == 0 })
	}
	settled := func() bool { return len(possible) == 1 || !hasJob(possible, job) }
	byLogs()
	possible = narrowed(possible, func(j github.Job) bool { return uploadingAt(a.Created, j) })
	for _, other := range slices.Concat([]github.Job{job}, possible) {
		if settled() {
			return possible, nil
		}
		if err := u.fetchLog(ctx, other); err != nil {
			return nil, err
		}
		byLogs()
	}
	if len(u.named[job.ID]) > 0 && !names(job) && !settled() {
		// The log names the job's uploads, and this is not among them.
		return nil, nil
	}
	return narrowed(possible, u.filter.isE2E), nil
}

func hasJob(jobs []github.Job, job github.Job) bool {
	return slices.ContainsFunc(jobs, func(j github.Job) bool { return j.ID == job.ID })
}

// runningAt returns the jobs that were running at a time or, if none was, those that had started.
func runningAt(t time.Time, jobs []github.Job) []github.Job {
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(j github.Job) bool {
		return j.Conclusion == github.Skipped || (j.Started.IsZero() && !j.Running)
	})
	jobs = narrowed(jobs, func(j github.Job) bool { return during(t, j.Started, j.Completed) })
	return narrowed(jobs, func(j github.Job) bool { return !t.Before(j.Started) })
}

func uploadingAt(t time.Time, job github.Job) bool {
	return slices.ContainsFunc(job.Steps, func(s github.Step) bool {
		ran := !s.Started.IsZero() && s.Conclusion != github.Skipped
		return ran && strings.Contains(strings.ToLower(s.Name), "upload") && during(t, s.Started, s.Completed)
	})
}

// namedIn narrows jobs by the words that tell their names apart, such as a matrix's values, where the artifacts' names have them.
func namedIn(artifact github.Artifact, all []github.Artifact, jobs []github.Job) []github.Job {
	if len(jobs) < 2 {
		return jobs
	}
	jobsWith := map[string]int{}
	for _, job := range jobs {
		for _, word := range wordsOf(job.Name) {
			jobsWith[word]++
		}
	}
	distinctive := func(name string) []string {
		return slices.DeleteFunc(wordsOf(name), func(word string) bool { return jobsWith[word] == 0 || jobsWith[word] == len(jobs) })
	}
	wanted := distinctive(artifact.Name)
	// Beside "logs-ipv4-kpr", the name "logs-ipv4" says something by what it lacks.
	extended := slices.ContainsFunc(all, func(other github.Artifact) bool {
		return len(distinctive(other.Name)) > 0 && hasWords(other.Name, wordsOf(artifact.Name))
	})
	if len(wanted) == 0 && !extended {
		return jobs
	}
	withAll := narrowed(jobs, func(j github.Job) bool { return hasWords(j.Name, wanted) })
	return narrowed(withAll, func(j github.Job) bool { return slices.Equal(distinctive(j.Name), wanted) })
}

// wordsOf returns a name's words, sorted, each once.
func wordsOf(name string) []string {
	return slices.Compact(slices.Sorted(slices.Values(nameWords.FindAllString(strings.ToLower(name), -1))))
}

func hasWords(name string, words []string) bool {
	have := wordsOf(name)
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(have, word) })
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
