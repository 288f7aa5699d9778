package logs

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestSoFarIsTheDigestOfTheLinesUpToThen(t *testing.T) {
	entries := strings.Join(slices.Sorted(maps.Values(failedReconcile)), "\nINFO calm\n")
	lines := strings.Split(strings.Repeat(entries+"\n2026-03-01T10:15:03Z stdout P half \n2026-03-01T10:15:03Z stdout F a line\n", 6), "\n")
	patterns := NewPatterns([]*regexp.Regexp{regexp.MustCompile(`no route`)})
	ongoing := NewBuilder(patterns)
	var digests []*Digest
	for i, line := range lines {
		ongoing.Add(i+1, []byte(line))
		digests = append(digests, ongoing.SoFar())
	}
	for count, got := range digests {
		fresh := NewBuilder(patterns)
		for i, line := range lines[:count+1] {
			fresh.Add(i+1, []byte(line))
		}
		if want := fresh.Finish(); !reflect.DeepEqual(got, want) {
			t.Fatalf("after %d lines:\n got %+v\nwant %+v", count+1, got, want)
		}
	}
}
