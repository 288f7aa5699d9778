package logs

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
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

// FramingOf tells a file's framing from its start. isPod says whether a word is likely to be a Pod's name.
func FramingOf(head []byte, isPod func(string) bool) Framing {
	if bytes.HasPrefix(head, []byte("[pod/")) {
		return podPrefix
	}
	head = Uncoloured(head[:bytes.LastIndexByte(head, '\n')+1])
	if len(head) == 0 || head[0] != '+' && head[0]-'a' >= 26 {
		return Unframed
	}
	for _, framing := range [...]Framing{stern, sternWithNamespace} {
		if framing.fits(head, isPod) {
			return framing
		}
	}
	return Unframed
}

// fits wants the same names on several lines, since a sentence can start with any two words.
func (f Framing) fits(head []byte, isPod func(string) bool) bool {
	streams, lines, named := map[Stream]bool{}, 0, false
	for line := range bytes.Lines(head) {
		if line = bytes.TrimSpace(line); sternNotice.Match(line) {
			lines++
			continue
		}
		stream, _ := f.Cut(line)
		if stream.Pod == "" {
			return false
		}
		streams[stream], named = true, named || isPod(stream.Pod)
		lines++
	}
	return named && len(streams) < lines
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

// runtimeLines undoes what a container runtime does to the lines that it stores: Docker's JSON, and the cutting of long lines.
type runtimeLines struct {
	// partial holds the pieces so far, after the first one's time.
	partial heldLine
}

// join returns the next whole line and its number, or 0 while there is none.
func (r *runtimeLines) join(number int, line []byte) (int, []byte) {
	start, piece, partial, framed := r.split(line)
	if !framed {
		return number, line
	}
	if r.partial.number == 0 {
		r.partial = heldLine{number, append(r.partial.text[:0], start...)}
	}
	if len(r.partial.text) < MaxLine {
		r.partial.text = append(r.partial.text, piece...)
	}
	if partial {
		return 0, nil
	}
	return r.flush()
}

func (r *runtimeLines) flush() (int, []byte) {
	number := r.partial.number
	r.partial.number = 0
	return number, r.partial.text
}

// split returns a stored line's time with a space after it, and its text.
func (r *runtimeLines) split(line []byte) (start, piece []byte, partial, framed bool) {
	if bytes.HasPrefix(line, []byte(`{"log":"`)) {
		fields := gjson.GetManyBytes(line, "log", "time", "stream")
		text, whole := strings.CutSuffix(fields[0].Str, "\n")
		return []byte(fields[1].Str + " "), []byte(strings.TrimSuffix(text, "\r")), !whole, fields[1].Exists() && fields[2].Exists()
	}
	stamp, payload := cutPrefix(line)
	tag := line[len(stamp) : len(line)-len(payload)]
	partial = bytes.HasSuffix(tag, []byte(" P "))
	if partial || r.partial.number != 0 && len(tag) > 1 {
		return line[:len(stamp)+1], payload, partial, true
	}
	return nil, nil, false, false
}
