package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
)

// TestVersion1OpensWhole reads records as the bot stored them. Each is followed by its JSON, with every field set.
// Never change the file: what it holds is in users' repositories.
func TestVersion1OpensWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/v1.txt")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(data), "\n")
	opensWhole[Entry](t, lines[0], lines[1])
	opensWhole[Issue](t, lines[2], lines[3])
	opensWhole[Comment](t, lines[4], lines[5])
	// A large record is compressed.
	opensWhole[Issue](t, lines[6], lines[3])
}

func opensWhole[R Record](t *testing.T, stored, want string) {
	t.Helper()
	opened, err := Decode[R](stored)
	if err != nil {
		t.Fatal(err)
	}
	again, err := Decode[R](Encode(opened))
	got, _ := json.Marshal(again)
	var decoded R
	strict := json.NewDecoder(strings.NewReader(want))
	strict.DisallowUnknownFields()
	if err = errors.Join(err, strict.Decode(&decoded)); err != nil {
		t.Fatal(err)
	}
	if whole, _ := json.Marshal(decoded); !bytes.Equal(got, whole) {
		t.Errorf("got %s\nwant %s", got, whole)
	}
}

func TestWhatIsNoRecord(t *testing.T) {
	encoded := Encode(Entry{Note: &Note{Kind: StaleNote}})
	for text, want := range map[string]error{
		"> " + encoded:                              ErrAbsent,
		Encode(Comment{}):                           ErrAbsent,
		"<!-- flaketriage:entry:v1 bm9wZQ== -->":    ErrAbsent,
		strings.Replace(encoded, ":v1 ", ":v2 ", 1): ErrNewer,
	} {
		if _, err := Decode[Entry](text); !errors.Is(err, want) {
			t.Errorf("%q gives %v, want %v", text, err, want)
		}
	}
}

func TestSplitKeepsPeoplesText(t *testing.T) {
	block := Block(Issue{Kind: Tracking}, "Hits.")
	if before, got, after := Split("Ours.\n" + block + "\nOurs too."); before != "Ours.\n" || got != block || after != "\nOurs too." {
		t.Errorf("got %q, %q, %q", before, got, after)
	}
	if _, _, after := Split(strings.TrimSuffix(block, blockEnd) + "Ours."); !strings.HasSuffix(after, "Ours.") {
		t.Errorf("without the end marker, %q is kept", after)
	}
}
