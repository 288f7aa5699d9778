package github

import "time"

// The raw types hold only the fields that the bot uses. go-github v62's own types fail on a whole reply when a field
// that nobody reads has another shape, as `organization` has in a push event, and `custom_properties` when one is a list.

type rawUser struct {
	Login string `json:"login"`
	Type  string `json:"type"`
}

func (u rawUser) isPerson() bool { return u.Type == "User" }

type rawLabel struct {
	Name string `json:"name"`
}

// rawRepoRef is a repository as other objects mention it. It is zero for a deleted fork.
type rawRepoRef struct {
	ID    int64   `json:"id"`
	Owner rawUser `json:"owner"`
}

type rawRepository struct {
	ID            int64  `json:"id"`
	FullName      string `json:"full_name"`
	URL           string `json:"html_url"`
	DefaultBranch string `json:"default_branch"`
	OpenItems     int    `json:"open_issues_count"`
}

type rawBranch struct {
	Ref  string     `json:"ref"`
	SHA  string     `json:"sha"`
	Repo rawRepoRef `json:"repo"`
}

type rawPull struct {
	Number int       `json:"number"`
	State  string    `json:"state"`
	User   rawUser   `json:"user"`
	Title  string    `json:"title"`
	Body   string    `json:"body"`
	Head   rawBranch `json:"head"`
	Base   rawBranch `json:"base"`
}

type rawIssue struct {
	Number    int        `json:"number"`
	User      rawUser    `json:"user"`
	Title     string     `json:"title"`
	Body      string     `json:"body"`
	State     string     `json:"state"`
	Reason    string     `json:"state_reason"`
	Locked    bool       `json:"locked"`
	Labels    []rawLabel `json:"labels"`
	Assignees []rawUser  `json:"assignees"`
	Comments  int        `json:"comments"`
	Updated   time.Time  `json:"updated_at"`
	Closed    time.Time  `json:"closed_at"`
	Pull      *struct{}  `json:"pull_request"`
}

type rawIssueEvent struct {
	Kind    string    `json:"event"`
	Label   rawLabel  `json:"label"`
	Commit  string    `json:"commit_id"`
	Actor   rawUser   `json:"actor"`
	Created time.Time `json:"created_at"`
}

type rawComment struct {
	ID        int64     `json:"id"`
	User      rawUser   `json:"user"`
	Role      string    `json:"author_association"`
	Body      string    `json:"body"`
	URL       string    `json:"html_url"`
	Created   time.Time `json:"created_at"`
	Updated   time.Time `json:"updated_at"`
	Reactions struct {
		ThumbsDown int `json:"-1"`
	} `json:"reactions"`
}

type rawWorkflow struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	Path string `json:"path"`
}

type rawRun struct {
	ID             int64      `json:"id"`
	Attempt        int        `json:"run_attempt"`
	WorkflowID     int64      `json:"workflow_id"`
	Name           string     `json:"name"`
	Path           string     `json:"path"`
	Event          string     `json:"event"`
	Conclusion     string     `json:"conclusion"`
	Branch         string     `json:"head_branch"`
	Commit         string     `json:"head_sha"`
	Repo           rawRepoRef `json:"repository"`
	HeadRepo       rawRepoRef `json:"head_repository"`
	Actor          rawUser    `json:"actor"`
	AttemptStarter rawUser    `json:"triggering_actor"`
	Created        time.Time  `json:"created_at"`
	Updated        time.Time  `json:"updated_at"`
	Pulls          []rawPull  `json:"pull_requests"`
}

type rawJob struct {
	ID          int64     `json:"id"`
	Attempt     int       `json:"run_attempt"`
	Name        string    `json:"name"`
	Status      string    `json:"status"`
	Conclusion  string    `json:"conclusion"`
	Runner      string    `json:"runner_name"`
	Labels      []string  `json:"labels"`
	Started     time.Time `json:"started_at"`
	Completed   time.Time `json:"completed_at"`
	CheckRunURL string    `json:"check_run_url"`
	Steps       []rawStep `json:"steps"`
}

type rawStep struct {
	Name       string    `json:"name"`
	Conclusion string    `json:"conclusion"`
	Started    time.Time `json:"started_at"`
	Completed  time.Time `json:"completed_at"`
}

type rawArtifact struct {
	ID      int64     `json:"id"`
	Name    string    `json:"name"`
	Bytes   int64     `json:"size_in_bytes"`
	Expired bool      `json:"expired"`
	Created time.Time `json:"created_at"`
}

type rawAnnotation struct {
	Level   string `json:"annotation_level"`
	Message string `json:"message"`
}

type rawChangedFile struct {
	Name    string `json:"filename"`
	OldName string `json:"previous_filename"`
}

type rawContent struct {
	Type     string `json:"type"`
	Path     string `json:"path"`
	Encoding string `json:"encoding"`
	Content  string `json:"content"`
}
