// Package recording defines the file that `flaketriage record` writes, and reads it as evidence.
// docs/recorder.md describes the format for other tools.
package recording

import (
	"bytes"
	"strings"
	"time"
	"unicode"
)

const (
	magic = "# flaketriage recording, format "
	// version changes only when a reader of the last one would go wrong. Readers skip types that they do not know.
	version = "1"
	// Header is the first line of a recording.
	Header = magic + version + "\n"
	// MaxBody bounds a record's body.
	MaxBody = 1 << 20

	timeLayout = "2006-01-02T15:04:05.000000Z"
)

// Type says what a record tells.
type Type string

// The types of record, with the subject and body of each.
const (
	// Start begins the recording. The subject is the recorder's version, and the body the command, if there is one.
	Start Type = "start"
	// Output is a line that the command printed.
	Output Type = "output"
	// Exit is the command's end. The subject is its exit status.
	Exit Type = "exit"
	// End is the last record of a recorder that was not killed.
	End Type = "end"

	// Up says that a cluster's API server answers, for the first time or again.
	Up Type = "up"
	// Down says that it does not. The body is the error.
	Down Type = "down"
	// Left says that the cluster was deleted or replaced, or is no longer followed. The body says which.
	Left Type = "left"
	// Listed says that all objects of a kind have been recorded. The subject is a Subject without a name.
	Listed Type = "listed"
	// Unlisted says that a kind could not be listed. The body is the error.
	Unlisted Type = "unlisted"

	// Object is an object's state as JSON. Its subject, like that of the next three, is a Subject.
	Object Type = "object"
	// Deleting is an Object whose deletion has begun.
	Deleting Type = "deleting"
	// Deleted says that an object is gone.
	Deleted Type = "deleted"
	// Event is a Kubernetes Event as JSON.
	Event Type = "event"
	// Opened says that a container's log is being read, though it may stay empty. The subject is a Source.
	Opened Type = "opened"
	// Log is a line of that log.
	Log Type = "log"

	// Gap is a sentence about something that could not be recorded.
	Gap Type = "gap"
	// Dropped says that records up to its time made way for newer ones. The subject is one of the details below.
	Dropped Type = "dropped"
)

// The details that a full recording drops.
const (
	DroppedOutput  = "output"
	DroppedLogs    = "logs"
	DroppedHistory = "history"
	// DroppedObjects means that even the last states of some objects are gone.
	DroppedObjects = "objects"
)

// Record is one line of a recording: five columns with tabs between them.
type Record struct {
	Time    time.Time
	Type    Type
	Cluster string
	Subject string
	// Body may hold tabs.
	Body string
}

// Append appends the record's line to buffer.
func (r Record) Append(buffer []byte) []byte {
	buffer = r.Time.UTC().AppendFormat(buffer, timeLayout)
	for _, column := range [...]string{string(r.Type), r.Cluster, r.Subject} {
		buffer = append(append(buffer, '\t'), strings.Map(spaceForControl, column)...)
	}
	buffer = append(append(buffer, '\t'), strings.ReplaceAll(r.Body, "\n", " ")...)
	return append(buffer, '\n')
}

func spaceForControl(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

// Parse reads a line without its line break. The record shares the line's memory.
func Parse(line string) (Record, bool) {
	var columns [4]string
	for i := range columns {
		var found bool
		columns[i], line, found = strings.Cut(line, "\t")
		// An editor may have trimmed the tabs before empty columns.
		if !found && i == 0 {
			return Record{}, false
		}
	}
	at, err := time.Parse(time.RFC3339Nano, columns[0])
	return Record{Time: at.UTC(), Type: Type(columns[1]), Cluster: columns[2], Subject: columns[3], Body: line}, err == nil
}

// Is reports whether a file that starts with head, once decompressed, is a recording.
func Is(head []byte) bool {
	return bytes.HasPrefix(head, []byte(magic))
}

// Subject names an object, as "Kind.group/namespace/name".
type Subject struct {
	Kind, Group, Namespace, Name string
}

func (s Subject) String() string {
	return strings.TrimSuffix(s.Kind+"."+s.Group, ".") + "/" + s.Namespace + "/" + s.Name
}

func parseSubject(text string) (s Subject) {
	kind, rest, _ := strings.Cut(text, "/")
	s.Kind, s.Group, _ = strings.Cut(kind, ".")
	s.Namespace, s.Name, _ = strings.Cut(rest, "/")
	return s
}

// Source names one run of a container, as "namespace/pod/container/restarts/uid".
type Source struct {
	Namespace, Pod, Container string
	// Restarts counts the container's earlier runs.
	Restarts string
	// UID is the start of the Pod's UID. It tells apart Pods that had one name.
	UID string
}

func (s Source) String() string {
	return strings.Join([]string{s.Namespace, s.Pod, s.Container, s.Restarts, s.UID}, "/")
}

func parseSource(text string) Source {
	var parts [5]string
	copy(parts[:], strings.Split(text, "/"))
	return Source{Namespace: parts[0], Pod: parts[1], Container: parts[2], Restarts: parts[3], UID: parts[4]}
}
