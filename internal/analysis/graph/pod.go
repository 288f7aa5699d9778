package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// startGrace is how long a Pod may take to come up before its not being ready means anything.
const startGrace = time.Minute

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

// PodReady reports whether the Pod passes its readiness checks.
func PodReady(pod *Object) bool {
	if ready := pod.Condition("Ready"); ready.Status != "" {
		return ready.Status == "True"
	}
	statuses := pod.Items("status", "containerStatuses")
	return pod.Str("status", "phase") == "Running" && !slices.ContainsFunc(statuses, func(status *lazyyaml.Node) bool { return status.Str("ready") != "true" })
}

func scheduled(pod *Object) bool {
	if condition := pod.Condition("PodScheduled"); condition.Status != "" {
		return condition.Status == "True"
	}
	return pod.Str("spec", "nodeName") != "" || pod.Str("status", "phase") != "Pending" || Culprit(pod).waiting() != ""
}

// Started reports whether the Pod has got as far as running, pulling or creating a container.
func Started(pod *Object) bool {
	return slices.ContainsFunc(Containers(pod), func(c Container) bool {
		return c.Status != nil && (!c.starting() || c.Status.Int("restartCount") > 0) && len(c.Status.Items("state")) > 0
	})
}

// initializing reports whether the Pod is held up by its culprit, an init container that still runs.
func initializing(pod *Object, culprit Container) bool {
	return pod.Str("status", "phase") == "Pending" && culprit.Status.Get("state", "running") != nil &&
		slices.Contains(pod.Items("status", "initContainerStatuses"), culprit.Status)
}

func (g *Graph) pod(pod *Object) *Trouble {
	phase := pod.Str("status", "phase")
	if phase == "Succeeded" || phase == "" && pod.Inert || phase == "Failed" && replaced(pod) {
		return nil
	}
	if PodReady(pod) {
		return g.flapping(pod)
	}
	trouble := g.podFault(pod)
	if trouble == nil {
		culprit := Culprit(pod)
		trouble = fieldTrouble(Waiting, cmp.Or(culprit.waiting(), "NotReady"), "is "+cmp.Or(culprit.waiting(), phase)+" and not ready", pod.Get("status", "phase"))
		if initializing(pod, culprit) {
			trouble.Reason, trouble.Why = "Initializing", "init container "+culprit.Name()+" has not finished"
		}
		if ready := pod.Condition("Ready"); ready.Status != "" {
			trouble.Quote = ready.Quote()
		}
	}
	if age, known := pod.Age(g.Now); known && age < startGrace && (trouble.Level == Waiting || trouble.Reason == "Unhealthy") {
		trouble.Level = Faint
	}
	trouble.Since = cmp.Or(pod.Condition("Ready").Since, pod.Created())
	return trouble
}

func (g *Graph) podFault(pod *Object) *Trouble {
	if reason := pod.Get("status", "reason"); reason != nil && pod.Str("status", "phase") == "Failed" {
		message := cmp.Or(pod.Get("status", "message"), reason)
		return fieldTrouble(Failing, reason.Value, strings.TrimSuffix(reason.Value+": "+message.Value, ": "+reason.Value), message)
	}
	if condition := pod.Condition("PodScheduled"); condition.Status == "False" && condition.Message != "" {
		return conditionTrouble(Failing, condition)
	}
	culprit := Culprit(pod)
	if exit := culprit.Exit(); exit != nil && culprit.blame() > 3 && (culprit.waiting() == "" || culprit.waiting() == "CrashLoopBackOff") {
		return crash(Failing, culprit)
	}
	if state := culprit.Status.Get("state", "waiting"); culprit.waiting() != "" && !culprit.starting() {
		// The kubelet alternates between these two.
		reason := strings.Replace(culprit.waiting(), "ErrImagePull", "ImagePullBackOff", 1)
		return &Trouble{Level: Failing, Reason: reason, Why: strings.TrimSuffix(culprit.waiting()+": "+state.Str("message"), ": "), Quote: evidence.QuoteFields(state, "reason", "message")}
	}
	if complaints := g.Complaints(pod); len(complaints) > 0 {
		last := complaints[len(complaints)-1]
		if missingDriver.MatchString(last.Message) {
			return eventTrouble(Waiting, last)
		}
		return eventTrouble(Failing, last)
	}
	return nil
}

func crash(level Level, c Container) *Trouble {
	exit := c.Exit()
	why := fmt.Sprintf("container %s ended with %s, exit code %d", c.Name(), cmp.Or(exit.Str("reason"), "an error"), exit.Int("exitCode"))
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

// flapping is the trouble of a Pod that was caught between two restarts.
func (g *Graph) flapping(pod *Object) *Trouble {
	const shortest, longest = 90 * time.Second, 5 * time.Minute
	if !slices.ContainsFunc(pod.Items("status", "containerStatuses"), func(s *lazyyaml.Node) bool { return s.Int("restartCount") >= 2 }) {
		return nil
	}
	for _, c := range Containers(pod) {
		exit, started := c.Exit(), c.Status.Time("state", "running", "startedAt")
		if c.Status.Int("restartCount") < 2 || exit == nil || started.IsZero() {
			continue
		}
		lasted := exit.Time("finishedAt").Sub(exit.Time("startedAt"))
		if lasted <= 2*longest && g.Now.Sub(started) < min(max(2*lasted, shortest), longest) {
			return crash(Faint, c)
		}
	}
	return nil
}

// replaced reports whether the work of a failed Pod has been done by another.
func replaced(pod *Object) bool {
	if owner := pod.Owner; owner != nil && owner.Type == "Job" && (completed(owner) || rerun(owner)) {
		return true
	}
	return slices.ContainsFunc(Siblings(pod), func(other *Object) bool {
		later := other.Created().IsZero() || !other.Created().Before(pod.Created())
		return later && (PodReady(other) || other.Str("status", "phase") == "Succeeded")
	})
}

// Siblings lists the other Pods of the same workload.
func Siblings(pod *Object) []*Object {
	var siblings []*Object
	workload := normalize.Name(pod.Name)
	for _, other := range pod.Cluster.In("Pod", pod.Namespace) {
		if other != pod && (other.Owner != nil && other.Owner == pod.Owner && pod.Owner.Type != "Node" || normalize.Name(other.Name) == workload) {
			siblings = append(siblings, other)
		}
	}
	return siblings
}

// Pulling returns the event with which a pull began that has not ended, or nil.
func Pulling(pod *Object) *evidence.Event {
	for _, event := range slices.Backward(pod.Events) {
		if event.Reason != "Pulling" || !current(pod, event) {
			continue
		}
		image := strings.TrimPrefix(event.Message, "Pulling image ")
		ended := slices.ContainsFunc(pod.Events, func(e *evidence.Event) bool {
			return e.Reason != "Pulling" && current(pod, e) && strings.Contains(e.Message, image)
		})
		if !ended {
			return event
		}
	}
	return nil
}
