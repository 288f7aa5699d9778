package fakegithub

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"time"
)

// defaultDuration is how long a job takes, unless it says when it started.
const defaultDuration = time.Hour

// Run is a workflow run. AddRun fills in what is left empty: by default it is a run of "e2e" that has just finished,
// for Pull if that is set and otherwise for a push to the default branch.
type Run struct {
	ID int64
	// Workflow is the workflow's name, and Path its file.
	Workflow, Path string
	// Name is the run-name, if the workflow sets one.
	Name                  string
	Event, Branch, Commit string
	Pull                  *Pull
	Created               time.Time
	// Jobs holds the jobs of the first attempt. Those of later ones are added at its end.
	Jobs []Job

	attempt int
	starter string
	queued  bool
}

// Job is a job of a run.
type Job struct {
	ID   int64
	Name string
	// Conclusion is empty for a job that is still running.
	Conclusion string
	Runner     string
	// Labels is the job's runs-on.
	Labels             []string
	Started, Completed time.Time
	Steps              []Step
	// Log is empty for a job that never got one.
	Log         string
	Annotations []string
	Artifacts   []Artifact

	attempt int
}

// Step is a step of a job.
type Step struct {
	Name, Conclusion   string
	Started, Completed time.Time
}

// Artifact is something that a job uploaded: Files in a zip, or Data as it is.
type Artifact struct {
	Name    string
	Files   map[string]string
	Data    []byte
	Expired bool
	Created time.Time
	// Unlogged leaves its id out of the job's log, as upload-artifact did before v4.
	Unlogged bool

	id int64
}

// URL returns the run's web address.
func (r *Run) URL() string { return fmt.Sprint(RepoURL, "/actions/runs/", r.ID) }

func (r *Run) workflowID() int64 { return int64(crc32.ChecksumIEEE([]byte(r.Path)) >> 8) }

// AddRun adds a run with its first attempt.
func (s *Server) AddRun(r Run) *Run {
	defer s.lock()()
	r.ID = cmp.Or(r.ID, s.newID())
	r.Workflow = cmp.Or(r.Workflow, "e2e")
	r.Path = cmp.Or(r.Path, ".github/workflows/"+strings.ToLower(strings.ReplaceAll(r.Workflow, " ", "-"))+".yaml")
	r.starter = Maintainer
	if p := r.Pull; p != nil {
		r.Event, r.Branch, r.Commit, r.starter = cmp.Or(r.Event, "pull_request"), p.Branch, cmp.Or(r.Commit, p.Commit), p.Author
	}
	r.Event, r.Branch, r.Commit = cmp.Or(r.Event, "push"), cmp.Or(r.Branch, DefaultBranch), cmp.Or(r.Commit, s.head())
	jobs := r.Jobs
	r.Jobs, r.attempt = nil, 1
	s.addJobs(&r, jobs)
	if r.Created.IsZero() {
		r.Created = s.now()
		for _, job := range r.Jobs {
			r.Created = slices.MinFunc([]time.Time{r.Created, job.Started}, time.Time.Compare)
		}
	}
	s.runs = append(s.runs, &r)
	return &r
}

// AddAttempt runs some of a run's jobs again. As on GitHub, the others are listed again too, under new ids.
func (s *Server) AddAttempt(r *Run, jobs ...Job) {
	defer s.lock()()
	if !r.queued {
		r.attempt, r.starter = r.attempt+1, Maintainer
	}
	r.queued = false
	for _, old := range slices.Clone(r.Jobs) {
		if old.attempt == r.attempt-1 && !slices.ContainsFunc(jobs, func(j Job) bool { return j.Name == old.Name }) {
			old.ID, old.Artifacts = 0, nil
			jobs = append(jobs, old)
		}
	}
	s.addJobs(r, jobs)
}

// Finish completes a running job, which keeps its id and its start.
func (s *Server) Finish(r *Run, done Job) {
	defer s.lock()()
	job := &r.Jobs[slices.IndexFunc(r.Jobs, func(j Job) bool { return j.Name == done.Name && j.Conclusion == "" })]
	done.ID, done.Started, done.Runner = job.ID, job.Started, job.Runner
	earlier := job.Artifacts
	*job = s.stored(done, r.attempt)
	job.Artifacts = append(earlier, job.Artifacts...)
}

// DeleteRuns deletes every run, as the end of their retention does.
func (s *Server) DeleteRuns() {
	defer s.lock()()
	s.runs = nil
}

// Attempt returns the number of a run's latest attempt.
func (s *Server) Attempt(r *Run) int {
	defer s.lock()()
	return r.attempt
}

func (s *Server) addJobs(r *Run, jobs []Job) {
	for _, job := range jobs {
		r.Jobs = append(r.Jobs, s.stored(job, r.attempt))
	}
}

// stored completes a job's description and puts its files on the download host.
func (s *Server) stored(job Job, attempt int) Job {
	job.ID, job.attempt = cmp.Or(job.ID, s.newID()), attempt
	end := cmp.Or(job.Completed, s.now())
	// Attempts that a test adds within one second must still start at different times.
	job.Started = cmp.Or(job.Started, end.Add(-defaultDuration+time.Duration(attempt-1)*time.Second))
	if job.Conclusion != "" {
		job.Completed = end
	}
	log := job.Log
	job.Artifacts = slices.Clone(job.Artifacts)
	for i := range job.Artifacts {
		a := &job.Artifacts[i]
		a.id, a.Created = s.newID(), cmp.Or(a.Created, end)
		if a.Data == nil {
			a.Data = s.zipped(a.Files)
		}
		if !a.Expired {
			s.blobs[fmt.Sprint("artifact-", a.id)] = a.Data
		}
		if !a.Unlogged {
			log += fmt.Sprintf("Artifact %s has been successfully uploaded! Final size is %d bytes. Artifact ID is %d\n", a.Name, len(a.Data), a.id)
		}
	}
	if job.Log != "" {
		s.blobs[fmt.Sprint("log-", job.ID)] = []byte(log)
	}
	s.jobsByID[job.ID] = &job
	return job
}

func (s *Server) zipped(files map[string]string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create(name)
		if err == nil {
			_, err = entry.Write([]byte(files[name]))
		}
		s.check(err)
	}
	s.check(archive.Close())
	return out.Bytes()
}

func (s *Server) check(err error) {
	if err != nil {
		s.t.Errorf("fake GitHub: %v", err)
	}
}

// WorkflowRunEvent returns the payload of the workflow_run event for a run's latest attempt.
func (s *Server) WorkflowRunEvent(r *Run) []byte {
	defer s.lock()()
	return s.event(object{"action": "completed", "workflow_run": s.renderRun(r)})
}

func (s *Server) event(payload object) []byte {
	payload["repository"] = renderRepo("")
	data, err := json.Marshal(payload)
	s.check(err)
	return data
}
