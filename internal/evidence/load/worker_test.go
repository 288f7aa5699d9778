package load

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// numberedLines returns lines of 128 bytes, so that a piece ends where a line does.
func numberedLines(count int) string {
	var text strings.Builder
	for number := 1; number <= count; number++ {
		fmt.Fprintf(&text, "%0127d\n", number)
	}
	return text.String()
}

func TestWorkerDigestsLogsOfAnySize(t *testing.T) {
	const perPiece = pieceSize / 128
	counts := []int{0, perPiece - 1, perPiece, perPiece + 1, (maxPieces + 1) * perPiece}
	for count := range 3 * maxPieces {
		counts = append(counts, count)
	}
	worker := startLogWorker(logs.NewPatterns(nil))
	sources, held := make([]source, len(counts)), 0
	for i, count := range counts {
		if err := worker.add(&sources[i], logs.Unframed, strings.NewReader(numberedLines(count))); err != nil {
			t.Fatal(err)
		}
		held += worker.newlyHeld()
	}
	worker.stop()
	wantHeld := 0
	for i, count := range counts {
		log := sources[i].logs[0]
		if log.Lines != count || log.CutOff || count > 0 && log.Tail[len(log.Tail)-1].Text != fmt.Sprintf("%0127d", count) {
			t.Errorf("a log of %d lines gave %d, and cut off is %t", count, log.Lines, log.CutOff)
		}
		if i < len(counts)-maxPieces {
			wantHeld += log.Size()
		}
	}
	if held != wantHeld {
		t.Errorf("counted %d bytes, want %d", held, wantHeld)
	}
}

func TestWorkerKeepsWhatComesBeforeAnError(t *testing.T) {
	worker, s := startLogWorker(logs.NewPatterns(nil)), new(source)
	err := worker.add(s, logs.Unframed, io.MultiReader(strings.NewReader(numberedLines(3)), iotest.ErrReader(io.ErrUnexpectedEOF)))
	worker.stop()
	if log := s.logs[0]; !errors.Is(err, io.ErrUnexpectedEOF) || log.Lines != 3 || !log.CutOff {
		t.Errorf("got %v, with %d lines, and cut off is %t", err, log.Lines, log.CutOff)
	}
}

func TestWorkersPanicReachesTheCaller(t *testing.T) {
	// Without patterns, the first line panics.
	worker := startLogWorker(nil)
	if err := worker.add(new(source), logs.Unframed, strings.NewReader(numberedLines(2*maxPieces*pieceSize/128))); err != nil {
		t.Fatal(err)
	}
	defer func() {
		if recover() == nil {
			t.Error("stop did not panic")
		}
	}()
	worker.stop()
}
