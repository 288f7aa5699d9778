package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	// searchCap is the most runs that a filtered listing returns.
	searchCap = 1000
	// checkRunOffset keeps a job's check run from sharing its id.
	checkRunOffset = 1 << 32
)

func (r *Run) latestJobs() []Job {
	return slices.DeleteFunc(slices.Clone(r.Jobs), func(j Job) bool { return j.attempt != r.attempt })
}

// conclusion is empty while the run is queued or any job is running.
func (r *Run) conclusion() string {
	if r.queued {
		return ""
	}
	jobs := r.latestJobs()
	for _, conclusion := range []string{"", "cancelled", "timed_out", "failure", "success"} {
		if slices.ContainsFunc(jobs, func(j Job) bool { return j.Conclusion == conclusion }) {
			return conclusion
		}
	}
	return "skipped"
}

func statusOf(conclusion string) string {
	if conclusion == "" {
		return "in_progress"
	}
	return "completed"
}

func (s *Server) renderRun(r *Run) object {
	pulls := []object{}
	if p := r.Pull; p != nil && !p.Fork && !s.items[p.Number-1].Closed {
		end := func(ref, sha string) object {
			return object{"ref": ref, "sha": sha, "repo": object{"id": RepoID, "url": "http://x", "name": "example-repo"}}
		}
		pulls = append(pulls, object{"id": p.Number, "number": p.Number, "url": "http://x", "head": end(p.Branch, p.Commit), "base": end(p.BaseBranch, p.BaseCommit)})
	}
	updated := r.Created
	for _, job := range r.Jobs {
		updated = slices.MaxFunc([]time.Time{updated, job.Completed}, time.Time.Compare)
	}
	actor := Maintainer
	if r.Pull != nil {
		actor = r.Pull.Author
	}
	return linked(object{
		"id": r.ID, "run_number": 1, "run_attempt": r.attempt, "name": cmp.Or(r.Name, r.Workflow), "display_title": r.Workflow, "path": r.Path,
		"workflow_id": r.workflowID(), "event": r.Event, "status": statusOf(r.conclusion()), "conclusion": orNull(r.conclusion()),
		"head_branch": r.Branch, "head_sha": r.Commit, "head_commit": nil, "html_url": r.URL(), "pull_requests": pulls,
		"repository": renderRepo(""), "head_repository": renderRepo(r.Pull.forkOwner()),
		"actor": renderUser(actor), "triggering_actor": renderUser(r.starter), "created_at": r.Created, "updated_at": updated,
	}, "url jobs_url logs_url check_suite_url cancel_url rerun_url artifacts_url workflow_url")
}

func (s *Server) onRun(serve func(call, *Run) (int, any)) handler {
	return func(c call) (int, any) {
		if i := slices.IndexFunc(s.runs, func(r *Run) bool { return r.ID == c.number("run") }); i >= 0 {
			return serve(c, s.runs[i])
		}
		return notFound()
	}
}

func (s *Server) getRun(_ call, r *Run) (int, any) { return http.StatusOK, s.renderRun(r) }

func (s *Server) listRuns(c call) (int, any) {
	first, last, _ := strings.Cut(c.param("created"), "..")
	from, _ := time.Parse(time.RFC3339, first)
	to, _ := time.Parse(time.RFC3339, last)
	workflow, branch, sha, status := c.number("workflow"), c.param("branch"), c.param("head_sha"), c.param("status")
	var listed []*Run
	for _, r := range slices.Backward(s.runs) {
		if (workflow == 0 || workflow == r.workflowID()) && (branch == "" || branch == r.Branch) && (sha == "" || sha == r.Commit) &&
			(status == "" || status == r.conclusion() || status == statusOf(r.conclusion())) &&
			(first == "" || (!r.Created.Before(from) && !r.Created.After(to))) {
			listed = append(listed, r)
		}
	}
	return http.StatusOK, object{"total_count": len(listed), "workflow_runs": page(c, listed[:min(len(listed), searchCap)], s.renderRun)}
}

