package kubectl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

const (
	lastSeen  = "lastSeenSeconds"
	firstSeen = "firstSeenSeconds"
)

// eventColumns serves both commands in all their layouts, so its keys are in capitals and unspaced.
var eventColumns = layout{
	"TYPE":          text("type"),
	"REASON":        text("reason"),
	"MESSAGE":       eventMessage,
	"AGE":           eventAge,
	"LASTSEEN":      each(eventAge, timestamp("lastTimestamp")),
	"FIRSTSEEN":     each(age(firstSeen), timestamp("firstTimestamp")),
	"COUNT":         numbers("count"),
	"FROM":          eventSource,
	"SOURCE":        eventSource,
	"SUBOBJECT":     text("involvedObject.fieldPath"),
	"SUBOBJECTPATH": text("involvedObject.fieldPath"),
}

var (
	repeated    = lazyregexp.New(`^(\S+) \(x(\d+) over (\S+)\)$`)
	fieldPrefix = lazyregexp.New(`^(spec\.\w+\{[^}]*\}): `)
	eventSuffix = lazyregexp.New(`\.[0-9a-f]{16}$`)
	// warningLayout is cozyreport's list of warnings: time, namespace/Kind/name, reason and message.
	warningLayout = lazyregexp.New(`^(\d{4}-\d\d-\d\dT\S+|null|<nil>|<none>)?\t([a-z0-9-]*|<none>)/([A-Z]\w*/\S+)\t(\S*)(?:\t(.*))?$`)
)

func eventAge(to *lazyyaml.Node, f *field) {
	if m := repeated.FindStringSubmatch(f.value); m != nil {
		putAge(to, f.line, lastSeen, m[1])
		putNumber(to, f.line, "count", m[2])
		putAge(to, f.line, firstSeen, m[3])
	} else {
		putAge(to, f.line, lastSeen, f.value)
	}
}

func eventMessage(to *lazyyaml.Node, f *field) {
	message := f.prose()
	if m := fieldPrefix.FindStringSubmatch(message); m != nil {
		put(to, f.line, "involvedObject.fieldPath", m[1])
		message = message[len(m[0]):]
	}
	put(to, f.line, "message", message)
}

// eventSource reads "kubelet", "kubelet, node-1" and the old "{kubelet node-1}".
func eventSource(to *lazyyaml.Node, f *field) {
	parts := splitList(strings.Trim(f.value, "{}"))
	for i, path := range []string{"source.component", "source.host"} {
		if i < len(parts) {
			put(to, f.line, path, parts[i])
		}
	}
}

// addEvent records a row of events about the object that about names.
func (s *scanner) addEvent(about sighting, row *field) *lazyyaml.Node {
	about.event, about.at = true, row.line
	event := s.found.add(about)
	for _, cell := range row.kids {
		if set := eventColumns[strings.ToUpper(strings.ReplaceAll(cell.label, " ", ""))]; set != nil {
			set(event, cell)
		}
	}
	return event
}

// readEventSection reads the lines under "Events:" in a description.
func (s *scanner) readEventSection(about sighting, lines []line) {
	if end := slices.IndexFunc(lines, func(l line) bool { return banner.MatchString(l.text) }); end >= 0 {
		lines = lines[:end]
	}
	for _, row := range parseTable(lines).rows {
		event := s.addEvent(about, row)
		// A description spells out every repeat, unlike a listing.
		if event.Get("count") == nil {
			putInt(event, row.line, "count", 1)
			putAge(event, row.line, firstSeen, row.get("Age").value)
		}
	}
}

func (s *scanner) readEventRow(row *field, where place) {
	kind, name, hasObject := strings.Cut(row.get("OBJECT").value, "/")
	if !hasObject {
		kind = cmp.Or(kind, row.get("KIND").value)
		name = eventSuffix.ReplaceAllString(row.get(columnOfName).value, "")
	}
	if kind = spellKind(kind); kind == "" {
		return
	}
	event := s.addEvent(sighting{kind: kind, name: name, place: where, rank: tabulated}, row)
	if own := row.get(columnOfName).value; eventSuffix.MatchString(own) {
		put(event, row.line, "metadata.name", own)
	}
}

func warningRow(l line) *field {
	m := warningLayout.FindStringSubmatch(l.text)
	if m == nil {
		return nil
	}
	return newRow(l,
		[]string{columnOfNamespace, "LAST SEEN", "TYPE", "REASON", "OBJECT", "MESSAGE"},
		[]string{m[2], m[1], "Warning", m[4], m[3], m[5]})
}
