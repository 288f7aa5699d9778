package logs

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// storedLines undoes what a runtime or a log shipper does to the lines that it stores:
// an envelope of JSON, a label before each line, and the cutting of long lines. A log's first line shows which.
type storedLines struct {
	started bool
	// envelope is the key of the JSON field that holds the line.
	envelope string
	labelled bool
	// partial holds the pieces so far, after the first one's time.
	partial heldLine
}

// label matches a name such as Docker Compose's "web-1  | " or a tool's "[web] " before what a logger wrote.
var label = regexp.MustCompile(`^(?:[\w./:-]+ +\| |\[[a-zA-Z][\w./: -]*\] |(?:[a-z][\w./:-]* ){1,3})([IWEF]\d{4} \d\d:|\{"|\d{4}-\d\d-\d\dT)`)

func (r *storedLines) start(line []byte) {
	r.started = true
	if !bytes.HasPrefix(line, []byte(`{"`)) {
		r.labelled = label.Match(line[:min(len(line), maxHead)]) && new(clock).of(cutPrefix(line)).IsZero()
		return
	}
	if gjson.GetBytes(line, "log").Type == gjson.String && gjson.GetBytes(line, "stream").Exists() {
		r.envelope = "log"
	}
	for _, key := range [...]string{"log", "message", "MESSAGE"} {
		if inner := gjson.GetBytes(line, key).Str; isKlog([]byte(inner)) || strings.HasPrefix(inner, `{"`) {
			r.envelope = key
		}
	}
}

// join returns the next whole line and its number, or 0 while there is none.
func (r *storedLines) join(number int, line []byte) (int, []byte) {
	if !r.started {
		r.start(line)
	}
	if r.labelled {
		if at := label.FindSubmatchIndex(line[:min(len(line), maxHead)]); at != nil {
			line = line[at[2]:]
		}
	}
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

func (r *storedLines) flush() (int, []byte) {
	number := r.partial.number
	r.partial.number = 0
	return number, r.partial.text
}

// split returns a stored line's time with a space after it, and its text.
func (r *storedLines) split(line []byte) (start, piece []byte, partial, framed bool) {
	if r.envelope != "" {
		fields := gjson.GetManyBytes(line, r.envelope, "time", `\@timestamp`, "stream", "kubernetes")
		text, whole := strings.CutSuffix(fields[0].Str, "\n")
		if at := cmp.Or(fields[1].Str, fields[2].Str); at != "" {
			start = []byte(at + " ")
		}
		// Docker ends a whole line with its line break. Shippers drop that.
		fromDocker := r.envelope == "log" && fields[3].Exists() && !fields[4].Exists()
		return start, []byte(strings.TrimSuffix(text, "\r")), fromDocker && !whole, fields[0].Exists()
	}
	stamp, payload := cutPrefix(line)
	tag := line[len(stamp) : len(line)-len(payload)]
	partial = bytes.HasSuffix(tag, []byte(" P "))
	if partial || r.partial.number != 0 && len(tag) > 1 {
		return line[:len(stamp)+1], payload, partial, true
	}
	return nil, nil, false, false
}