func (s *Server) listJobs(c call, r *Run) (int, any) {
	jobs := r.Jobs
	if c.param("filter") != "all" {
		jobs = r.latestJobs()
	}
	return http.StatusOK, object{"total_count": len(jobs), "jobs": page(c, jobs, func(j Job) object {
		job := linked(object{
			"id": j.ID, "run_id": r.ID, "run_attempt": j.attempt, "name": j.Name, "workflow_name": r.Workflow, "head_sha": r.Commit, "head_branch": r.Branch,
			"status": statusOf(j.Conclusion), "conclusion": orNull(j.Conclusion), "runner_name": orNull(j.Runner), "labels": append([]string{}, j.Labels...),
			"created_at": j.Started, "started_at": j.Started, "completed_at": orNull(j.Completed),
			"html_url": fmt.Sprint(r.URL(), "/job/", j.ID), "check_run_url": fmt.Sprint(s.URL, "/repos/", Repo, "/check-runs/", j.ID+checkRunOffset),
		}, "url run_url")
		if len(j.Steps) > 0 {
			job["steps"] = renderAll(j.Steps, func(step Step) object {
				return object{
					"name": step.Name, "number": 1, "status": statusOf(step.Conclusion), "conclusion": orNull(step.Conclusion),
					"started_at": orNull(step.Started), "completed_at": orNull(step.Completed),
				}
			})
		}
		return with(job, "runner_id runner_group_id runner_group_name", nil)
	})}
}

func (s *Server) listArtifacts(c call, r *Run) (int, any) {
	var artifacts []Artifact
	for _, job := range r.Jobs {
		artifacts = append(artifacts, job.Artifacts...)
	}
	return http.StatusOK, object{"total_count": len(artifacts), "artifacts": page(c, artifacts, func(a Artifact) object {
		return linked(object{
			"id": a.id, "name": a.Name, "size_in_bytes": len(a.Data), "expired": a.Expired, "created_at": a.Created, "updated_at": a.Created, "expires_at": nil,
		}, "url archive_download_url")
	})}
}

func (s *Server) locateArtifact(c call) (int, any) {
	blob := "artifact-" + c.PathValue("artifact")
	if _, ok := s.blobs[blob]; !ok {
		return refuse(http.StatusGone, "Artifact has expired")
	}
	return s.redirect(c, blob)
}

func (s *Server) locateLog(c call) (int, any) {
	if job := s.jobsByID[c.number("job")]; job == nil || job.Conclusion == "" {
		return notFound()
	}
	return s.redirect(c, "log-"+c.PathValue("job"))
}

func (s *Server) listAnnotations(c call) (int, any) {
	job := s.jobsByID[c.number("check")-checkRunOffset]
	if job == nil {
		return notFound()
	}
	return http.StatusOK, page(c, job.Annotations, func(message string) object {
		annotation := object{"path": ".github", "blob_href": "", "start_line": 1, "end_line": 1, "annotation_level": "failure", "message": message}
		return with(annotation, "start_column end_column title raw_details", nil)
	})
}

// rerun queues an attempt, which AddAttempt then completes.
func (s *Server) rerun(_ call, r *Run) (int, any) {
	if r.conclusion() == "" {
		return refuse(http.StatusForbidden, "This workflow is already running")
	}
	r.attempt, r.queued, r.starter = r.attempt+1, true, s.settings.Login
	return http.StatusCreated, object{}
}

func renderWorkflow(r *Run) object {
	workflow := linked(object{"id": r.workflowID(), "name": r.Workflow, "path": r.Path, "state": "active"}, "url html_url badge_url")
	return with(workflow, "created_at updated_at", time.Unix(0, 0).UTC())
}

// workflows returns the first run of each workflow.
func (s *Server) workflows() (first []*Run) {
	for _, r := range s.runs {
		if !slices.ContainsFunc(first, func(other *Run) bool { return other.Path == r.Path }) {
			first = append(first, r)
		}
	}
	return first
}

func (s *Server) listWorkflows(c call) (int, any) {
	workflows := s.workflows()
	return http.StatusOK, object{"total_count": len(workflows), "workflows": page(c, workflows, renderWorkflow)}
}

func (s *Server) getWorkflow(c call) (int, any) {
	for _, r := range s.workflows() {
		if r.workflowID() == c.number("workflow") {
			return http.StatusOK, renderWorkflow(r)
		}
	}
	return notFound()
}
