package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Container is one container of a Pod. Either part can be nil.
type Container struct {
	Spec, Status *lazyyaml.Node
}

// Name returns the container's name.
func (c Container) Name() string { return cmp.Or(c.Status.Str("name"), c.Spec.Str("name")) }

// Exit returns the state in which the container, or its previous instance, ended.
func (c Container) Exit() *lazyyaml.Node {
	return cmp.Or(c.Status.Get("state", "terminated"), c.Status.Get("lastState", "terminated"))
}

func (c Container) waiting() string { return c.Status.Str("state", "waiting", "reason") }

func (c Container) starting() bool {
	return c.waiting() == "ContainerCreating" || c.waiting() == "PodInitializing"
}

// blame ranks how likely the container is to be what is wrong with its Pod.
func (c Container) blame() int {
	restarted := min(c.Status.Int("restartCount"), 1)
	switch ended := c.Status.Get("state", "terminated"); {
	case c.waiting() != "" && !c.starting():
		return 6
	case ended != nil && (ended.Int("exitCode") != 0 || ended.Str("reason") != "Completed"):
		return 5
	case ended != nil && (restarted == 0 || c.Status.Str("ready") == "true"):
		return -1
	case c.starting():
		return 2
	case c.Status.Str("ready") != "true":
		return 3 + restarted
	}
	return restarted
}

// Containers lists a Pod's containers, init containers first.
func Containers(pod *Object) []Container {
	var all []Container
	specs := slices.Concat(pod.Items("spec", "initContainers"), pod.Items("spec", "containers"))
	for _, status := range slices.Concat(pod.Items("status", "initContainerStatuses"), pod.Items("status", "containerStatuses")) {
		container := Container{Status: status}
		if at := slices.IndexFunc(specs, func(spec *lazyyaml.Node) bool { return spec.Str("name") == status.Str("name") }); at >= 0 {
			container.Spec = specs[at]
			specs = slices.Delete(specs, at, at+1)
		}
		all = append(all, container)
	}
	for _, spec := range specs {
		all = append(all, Container{Spec: spec})
	}
	return all
}

// Culprit returns the container that is most likely to be what is wrong with the Pod.
func Culprit(pod *Object) Container {
	containers := Containers(pod)
	if len(containers) == 0 {
		return Container{}
	}
	return slices.MaxFunc(containers, func(a, b Container) int { return cmp.Compare(a.blame(), b.blame()) })
}

// Crash is the trouble of a container that ended.
func Crash(level Level, c Container) *Trouble {
	exit := c.Exit()
	// A table's row names no container.
	why := strings.TrimSpace("container "+c.Name()) + " ended with " + cmp.Or(exit.Str("reason"), "an error")
	if code := exit.Str("exitCode"); code != "" {
		why += ", exit code " + code
	}
	if restarts := c.Status.Int("restartCount"); restarts > 0 {
		why += fmt.Sprintf(" (restart %d)", restarts)
	}
	reason := "Crashed"
	if exit.Str("reason") == "OOMKilled" {
		reason = "OOMKilled"
	}
	return &Trouble{Level: level, Reason: reason, Why: why, Quote: ExitQuote(c)}
}

// ExitQuote quotes how the container ended.
func ExitQuote(c Container) evidence.Quote {
	return evidence.QuoteFields(c.Exit(), "exitCode", "reason").At(c.Exit().Time("finishedAt"), "container status")
}
