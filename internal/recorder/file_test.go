package recorder

import (
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence/recording"
)

const testLimit = 1_000_000

// fill writes records to a file of the least size, and returns its text. It fails if the file is ever too large.
func fill(t *testing.T, records func(add func(typ recording.Type, subject, body string))) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "recording.gz")
	f, err := createFile(path, testLimit)
	if err != nil {
		t.Fatal(err)
	}
	now := time.Date(2026, 1, 2, 3, 0, 0, 0, time.UTC)
	checkSize := func() {
		if info, err := os.Stat(path); err != nil || info.Size() > testLimit {
			t.Fatalf("the file is %+v: %v", info, err)
		}
	}
	records(func(typ recording.Type, subject, body string) {
		now = now.Add(time.Second)
		f.add(recording.Record{Time: now, Type: typ, Cluster: "kind", Subject: subject, Body: body})
		checkSize()
	})
	if err := f.close(); err != nil {
		t.Fatal(err)
	}
	checkSize()
	packed, _ := os.Open(path)
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(unpacked)
	if err != nil || !strings.HasPrefix(string(text), recording.Header) {
		t.Fatalf("the file does not read as a recording: %v", err)
	}
	return string(text)
}

// noise returns text that compresses to half its length.
func noise(random *rand.Rand, length int) string {
	var text strings.Builder
	for text.Len() < length {
		fmt.Fprintf(&text, "%016x", random.Uint64())
	}
	return text.String()
}

func wantParts(t *testing.T, text string, want map[string]bool) {
	t.Helper()
	for part, present := range want {
		if strings.Contains(text, part) != present {
			t.Errorf("%q is in the recording: %t, want %t", part, !present, present)
		}
	}
}

func TestAFloodOfLogsDropsOnlyOldLogs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := fill(t, func(add func(recording.Type, string, string)) {
		add(recording.Output, "", "first output")
		add(recording.Object, "Pod/shop/a", "first state")
		add(recording.Object, "Pod/shop/a", "second state")
		for i := range 3000 {
			add(recording.Log, "shop/a/app/0/1", fmt.Sprintf("line %d %s", i, noise(random, 2000)))
		}
	})
	wantParts(t, text, map[string]bool{
		"first output": true, "first state": true, "line 0 ": false, "line 2999 ": true, "\tdropped\t\tlogs\t": true, "\thistory\t": false,
	})
}

func TestDroppedHistoryLeavesTheLastStateOfWhatStillExists(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := fill(t, func(add func(recording.Type, string, string)) {
		add(recording.Object, "Pod/shop/quiet", "first state")
		add(recording.Object, "Pod/shop/quiet", "second state")
		add(recording.Object, "Pod/shop/gone", "short life")
		add(recording.Deleted, "Pod/shop/gone", "")
		for i := range 3000 {
			add(recording.Object, "Pod/shop/busy", fmt.Sprintf("change %d %s", i, noise(random, 2000)))
		}
	})
	wantParts(t, text, map[string]bool{
		"first state": false, "second state": true, "short life": false, "change 2999 ": true, "\thistory\t": true, "\tobjects\t": false,
	})
}

func TestTheLimitHoldsForMoreObjectsThanFit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := fill(t, func(add func(recording.Type, string, string)) {
		for i := range 3000 {
			add(recording.Object, fmt.Sprint("Pod/shop/p", i), noise(random, 2000))
		}
	})
	wantParts(t, text, map[string]bool{"Pod/shop/p0\t": false, "Pod/shop/p2999\t": true, "\tdropped\t\tobjects\t": true})
}

func TestTheLimitBoundsTheTextToo(t *testing.T) {
	text := fill(t, func(add func(recording.Type, string, string)) {
		for range 2500 {
			add(recording.Output, "", strings.Repeat("y", 8000))
		}
	})
	if len(text) > maxExpansion*testLimit {
		t.Errorf("the text has %d bytes", len(text))
	}
}
