package github

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// Trigger is what the bot reads from the event that started its workflow.
type Trigger struct {
	// Repository is zero for an event that has none, such as a schedule.
	Repository Repository
	// Run is set for workflow_run, and Pull for the events of a pull request.
	Run  *Run
	Pull *Pull
}

// ReadTrigger reads the payload of an event, from the file at GITHUB_EVENT_PATH. It decodes into types, since a plain map rounds large ids.
func ReadTrigger(event, file string) (Trigger, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return Trigger{}, fmt.Errorf("cannot read the event: %w", err)
	}
	var raw struct {
		Repo rawRepository `json:"repository"`
		Run  *rawRun       `json:"workflow_run"`
		Pull *rawPull      `json:"pull_request"`
	}
	if err := json.Unmarshal(data, &raw); err != nil {
		return Trigger{}, fmt.Errorf("cannot read the event in %s: %w", file, err)
	}
	trigger := Trigger{Repository: Repository(raw.Repo)}
	// The events of a deployment also name a run: the one that deployed, which is not the one to triage.
	if raw.Run != nil && !strings.HasPrefix(event, "deployment") {
		trigger.Run = new(raw.Run.plain())
	}
	if raw.Pull != nil {
		trigger.Pull = new(raw.Pull.plain())
	}
	return trigger, nil
}
