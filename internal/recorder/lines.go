package recorder

import (
	"bytes"
	"strings"

	"github.com/flaketriage/flaketriage/internal/redact"
)

// maxLine is how much of a line or a field is recorded.
const maxLine = 16 << 10

// cut shortens text that has been redacted.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// lineWriter cuts a stream into lines. It keeps more of each than is recorded, so that a secret at the cut is seen whole.
type lineWriter struct {
	each    func(line string)
	partial []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		w.partial = append(w.partial, piece[:min(len(piece), 2*maxLine-len(w.partial))]...)
		if piece[len(piece)-1] == '\n' {
			w.flush()
		}
	}
	return len(data), nil
}

// flush passes on a last line that has no line break.
func (w *lineWriter) flush() {
	if len(w.partial) > 0 {
		line := string(bytes.TrimRight(w.partial, "\r\n"))
		w.partial = w.partial[:0]
		w.each(line)
	}
}

// keyMask hides the body of a private key, which no single line shows to be one.
type keyMask struct {
	// left counts down the lines that may still belong to a key.
	left int
}

func (k *keyMask) apply(line string) string {
	const longestKey = 120
	if strings.Contains(line, "PRIVATE KEY") {
		k.left = 0
		if strings.Contains(line, "-----BEGIN") && !strings.Contains(line, "-----END") {
			k.left = longestKey
		}
		return line
	}
	if k.left == 0 {
		return line
	}
	k.left--
	// A line of words is a message: the key was only spoken of, or another writer came between.
	if len(strings.Fields(line)) != 1 {
		return line
	}
	return redact.Mask
}
