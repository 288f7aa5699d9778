package health

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// startGrace is how long a Pod may take to come up before its not being ready means anything.
const startGrace = time.Minute

// MissingDriver matches the kubelet's words for a CSI driver that has not registered. Its group is the driver.
var MissingDriver = regexp.MustCompile(`driver name (\S+) not found in the list of registered CSI drivers`)

// PodReady reports whether the Pod passes its readiness checks.
func PodReady(pod *Object) bool {
	if ready := pod.Condition("Ready"); ready.Status != "" {
		return ready.Status == "True"
	}
	statuses := pod.Items("status", "containerStatuses")
	return pod.Str("status", "phase") == "Running" && !slices.ContainsFunc(statuses, func(status *lazyyaml.Node) bool { return status.Str("ready") != "true" })
}

// Scheduled reports whether the Pod has been given a Node.
func Scheduled(pod *Object) bool {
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

// Initializing reports whether the Pod is held up by its culprit, an init container that still runs.
func Initializing(pod *Object, culprit Container) bool {
	return pod.Str("status", "phase") == "Pending" && culprit.Status.Get("state", "running") != nil &&
		slices.Contains(pod.Items("status", "initContainerStatuses"), culprit.Status)
}

func (h *Health) pod(pod *Object) *Trouble {
	phase := pod.Str("status", "phase")
	if phase == "Succeeded" || phase == "" && pod.Inert || phase == "Failed" && h.replaced(pod) {
		return nil
	}
	if PodReady(pod) {
		return h.flapping(pod)
	}
	trouble := h.podFault(pod)
	if trouble == nil {
		culprit := Culprit(pod)
		trouble = FieldTrouble(Waiting, cmp.Or(culprit.waiting(), "NotReady"), "is "+cmp.Or(culprit.waiting(), phase)+" and not ready", pod.Get("status", "phase"))
		if Initializing(pod, culprit) {
			trouble.Reason, trouble.Why = "Initializing", "init container "+culprit.Name()+" has not finished"
		}
		if ready := pod.Condition("Ready"); ready.Status != "" {
			trouble.Quote = ready.Quote()
		}
	}
	if age, known := pod.Age(h.Now); known && age < startGrace && (trouble.Level == Waiting || trouble.Reason == "Unhealthy") {
		trouble.Level = Faint
	}
	trouble.Since = cmp.Or(pod.Condition("Ready").Since, pod.Created())
	return trouble
}

func (h *Health) podFault(pod *Object) *Trouble {
	if reason := pod.Get("status", "reason"); reason != nil && pod.Str("status", "phase") == "Failed" {
		message := cmp.Or(pod.Get("status", "message"), reason)
		return FieldTrouble(Failing, reason.Value, strings.TrimSuffix(reason.Value+": "+message.Value, ": "+reason.Value), message)
	}
	if condition := pod.Condition("PodScheduled"); condition.Status == "False" && condition.Message != "" {
		return ConditionTrouble(Failing, condition)
	}
	culprit := Culprit(pod)
	if exit := culprit.Exit(); exit != nil && culprit.blame() > 3 && (culprit.waiting() == "" || culprit.waiting() == "CrashLoopBackOff") {
		return Crash(Failing, culprit)
	}
	if state := culprit.Status.Get("state", "waiting"); culprit.waiting() == "CrashLoopBackOff" && len(pod.Logs) > 0 {
		// A table does not say how the container ended. Its log may.
		return &Trouble{Level: Failing, Reason: "Crashed", Why: "is in CrashLoopBackOff", Quote: evidence.QuoteFields(state, "reason", "message")}
	}
	if state := culprit.Status.Get("state", "waiting"); culprit.waiting() != "" && !culprit.starting() {
		// The kubelet alternates between these two.
		reason := strings.Replace(culprit.waiting(), "ErrImagePull", "ImagePullBackOff", 1)
		return &Trouble{Level: Failing, Reason: reason, Why: strings.TrimSuffix(culprit.waiting()+": "+state.Str("message"), ": "), Quote: evidence.QuoteFields(state, "reason", "message")}
	}
	if complaints := h.Complaints(pod); len(complaints) > 0 {
		last := complaints[len(complaints)-1]
		if MissingDriver.MatchString(last.Message) {
			return eventTrouble(Waiting, last)
		}
		return eventTrouble(Failing, last)
	}
	return nil
}

// flapping is the trouble of a Pod that was caught between two restarts.
func (h *Health) flapping(pod *Object) *Trouble {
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
		if lasted <= 2*longest && h.Now.Sub(started) < min(max(2*lasted, shortest), longest) {
			return Crash(Faint, c)
		}
	}
	return nil
}

// replaced reports whether the work of a failed Pod has been done by another.
func (h *Health) replaced(pod *Object) bool {
	if owner := pod.Owner; owner != nil && owner.Type == "Job" && (completed(owner) || rerun(owner)) {
		return true
	}
	return slices.ContainsFunc(h.Siblings(pod), func(other *Object) bool {
		later := other.Created().IsZero() || !other.Created().Before(pod.Created())
		return later && (PodReady(other) || other.Str("status", "phase") == "Succeeded")
	})
}

// Siblings lists the other Pods of the same workload.
func (h *Health) Siblings(pod *Object) []*Object {
	siblings := slices.Clone(h.namespace(pod).podsNamed(normalize.Name(pod.Name)))
	if pod.Owner != nil && pod.Owner.Type != "Node" {
		for _, other := range pod.Owner.Owned {
			if other.Type == "Pod" && other.Owner == pod.Owner && other.Namespace == pod.Namespace {
				siblings = append(siblings, other)
			}
		}
	}
	slices.SortStableFunc(siblings, func(a, b *Object) int { return cmp.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(slices.Compact(siblings), func(other *Object) bool { return other == pod })
}

// Pulling returns the event with which a pull began that has not ended, or nil.
func Pulling(pod *Object) *evidence.Event {
	var pulls []*evidence.Event
	var others []string
	ended := map[string]bool{}
	for _, event := range pod.Events {
		switch {
		case !current(pod, event):
		case event.Reason == "Pulling":
			pulls = append(pulls, event)
		default:
			others = append(others, event.Message)
			if parts := strings.SplitN(event.Message, `"`, 3); len(parts) == 3 {
				ended[`"`+parts[1]+`"`] = true
			}
		}
	}
	for _, event := range slices.Backward(pulls) {
		image := strings.TrimPrefix(event.Message, "Pulling image ")
		if !ended[image] && !slices.ContainsFunc(others, func(message string) bool { return strings.Contains(message, image) }) {
			return event
		}
		ended[image] = true
	}
	return nil
}
