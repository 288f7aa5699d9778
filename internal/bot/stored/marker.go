// Package stored holds what the bot stores in issues and comments. Every later release must read it:
// fields are added, never renamed, removed or given a new meaning. docs/records.md describes the formats.
package stored

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// Version is raised only by a change that an older release would misread.
const Version = 1

// MaxBody is the most bytes that the bot puts in a comment or an issue. GitHub allows 65,536 characters.
const MaxBody = 60000

const (
	// plainLimit is the most JSON that is stored as it is, so that a usual record opens with "base64 -d".
	plainLimit = 2048
	maxDecoded = 16 << 20
	blockEnd   = "<!-- flaketriage:end -->"
)

var (
	// ErrAbsent means that the text holds no readable record of the kind asked for.
	ErrAbsent = errors.New("no record")
	// ErrNewer means that a later release wrote the record. It must be left alone.
	ErrNewer = errors.New("it was written by a newer release of flaketriage; upgrade to that release")

	// These end before the payload, over which a regular expression would be slow.
	marker     = regexp.MustCompile(`^<!-- flaketriage:([a-z]+):v(\d+) `)
	blockStart = regexp.MustCompile(`(?m)^<!-- flaketriage:issue:v\d+ `)
	gzipMagic  = []byte{0x1f, 0x8b}
)

// Record is one of Entry, Issue and Comment.
type Record interface{ kind() string }

// Encode returns the hidden line that stores a record, with its line feed.
func Encode(r Record) string {
	data, err := json.Marshal(r)
	if err != nil {
		// Only a time beyond the year 9999 can fail, and no record takes a time from an artifact.
		panic(err)
	}
	if len(data) > plainLimit {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write(data) // A buffer cannot fail.
		_ = w.Close()
		data = packed.Bytes()
	}
	return fmt.Sprintf("<!-- flaketriage:%s:v%d %s -->\n", r.kind(), Version, base64.StdEncoding.EncodeToString(data))
}

// Decode reads the record at the very start of a text. One anywhere else may be a quotation.
func Decode[R Record](text string) (R, error) {
	var r, none R
	m := marker.FindStringSubmatch(text)
	if m == nil || m[1] != r.kind() {
		return none, ErrAbsent
	}
	payload, ok := payloadAt(text[len(m[0]):])
	if !ok {
		return none, ErrAbsent
	}
	if m[2] != strconv.Itoa(Version) {
		return none, ErrNewer
	}
	data, err := base64.StdEncoding.DecodeString(payload)
	if err == nil && bytes.HasPrefix(data, gzipMagic) {
		var unpacked io.Reader
		if unpacked, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = io.ReadAll(io.LimitReader(unpacked, maxDecoded))
		}
	}
	if err != nil || json.Unmarshal(data, &r) != nil {
		return none, ErrAbsent
	}
	return r, nil
}

// payloadAt returns the word at the start of a text, if the marker ends after it.
func payloadAt(text string) (string, bool) {
	payload, rest, _ := strings.Cut(text, " ")
	return payload, payload != "" && !strings.Contains(payload, "\n") && strings.HasPrefix(rest, "-->")
}

// Block returns the bot's part of an issue's body: its state, the text that shows it, and a line that ends it.
func Block(state Issue, markdown string) string {
	return Encode(state) + markdown + "\n\n" + blockEnd
}

// Split parts an issue's body into the block and what people wrote before and after it. With no block, all is before.
func Split(body string) (before, block, after string) {
	for from := 0; ; {
		match := blockStart.FindStringIndex(body[from:])
		if match == nil {
			return body, "", ""
		}
		start := from + match[0]
		from += match[1]
		payload, ok := payloadAt(body[from:])
		if !ok {
			continue
		}
		// If the last line was deleted, nothing tells the bot's text from a person's, so all of it is kept.
		end := from + len(payload) + len(" -->")
		if at := strings.Index(body[end:], "\n"+blockEnd); at >= 0 {
			end += at + 1 + len(blockEnd)
		}
		return body[:start], body[start:end], body[end:]
	}
}
