package load

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decoder is where bytes become text, one file after another.
type decoder struct {
	file     struct{ io.Reader }
	encoding transform.Transformer
	// A transform.Reader has no Reset, and its buffers are larger than most files. A copy of an unused one shares them.
	unused, current transform.Reader
}

func newDecoder() *decoder {
	d := &decoder{encoding: unicode.BOMOverride(transform.Nop)}
	d.unused = *transform.NewReader(&d.file, d.encoding)
	return d
}

// open returns the text of a file, which can be read until the next is opened.
func (d *decoder) open(file io.Reader) io.Reader {
	d.encoding.Reset()
	d.file.Reader, d.current = file, d.unused
	return &d.current
}
