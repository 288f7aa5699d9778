package diagnose_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/flaketriage/flaketriage/internal/testutil/golden"
	"github.com/flaketriage/flaketriage/triage"
)

// The recording has a Pod that is killed once, is Ready too late, and is then deleted with its namespace, beside an API server's restart.
func TestTimelineOfARecording(t *testing.T) {
	v, err := triage.Analyze(t.Context(), []string{"testdata/late.recording"}, triage.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var rows strings.Builder
	for _, moment := range v.Timeline {
		if moment.Source == "recording" {
			fmt.Fprintf(&rows, "%s %s: %s\n", moment.Time.Format(time.TimeOnly), moment.Object, moment.What)
		}
	}
	golden.File(t, "testdata/late.timeline", rows.String())
}
