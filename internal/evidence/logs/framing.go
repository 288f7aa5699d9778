package logs

import (
	"bytes"
	"regexp"
)

// Stream names the container that wrote a line of a file in which several may have.
type Stream struct {
	Namespace, Pod, Container string
}

// CutPodPrefix takes off the "[pod/name/container] " of `kubectl logs --prefix`. The Stream is zero for a line without it.
func CutPodPrefix(line []byte) (Stream, []byte) {
	inside, found := bytes.CutPrefix(line, []byte("[pod/"))
	names, rest, closed := bytes.Cut(inside, []byte("]"))
	pod, container, both := bytes.Cut(names, []byte("/"))
	if !found || !closed || !both {
		return Stream{}, line
	}
	return Stream{Pod: string(pod), Container: string(container)}, bytes.TrimPrefix(rest, []byte(" "))
}

// Framing is how the lines of a file say which container wrote them.
type Framing uint8

// The framings.
const (
	Unframed Framing = iota
	podPrefix
	// stern prints "pod container text", after the namespace when it follows several.
	stern
	sternWithNamespace
)

var (
	sternLine = map[Framing]*regexp.Regexp{
		stern:              regexp.MustCompile(`^()([a-z][a-z0-9.-]*) ([a-z][a-z0-9-]*)(?: |$)`),
		sternWithNamespace: regexp.MustCompile(`^([a-z][a-z0-9-]*) ([a-z][a-z0-9.-]*) ([a-z][a-z0-9-]*)(?: |$)`),
	}
	// sternNotice is stern's own word that it follows a container, or no longer does.
	sternNotice = regexp.MustCompile(`^[+-] (?:\S+ )?\S+ › \S+$`)
)

// FramingOf tells a file's framing from its start. likeness says how much a word looks like a Pod's name, from 0 up.
func FramingOf(head []byte, likeness func(string) int) Framing {
	if bytes.HasPrefix(head, []byte("[pod/")) {
		return podPrefix
	}
	head = Uncoloured(head[:bytes.LastIndexByte(head, '\n')+1])
	if len(head) == 0 || head[0] != '+' && head[0]-'a' >= 26 {
		return Unframed
	}
	best, bestFit := Unframed, 0
	for _, framing := range [...]Framing{stern, sternWithNamespace} {
		if fit := framing.fit(head, likeness); fit > bestFit {
			best, bestFit = framing, fit
		}
	}
	return best
}

// fit wants the same names on several lines, since a sentence can start with any two words.
func (f Framing) fit(head []byte, likeness func(string) int) (fit int) {
	streams, lines := map[Stream]bool{}, 0
	for line := range bytes.Lines(head) {
		lines++
		if line = bytes.TrimSpace(line); sternNotice.Match(line) {
			continue
		}
		stream, _ := f.Cut(line)
		if stream.Pod == "" {
			return 0
		}
		streams[stream], fit = true, max(fit, likeness(stream.Pod))
	}
	if len(streams) == lines {
		return 0
	}
	return fit
}

// Cut splits a line into its container and its text. The Stream is zero for a line that names none.
func (f Framing) Cut(line []byte) (Stream, []byte) {
	switch f {
	case Unframed:
		return Stream{}, line
	case podPrefix:
		return CutPodPrefix(line)
	}
	line = Uncoloured(line)
	m := sternLine[f].FindSubmatch(line)
	if m == nil {
		return Stream{}, line
	}
	return Stream{string(m[1]), string(m[2]), string(m[3])}, line[len(m[0]):]
}

// IsNotice reports whether a line is the framing tool's own.
func (f Framing) IsNotice(line []byte) bool { return f >= stern && sternNotice.Match(Uncoloured(line)) }

// IsEntry reports whether a line starts as those of a structured or timestamped log do.
func IsEntry(line []byte) bool {
	stamp, _ := cutPrefix(line)
	return stamp != nil || isStructured(line) || !journalTime(line).IsZero() || bytes.HasPrefix(line, []byte("time="))
}

// IsRecord reports whether a line is a structured logger's, after any timestamp. Few such lines hold anything but their message.
func IsRecord(line []byte) bool {
	_, payload := cutPrefix(line)
	return isKlog(payload) || bytes.HasPrefix(payload, []byte(`{"level":`)) || bytes.HasPrefix(payload, []byte(`{"ts":`)) ||
		bytes.HasPrefix(payload, []byte(`{"time":`)) || bytes.HasPrefix(payload, []byte("time="))
}
