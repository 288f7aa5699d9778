package logs

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"
)

// MaxLine is how much of a line is searched. The rest of it is dropped.
const MaxLine = 64 << 10

// Splitter cuts streams into lines. It keeps its buffer from one stream to the next.
type Splitter struct {
	buffer []byte
}

// Each calls visit with each line and its number. The line is valid only during the call.
func (s *Splitter) Each(from io.Reader, visit func(number int, line []byte)) error {
	if s.buffer == nil {
		s.buffer = make([]byte, 2*MaxLine)
	}
	number, held := 0, 0
	for {
		n, err := from.Read(s.buffer[held:])
		data, searched := s.buffer[:held+n], held
		for {
			end := bytes.IndexByte(data[searched:], '\n')
			if end < 0 {
				break
			}
			end += searched
			number++
			visit(number, trimReturn(data[:min(end, MaxLine)]))
			data, searched = data[end+1:], 0
		}
		held = copy(s.buffer, data[:min(len(data), MaxLine)])
		if err == nil {
			continue
		}
		if held > 0 {
			visit(number+1, trimReturn(s.buffer[:held]))
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	}
}

func trimReturn(line []byte) []byte {
	for len(line) > 0 && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	return line
}

// Line is a line that a digest keeps, without the kubelet's prefix.
type Line struct {
	Number int
	Text   string
	Time   time.Time
}

var colours = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

// Uncoloured removes terminal colour codes.
func Uncoloured(line []byte) []byte {
	if bytes.IndexByte(line, 0x1b) < 0 {
		return line
	}
	return colours.ReplaceAll(line, nil)
}

// maxKept is how much of a line is kept for quoting.
const maxKept = 2000

// shortened cuts a line to a limit. The word at the cut goes whole, since half of a secret
// would no longer be recognised as one.
func shortened(line []byte, limit int) []byte {
	if len(line) <= limit {
		return line
	}
	return line[:bytes.LastIndexAny(line[:limit], " \t,")+1]
}

func kept(line []byte) string {
	// ToValidUTF8 is many times slower at finding that there is nothing to do.
	if line = shortened(line, maxKept); utf8.Valid(line) {
		return string(line)
	}
	return strings.ToValidUTF8(string(line), "\uFFFD")
}

// keptAround keeps the start of a long line, and the stretch from the given offset.
func keptAround(line []byte, offset int) string {
	if offset < maxKept/2 || len(line) <= maxKept {
		return kept(line)
	}
	return kept(shortened(line, maxKept/4)) + "… " + kept(line[offset:])
}
