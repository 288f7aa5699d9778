package markup

import (
	"bytes"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

// JSON makes encoded JSON safe to print to a terminal or an Actions log. It decodes to the same value.
func JSON(encoded []byte) []byte {
	out := make([]byte, 0, len(encoded))
	// Outside a string, JSON has neither "##[" nor anything invisible.
	for _, r := range string(encoded) {
		if !invisible(r) && (r != '[' || !bytes.HasSuffix(out, []byte("##"))) {
			out = utf8.AppendRune(out, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}
