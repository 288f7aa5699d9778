package recording

import (
	"fmt"
	"testing"
)

func TestARunGivesBackAnyStretchOfItsLines(t *testing.T) {
	const lines = 2*packedLines + 10
	var r run
	for i := range lines {
		r.add(entry{line: i}, []byte("then"), fmt.Append(nil, "line ", i))
	}
	for _, stretch := range [][2]int{{0, 0}, {0, lines}, {3, packedLines}, {packedLines - 1, 2*packedLines + 1}, {lines - 1, lines}} {
		next := stretch[0]
		for number, line := range r.between(stretch[0], stretch[1]) {
			if want := fmt.Sprint("then line ", next); number != next || string(line) != want {
				t.Fatalf("%v: line %d is %q, want %q", stretch, number, line, want)
			}
			next++
		}
		if next != stretch[1] {
			t.Errorf("%v ended at %d", stretch, next)
		}
	}
}
