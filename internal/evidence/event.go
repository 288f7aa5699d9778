package evidence

import (
	"cmp"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Event is a Kubernetes Event, from either API or from kubectl's text.
type Event struct {
	Warning         bool
	Reason, Message string
	Count           int
	// First and Last are zero where the source gives only ages, and nothing tells when it was printed.
	First, Last time.Time
	// ObjectUID tells apart objects that had one name.
	ObjectUID string

	// About is the object that the event is about.
	About Key
	// UID is the event's own identity, where the source gives one.
	UID string
	// File and Line are where the message stands.
	File string
	Line int

	text string
	// group is the API group of the object, where the source gives it.
	group string
	// aged is set when the source gives the ages below.
	aged              bool
	firstAge, lastAge time.Duration
}

// NewEvent reads an Event of either API. It returns nil if the document names no object or says nothing.
func NewEvent(doc *lazyyaml.Node) *Event {
	about := cmp.Or(doc.Get("involvedObject"), doc.Get("regarding"))
	message := cmp.Or(doc.Get("message"), doc.Get("note"), doc.Get("reason"))
	if about == nil || message == nil {
		return nil
	}
	created := cmp.Or(doc.Time("eventTime"), doc.Time("metadata", "creationTimestamp"))
	event := &Event{
		Warning: doc.Str("type") == "Warning", Reason: doc.Str("reason"), Message: strings.TrimSpace(message.Value),
		Count:     max(1, doc.Int("count"), doc.Int("deprecatedCount"), doc.Int("series", "count")),
		First:     cmp.Or(doc.Time("firstTimestamp"), doc.Time("deprecatedFirstTimestamp"), created),
		Last:      cmp.Or(doc.Time("series", "lastObservedTime"), doc.Time("lastTimestamp"), doc.Time("deprecatedLastTimestamp"), created),
		ObjectUID: about.Str("uid"),
		About:     Key{TypeOf(about.Str("kind"), about.Str("apiVersion")), about.Str("namespace"), about.Str("name")},
		UID:       doc.Str("metadata", "uid"), File: message.File, Line: message.Line, text: message.Text,
	}
	if group, _, found := strings.Cut(about.Str("apiVersion"), "/"); found {
		event.group = strings.Clone(group)
	}
	if doc.Get("lastSeenSeconds") != nil {
		event.aged = true
		event.lastAge = time.Duration(doc.Int("lastSeenSeconds")) * time.Second
		event.firstAge = max(event.lastAge, time.Duration(doc.Int("firstSeenSeconds"))*time.Second)
	}
	detach(&event.Reason, &event.Message, &event.ObjectUID, &event.UID, &event.text, &event.About.Type, &event.About.Namespace, &event.About.Name)
	return event
}

// Date gives an event that is known only by age its times, from when it was printed.
func (e *Event) Date(printed time.Time) {
	if e.aged && e.Last.IsZero() && !printed.IsZero() {
		printed = printed.Truncate(time.Second)
		e.First, e.Last = printed.Add(-e.firstAge), printed.Add(-e.lastAge)
	}
}

// Age returns how long ago the event was last seen. It is 0 if that is unknown.
func (e *Event) Age(now time.Time) time.Duration {
	if e.Last.IsZero() || now.IsZero() {
		return e.lastAge
	}
	return now.Sub(e.Last)
}

// Span returns for how long the event has repeated.
func (e *Event) Span() time.Duration {
	if e.First.IsZero() {
		return e.firstAge - e.lastAge
	}
	return e.Last.Sub(e.First)
}

// Quote quotes the event's message.
func (e *Event) Quote() Quote {
	return Quote{File: e.File, Line: e.Line, Text: cmp.Or(e.text, e.Message), Time: e.Last, Clock: "event", Count: e.Count, First: e.First}
}

func (e *Event) compare(other *Event) int {
	return cmp.Or(e.Last.Compare(other.Last), cmp.Compare(other.lastAge, e.lastAge), cmp.Compare(e.Count, other.Count),
		strings.Compare(e.Message, other.Message), strings.Compare(e.File, other.File), cmp.Compare(e.Line, other.Line))
}
