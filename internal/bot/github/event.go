package github

import (
	"encoding/json"
	"fmt"
	"os"

	gh "github.com/google/go-github/v62/github"
)

// Trigger is what the bot reads from the event that started its workflow.
type Trigger struct {
	// Repository is zero for an event that has none, such as a schedule.
	Repository Repository
	// Run is set for workflow_run, and Pull for the events of a pull request.
	Run  *Run
	Pull *Pull
}

// ReadTrigger reads the file at GITHUB_EVENT_PATH. It decodes into types, since a plain map rounds large ids.
func ReadTrigger(file string) (Trigger, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return Trigger{}, fmt.Errorf("cannot read the event: %w", err)
	}
	var raw struct {
		Repo *gh.Repository  `json:"repository"`
		Run  *rawRun         `json:"workflow_run"`
		Pull *gh.PullRequest `json:"pull_request"`
	}
	if err := json.Unmarshal(data, &raw); err != nil {
		return Trigger{}, fmt.Errorf("cannot read the event in %s: %w", file, err)
	}
	trigger := Trigger{Repository: plainRepository(raw.Repo)}
	if raw.Run != nil {
		trigger.Run = new(raw.Run.plain())
	}
	if raw.Pull != nil {
		trigger.Pull = new(plainPull(raw.Pull))
	}
	return trigger, nil
}
