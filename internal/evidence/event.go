package evidence

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// Event is a Kubernetes Event, from either API or from kubectl's text.
type Event struct {
	Warning         bool
	Reason, Message string
	Count           int
	// First and Last are zero where the source gives only ages.
	First, Last time.Time
	// ObjectUID tells apart objects that had one name.
	ObjectUID string

	about             Key
	uid               string
	file, text        string
	line              int
	firstAge, lastAge time.Duration
}

func newEvent(doc *lazyyaml.Node) *Event {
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
		about:     Key{TypeOf(about.Str("kind"), about.Str("apiVersion")), about.Str("namespace"), about.Str("name")},
		uid:       doc.Str("metadata", "uid"), file: message.File, line: message.Line, text: message.Text,
	}
	if doc.Get("lastSeenSeconds") != nil {
		event.lastAge = time.Duration(doc.Int("lastSeenSeconds")) * time.Second
		event.firstAge = max(event.lastAge, time.Duration(doc.Int("firstSeenSeconds"))*time.Second)
	}
	detach(&event.Reason, &event.Message, &event.ObjectUID, &event.uid, &event.text, &event.about.Type, &event.about.Namespace, &event.about.Name)
	return event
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
	return Quote{File: e.file, Line: e.line, Text: cmp.Or(e.text, e.Message), Time: e.Last, Clock: "event", Count: e.Count, First: e.First}
}

func (e *Event) compare(other *Event) int {
	return cmp.Or(e.Last.Compare(other.Last), cmp.Compare(other.lastAge, e.lastAge), cmp.Compare(e.Count, other.Count),
		cmp.Compare(e.Message, other.Message), cmp.Compare(e.file, other.file), cmp.Compare(e.line, other.line))
}

// eventLog reads the events.log that Cluster API's test framework writes.
type eventLog struct {
	file      string
	namespace string
	events    []*Event
}

func isEventLog(head []byte) bool {
	return bytes.HasPrefix(head, []byte("[New Event] ")) || bytes.HasPrefix(head, []byte("[Updated Event] "))
}

var (
	dumpedTime  = regexp.MustCompile(`(FirstTimestamp|LastTimestamp):(?:v1\.Time\{Time:)?time\.Date\((\d{4}), time\.(\w+), (\d+), (\d+), (\d+), (\d+)`)
	dumpedCount = regexp.MustCompile(`\bCount:(\d+)`)
)

func (l *eventLog) add(number int, line []byte) {
	if isEventLog(line) {
		_, name, _ := strings.Cut(string(line), "] ")
		l.namespace, _, _ = strings.Cut(name, "/")
		l.events = append(l.events, &Event{Count: 1, uid: name, file: l.file, line: number})
		return
	}
	if len(l.events) == 0 {
		return
	}
	event := l.events[len(l.events)-1]
	switch key, value, _ := strings.Cut(strings.TrimSpace(string(line)), ": "); key {
	case "resource":
		if parts := strings.Split(value, "/"); len(parts) >= 3 {
			event.about = Key{TypeOf(parts[len(parts)-2], parts[0]), l.namespace, parts[len(parts)-1]}
		}
	case "reason":
		event.Reason = value
	case "message":
		event.Message, event.line = value, number
	case "full":
		readEventDump(event, value)
	}
}

// readEventDump takes what only the record's Go dump has: the type, the count and the times.
func readEventDump(event *Event, dump string) {
	event.Warning = strings.Contains(dump, `Type:"Warning"`)
	if count := dumpedCount.FindStringSubmatch(dump); count != nil {
		event.Count, _ = strconv.Atoi(count[1])
	}
	for _, match := range dumpedTime.FindAllStringSubmatch(dump, 2) {
		at, _ := time.Parse("2006 January 2 15 4 5", strings.Join(match[2:], " "))
		if match[1] == "FirstTimestamp" {
			event.First = at
		} else {
			event.Last = at
		}
	}
}
