// Package textenc turns text as editors and shells save it into plain UTF-8.
//
// It drops a leading byte order mark and converts UTF-16 of either byte order,
// with or without a mark. Anything else, binary data and invalid UTF-8 included,
// passes through unchanged.
package textenc

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// sniffSize is how many leading bytes decide the encoding.
const sniffSize = 128

// Bytes returns data as UTF-8 without a byte order mark.
// For UTF-8 input the result shares data's memory.
func Bytes(data []byte) []byte {
	decoder, mark := detect(data[:min(len(data), sniffSize)])
	if decoder == nil {
		return data[mark:]
	}
	// The decoder cannot fail: it writes U+FFFD for what it cannot read.
	text, _ := decoder.Bytes(data[mark:])
	return text
}

// Reader returns a reader of r's text as UTF-8 without a byte order mark.
// It reads the first bytes of r at once; an error there is returned by Read.
// After those bytes, UTF-8 goes straight from r into the caller's buffer.
func Reader(r io.Reader) io.Reader {
	replay := &replayReader{rest: r}
	size := 0
	for size < sniffSize && replay.err == nil {
		// Not io.ReadFull, which would hide a cut-off archive's io.ErrUnexpectedEOF among its own.
		var n int
		n, replay.err = r.Read(replay.buffer[size:])
		size += n
	}
	decoder, mark := detect(replay.buffer[:size])
	replay.head = replay.buffer[mark:size]
	if decoder == nil {
		return replay
	}
	return transform.NewReader(replay, decoder)
}

// replayReader yields the sniffed bytes, then the error that sniffing met or the rest.
type replayReader struct {
	buffer [sniffSize]byte
	head   []byte
	err    error
	rest   io.Reader
}

func (r *replayReader) Read(p []byte) (int, error) {
	if len(r.head) > 0 {
		n := copy(p, r.head)
		r.head = r.head[n:]
		return n, nil
	}
	if r.err != nil {
		return 0, r.err
	}
	return r.rest.Read(p)
}

// detect returns the decoder that the text needs, if any, and the length of its byte order mark.
func detect(head []byte) (decoder *encoding.Decoder, mark int) {
	switch {
	case bytes.HasPrefix(head, []byte{0xEF, 0xBB, 0xBF}):
		return nil, 3
	case bytes.HasPrefix(head, []byte{0xFF, 0xFE}):
		return utf16Decoder(unicode.LittleEndian), 2
	case bytes.HasPrefix(head, []byte{0xFE, 0xFF}):
		return utf16Decoder(unicode.BigEndian), 2
	case bytes.IndexByte(head, 0) < 0:
		return nil, 0
	case looksLikeUTF16(head, 0, 1):
		return utf16Decoder(unicode.LittleEndian), 0
	case looksLikeUTF16(head, 1, 0):
		return utf16Decoder(unicode.BigEndian), 0
	}
	return nil, 0
}

func utf16Decoder(order unicode.Endianness) *encoding.Decoder {
	return unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder()
}

// looksLikeUTF16 reports whether most two-byte units of head are ASCII text and none is a
// control character that text does not hold. low and high are the bytes' places in a unit.
func looksLikeUTF16(head []byte, low, high int) bool {
	ascii := 0
	for i := 0; i+1 < len(head); i += 2 {
		if head[i+high] != 0 {
			continue
		}
		switch c := head[i+low]; {
		case c >= 0x7F:
		case c >= ' ', c >= '\a' && c <= '\r', c == '\x1b':
			ascii++
		default:
			return false
		}
	}
	return ascii > len(head)/4
}
