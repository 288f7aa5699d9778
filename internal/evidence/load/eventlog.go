package load

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// eventLog reads the events.log that Cluster API's test framework writes.
type eventLog struct {
	file      string
	namespace string
	events    []*evidence.Event
}

func isEventLog(head []byte) bool {
	return bytes.HasPrefix(head, []byte("[New Event] ")) || bytes.HasPrefix(head, []byte("[Updated Event] "))
}

var (
	dumpedTime  = lazyregexp.New(`(FirstTimestamp|LastTimestamp):(?:v1\.Time\{Time:)?time\.Date\((\d{4}), time\.(\w+), (\d+), (\d+), (\d+), (\d+)`)
	dumpedCount = lazyregexp.New(`\bCount:(\d+)`)
)

func (l *eventLog) add(number int, line []byte) {
	if isEventLog(line) {
		_, name, _ := strings.Cut(string(line), "] ")
		l.namespace, _, _ = strings.Cut(name, "/")
		l.events = append(l.events, &evidence.Event{Count: 1, UID: name, File: l.file, Line: number})
		return
	}
	if len(l.events) == 0 {
		return
	}
	event := l.events[len(l.events)-1]
	switch key, value, _ := strings.Cut(strings.TrimSpace(string(line)), ": "); key {
	case "resource":
		if parts := strings.Split(value, "/"); len(parts) >= 3 {
			event.About = evidence.Key{Type: evidence.TypeOf(parts[len(parts)-2], parts[0]), Namespace: l.namespace, Name: parts[len(parts)-1]}
		}
	case "reason":
		event.Reason = value
	case "message":
		event.Message, event.Line = value, number
	case "full":
		readEventDump(event, value)
	}
}

// readEventDump takes what only the record's Go dump has: the type, the count and the times.
func readEventDump(event *evidence.Event, dump string) {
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
