package testlog

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

// softBreak stands for a line break that the file spells as a character reference,
// and which therefore does not start a line of the file. It is a character for private use.
const softBreak = '\uE00A'

var (
	errHugeElement     = fmt.Errorf("an element is larger than %d MiB", maxElement>>20)
	characterReference = lazyregexp.New(`^#(x?)([0-9a-fA-F]{1,6});`)
)

// xmlSource feeds the XML decoder a byte at a time. It replaces what XML forbids but reports hold all
// the same, such as colour codes and invalid UTF-8, and it counts lines and bounds the size of a token.
type xmlSource struct {
	reader  *bufio.Reader
	pending string
	line    int
	// tokenSize and messageLine, the line of a "message" attribute, are of the token being read.
	tokenSize, messageLine int
}

func (s *xmlSource) startToken() { s.tokenSize, s.messageLine = 0, 0 }

// Read is there for the decoder's signature; the decoder calls ReadByte.
func (s *xmlSource) Read(p []byte) (int, error) {
	for i := range p {
		c, err := s.ReadByte()
		if err != nil {
			return i, err
		}
		p[i] = c
	}
	return len(p), nil
}

// ReadByte implements io.ByteReader.
func (s *xmlSource) ReadByte() (byte, error) {
	if s.tokenSize++; s.tokenSize > maxElement {
		return 0, errHugeElement
	}
	if s.pending == "" {
		r, _, err := s.reader.ReadRune()
		if err != nil {
			return 0, err
		}
		if r = s.replace(r); r < utf8.RuneSelf {
			return byte(r), nil
		}
		s.pending = string(r)
	}
	c := s.pending[0]
	s.pending = s.pending[1:]
	return c, nil
}

func (s *xmlSource) replace(r rune) rune {
	switch {
	case r == '\n':
		s.line++
	case r == '\r' && !bytes.HasPrefix(s.peek(), []byte("\n")):
		// The decoder would make a line break of it.
		return softBreak
	case r == 'm' && s.messageLine == 0 && bytes.HasPrefix(s.peek(), []byte("essage=")):
		s.messageLine = s.line
	case r == '&':
		return s.replaceReference()
	case forbiddenInXML(r):
		return utf8.RuneError
	}
	return r
}

func (s *xmlSource) replaceReference() rune {
	match := characterReference.FindSubmatch(s.peek())
	if match == nil {
		return '&'
	}
	base := 10
	if len(match[1]) > 0 {
		base = 16
	}
	code, err := strconv.ParseInt(string(match[2]), base, 32)
	if err != nil || code != '\n' && !forbiddenInXML(rune(code)) {
		return '&'
	}
	_, _ = s.reader.Discard(len(match[0])) // They are in the buffer.
	if code == '\n' {
		return softBreak
	}
	return utf8.RuneError
}

func (s *xmlSource) peek() []byte {
	ahead, _ := s.reader.Peek(len("#x10FFFF;")) // An error comes up again at the next read.
	return ahead
}

func forbiddenInXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}

// eachTextLine calls visit with each line of a decoded text that begins on the given line of the file.
func eachTextLine(text string, number int, visit func(Line)) {
	for physical := range strings.SplitSeq(text, "\n") {
		for part := range strings.SplitSeq(physical, string(softBreak)) {
			visit(Line{Number: number, Text: clean(part[:min(len(part), maxLine)])})
		}
		number++
	}
}

// asIs leaves the text alone whatever encoding the file declares: it is UTF-8 by now.
func asIs(_ string, input io.Reader) (io.Reader, error) { return input, nil }
