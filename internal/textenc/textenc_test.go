package textenc_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/flaketriage/flaketriage/internal/textenc"
)

func encode(order binary.AppendByteOrder, text string) []byte {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}

// expect checks Bytes and Reader, the latter also with input that arrives a byte at a time.
func expect(t *testing.T, data []byte, want string) {
	t.Helper()
	if got := textenc.Bytes(data); string(got) != want {
		t.Errorf("Bytes(%q) = %q, want %q", data, got, want)
	}
	for _, source := range []io.Reader{
		bytes.NewReader(data),
		iotest.OneByteReader(bytes.NewReader(data)),
		iotest.DataErrReader(bytes.NewReader(data)),
	} {
		if got, err := io.ReadAll(textenc.Reader(source)); err != nil || string(got) != want {
			t.Errorf("Reader(%q) = %q, %v, want %q", data, got, err, want)
		}
	}
}

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	for _, text := range []string{
		"",
		"a",
		"kind: Pod\r\n",
		"\x1b[31mFAIL\x1b[0m\tcafé ✓ 🎉 after the emoji\n",
		strings.Repeat("a log line that says ошибка\n", 500),
	} {
		for _, mark := range []string{"", "\uFEFF"} {
			expect(t, []byte(mark+text), text)
			expect(t, encode(binary.LittleEndian, mark+text), text)
			expect(t, encode(binary.BigEndian, mark+text), text)
		}
	}
}

func TestMarkedUTF16NeedsNoASCII(t *testing.T) {
	expect(t, encode(binary.LittleEndian, "\uFEFF失敗"), "失敗")
}

func TestCutOffUTF16KeepsWhatIsWhole(t *testing.T) {
	data := encode(binary.LittleEndian, "\uFEFFerror")
	expect(t, data[:len(data)-1], "erro\uFFFD")
}

func TestOtherDataPassesThrough(t *testing.T) {
	for name, data := range map[string]string{
		"gzip":            "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03",
		"zip":             "PK\x03\x04\x14\x00\x08\x00\x08\x00",
		"tar":             "a" + strings.Repeat("\x00", 511),
		"Latin-1":         "caf\xe9\n",
		"stray NUL":       "panic: bad\x00 byte in a line\n",
		"mark further on": "a\uFEFFb",
	} {
		t.Run(name, func(t *testing.T) { expect(t, []byte(data), data) })
	}
}

func TestReaderKeepsTheSourcesError(t *testing.T) {
	for _, text := range []string{"", "short", strings.Repeat("long ", 100)} {
		for _, data := range [][]byte{[]byte(text), encode(binary.BigEndian, text)} {
			got, err := io.ReadAll(textenc.Reader(io.MultiReader(bytes.NewReader(data), iotest.ErrReader(io.ErrUnexpectedEOF))))
			if string(got) != text || !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("read %q, %v, want %q and the source's error", got, err, text)
			}
		}
	}
}

func TestBytesDoesNotCopyUTF8(t *testing.T) {
	data := []byte("\uFEFFkind: Pod\n")
	if got := textenc.Bytes(data); &got[0] != &data[3] {
		t.Error("the result does not share the input's memory")
	}
}

func FuzzReaderAgreesWithBytes(f *testing.F) {
	f.Add([]byte("\xff\xfea\x00\x3d\xd8"))
	f.Add([]byte("\x00a\x00b\x00"))
	f.Fuzz(func(t *testing.T, data []byte) { expect(t, data, string(textenc.Bytes(data))) })
}
