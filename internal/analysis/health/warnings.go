package health

import (
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
)

// staleAfter is the age at which a warning no longer stands. Controllers retry at least every 17 minutes.
const staleAfter = 20 * time.Minute

// maxWarnings bounds what is read of one object, since every rule goes through it. Older warnings add nothing.
const maxWarnings = 100

// Complaints lists the warnings about an object that still stand, the latest last. The list is shared, and must not be changed.
func (h *Health) Complaints(o *Object) []*evidence.Event {
	if len(o.Events) == 0 {
		return nil
	}
	standing, known := h.complaints[o]
	if !known {
		standing = slices.Clip(h.findComplaints(o))
		h.complaints[o] = standing
	}
	return standing
}

func (h *Health) findComplaints(o *Object) []*evidence.Event {
	if !slices.ContainsFunc(o.Events, isComplaint) {
		return nil
	}
	var standing []*evidence.Event
	stands := h.standing(o)
	refused := o.Condition("ReplicaFailure").Status == "True"
	overtaken := map[string]bool{}
	for _, event := range slices.Backward(o.Events) {
		topic := topicOf(event)
		if len(standing) == maxWarnings {
			break
		}
		// A controller that fails in two ways by turns has not got past either.
		byTurns := strings.Contains(o.Group, ".") && len(standing) > 0 && event.Count > 1 && standing[0].Last.Sub(event.Last) < event.Span()
		if isComplaint(event) && (!overtaken[topic] || byTurns) && stands(event) {
			standing = append(standing, event)
		}
		overtaken[topic] = topic != ""
		switch event.Reason {
		case "SuccessfulCreate":
			overtaken["FailedCreate"] = overtaken["FailedCreate"] || !refused
		case "Pulling", "Pulled", "Created", "Started":
			overtaken["sandbox"] = true
		}
	}
	slices.Reverse(standing)
	return standing
}

func isComplaint(event *evidence.Event) bool {
	return event.Warning || event.Reason == "FailedBinding" || event.Reason == "Killing" && strings.Contains(event.Message, " probe")
}

// topicOf names what an event is about, where a later event on the same topic replaces it.
func topicOf(event *evidence.Event) string {
	switch event.Reason {
	case "FailedCreatePodSandBox", "NetworkNotReady":
		return "sandbox"
	case "Failed":
		image, _, _ := strings.Cut(event.Message, `": `)
		return image
	case "Unhealthy", "Killing", "BackOff", "FailedMount", "FailedAttachVolume", "ProvisioningFailed":
		// These come in several wordings at once, of which the latest is often the least telling.
		return ""
	}
	return event.Reason
}

func current(o *Object, event *evidence.Event) bool {
	return event.ObjectUID == "" || o.UID == "" || event.ObjectUID == o.UID || o.Type == "Node" || o.Get("metadata", "annotations", "kubernetes.io/config.mirror") != nil
}

// standing returns the test of whether a warning still holds of the object as it is now.
func (h *Health) standing(o *Object) func(*evidence.Event) bool {
	if o.Uncollected {
		return func(event *evidence.Event) bool { return event.Age(h.Now) <= staleAfter }
	}
	if o.Type == "Pod" {
		return h.standingOfPod(o)
	}
	wanted := o.Int("spec", "replicas")
	filled := o.Type == "ReplicaSet" && wanted > 0 && max(o.Int("status", "replicas"), len(o.Owned)) >= wanted
	return func(event *evidence.Event) bool {
		if event.Reason == "FailedCreate" {
			return !filled && current(o, event)
		}
		return current(o, event) && (event.Age(h.Now) <= staleAfter || o.Type == "PersistentVolumeClaim")
	}
}

func (h *Health) standingOfPod(pod *Object) func(*evidence.Event) bool {
	scheduled, started, pulling := Scheduled(pod), Started(pod), Pulling(pod) != nil
	lacksImage := slices.ContainsFunc(Containers(pod), func(c Container) bool { return strings.Contains(c.waiting(), "Image") })
	return func(event *evidence.Event) bool {
		switch event.Reason {
		case "FailedScheduling":
			return !scheduled
		case "FailedCreatePodSandBox", "NetworkNotReady":
			// A Pod that is deleted for this comes back under its name, and fails the same way.
			return !started && event.Age(h.Now) <= staleAfter
		case "FailedMount", "FailedAttachVolume", "FailedMapVolume":
			return current(pod, event) && !started && !pulling && event.Age(h.Now) <= staleAfter/2
		}
		if strings.Contains(event.Message, "pull") || strings.Contains(event.Message, "Pull") {
			return current(pod, event) && lacksImage
		}
		return current(pod, event) && event.Age(h.Now) <= staleAfter
	}
}

// repeatedWarnings is the trouble of a healthy-looking object about which warnings keep coming.
func (h *Health) repeatedWarnings(o *Object) *Trouble {
	const often, lately = 3, 5 * time.Minute
	for _, event := range slices.Backward(h.Complaints(o)) {
		if event.Count >= often && event.Age(h.Now) <= lately {
			return eventTrouble(Faint, event)
		}
	}
	return nil
}
