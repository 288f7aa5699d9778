package transcript

import (
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// Event is a Kubernetes event that a test framework printed in a layout of its own.
type Event struct {
	Kind, Group, Namespace, Name string
	Warning                      bool
	Reason, Message              string
	Time                         time.Time
	Line                         int
}

// eventLines reads the events that kuttl and Kubernetes' e2e framework print after a failure.
type eventLines struct {
	namespace string
}

const goTime = `(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)? [+-]\d{4}) \S+`

var (
	eventsTitle = lazyregexp.New(`events from (?:ns |namespace ")([a-z0-9-]+)`)
	// kuttlEvent has the time, type, object, action, reason, message and, in later releases, the source.
	kuttlEvent     = lazyregexp.New(goTime + `\t(Normal|Warning)\t(\w+)(?:\.(\S+))? (\S+?)(?:\.spec\.\S+)?\t[^\t]*\t([^\t]*)\t([^\t]*)`)
	frameworkEvent = lazyregexp.New(`At ` + goTime + ` - event for (\S+): \{(\S*) ?[^}]*\} (\w+): (.*)`)
	// The e2e framework prints neither an event's type nor its object's kind. The reason and the source give them.
	warningReason = lazyregexp.New(`Failed|BackOff|Unhealthy|Evicted|Err|Exceeded|OutOf|NotReady|Preempt`)
	kindBySource  = map[string]string{
		"kubelet": "Pod", "default-scheduler": "Pod", "attachdetach-controller": "Pod", "taint-controller": "Pod",
		"deployment-controller": "Deployment", "replicaset-controller": "ReplicaSet", "statefulset-controller": "StatefulSet",
		"daemonset-controller": "DaemonSet", "job-controller": "Job", "persistentvolume-controller": "PersistentVolumeClaim",
	}
)

// read reports whether the line is an event.
func (e *eventLines) read(line Line, sink Sink) bool {
	if m := matchIf(eventsTitle, line.Text, "events from n"); m != nil {
		e.namespace = strings.Clone(m[1])
	}
	event := Event{Namespace: e.namespace, Line: line.Number}
	var at string
	if m := matchIf(frameworkEvent, line.Text, " - event for "); m != nil {
		at, event.Name, event.Kind, event.Reason, event.Message = m[1], m[2], kindBySource[m[3]], m[4], m[5]
		event.Warning = warningReason.MatchString(event.Reason) || strings.HasPrefix(event.Message, "Predicate ")
	} else if containsAny(line.Text, "\tNormal\t", "\tWarning\t") {
		if m := kuttlEvent.FindStringSubmatch(line.Text); m != nil {
			at, event.Warning, event.Kind, event.Group, event.Name, event.Reason, event.Message = m[1], m[2] == "Warning", m[3], m[4], m[5], m[6], m[7]
		}
	}
	if event.Kind == "" {
		return false
	}
	if parsed, err := time.Parse("2006-01-02 15:04:05 -0700", at); err == nil && parsed.Year() > 1 {
		event.Time = parsed.UTC()
	}
	sink.Event(event)
	return true
}
