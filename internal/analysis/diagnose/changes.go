package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// maxFacts bounds what one row of a timeline says of a change.
const maxFacts = 3

// describeTransition says how two states of an object differ, or returns "" if they do in nothing that a reader would follow.
// Either state is nil where the object does not exist.
func describeTransition(before, after *object) string {
	switch {
	case after == nil:
		return "is gone"
	case before == nil:
		return "is created"
	case isDeleting(after) && isDeleting(before):
		return ""
	case isDeleting(after):
		return "its deletion begins"
	}
	known := factsOf(before)
	news := slices.DeleteFunc(factsOf(after), func(fact string) bool { return slices.Contains(known, fact) })
	if after.Int("metadata", "generation") != before.Int("metadata", "generation") {
		news = slices.Insert(news, 0, "its spec is changed")
	}
	if after.Type == "Node" && before.Str("spec", "unschedulable") == "true" && after.Str("spec", "unschedulable") != "true" {
		news = append(news, "is uncordoned")
	}
	return strings.Join(news[:min(len(news), maxFacts)], "; ")
}

func isDeleting(o *object) bool { return o.Get("metadata", "deletionTimestamp") != nil }

// factsOf lists what holds of a state, each fact in the words for its coming true.
func factsOf(o *object) (facts []string) {
	if o.Type == "Pod" {
		return podFacts(o)
	}
	for _, c := range o.Conditions() {
		// Progress is what the other facts tell of.
		if c.Type != "Progressing" || c.Status != "True" {
			facts = append(facts, code(strings.TrimSpace(c.Type+"="+c.Status+" "+c.Reason)))
		}
	}
	if phase := o.Str("status", "phase"); phase != "" {
		facts = append(facts, "is "+code(phase))
	}
	if wanted := o.Int("spec", "replicas"); o.Get("status", "replicas") != nil {
		facts = append(facts, fmt.Sprintf("%d of %d replicas are ready", o.Int("status", "readyReplicas"), wanted))
	}
	if o.Type == "Node" && o.Str("spec", "unschedulable") == "true" {
		facts = append(facts, "is cordoned")
	}
	return facts
}

func podFacts(pod *object) (facts []string) {
	if scheduled := pod.Condition("PodScheduled"); scheduled.Status == "False" {
		facts = append(facts, "cannot be scheduled")
	} else if node := pod.Str("spec", "nodeName"); node != "" {
		facts = append(facts, "is scheduled to "+code(node))
	}
	for _, container := range health.Containers(pod) {
		facts = append(facts, containerFacts(container.Name(), container.Status)...)
	}
	if reason := pod.Str("status", "reason"); reason != "" {
		facts = append(facts, "is "+code(reason))
	}
	switch {
	case health.PodReady(pod):
		facts = append(facts, "is Ready")
	case health.Started(pod):
		facts = append(facts, "is not Ready")
	}
	return facts
}

// containerFacts words an exit the same in state and in lastState, so that it is news only once.
func containerFacts(name string, status *lazyyaml.Node) (facts []string) {
	container := "container " + code(name)
	if exit := cmp.Or(status.Get("state", "terminated"), status.Get("lastState", "terminated")); exit != nil {
		facts = append(facts, fmt.Sprintf("%s ends as %s with status %d", container, code(exit.Str("reason")), exit.Int("exitCode")))
	}
	switch reason := status.Str("state", "waiting", "reason"); {
	case status.Get("state", "running") != nil && status.Int("restartCount") > 0:
		facts = append(facts, fmt.Sprintf("%s starts again (restart %d)", container, status.Int("restartCount")))
	case status.Get("state", "running") != nil:
		facts = append(facts, container+" starts")
	case reason != "" && reason != "ContainerCreating" && reason != "PodInitializing":
		facts = append(facts, container+" waits in "+code(reason))
	}
	return facts
}
