package load

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestDecoderKeepsNothingOfTheFileBefore(t *testing.T) {
	before := map[string]func() io.Reader{
		"UTF-16":    func() io.Reader { return strings.NewReader("\xff\xfea\x00b\x00") },
		"half read": func() io.Reader { return strings.NewReader(strings.Repeat("old", 5000)) },
		"broken":    func() io.Reader { return iotest.ErrReader(io.ErrUnexpectedEOF) },
	}
	for name, file := range before {
		d := newDecoder()
		for _, next := range []string{"new", "\xef\xbb\xbfnew", "\xfe\xff\x00n\x00e\x00w"} {
			_, _ = d.open(file()).Read(make([]byte, 1))
			if got, err := io.ReadAll(d.open(strings.NewReader(next))); string(got) != "new" || err != nil {
				t.Errorf("after a file that was %s, %q gives %q, %v", name, next, got, err)
			}
		}
	}
}
