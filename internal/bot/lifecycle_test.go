package bot_test

import (
	"strings"
	"testing"
	"time"

	fake "github.com/flaketriage/flaketriage/internal/testutil/fakegithub"
)

// sweepAt runs the digest so many days after the test began, and checks issue 1's lifecycle labels and state.
func (w *world) sweepAt(days int, want string) {
	w.t.Helper()
	w.SetTime(monday.Add(time.Duration(days)*day + 12*time.Hour))
	w.digest()
	var got []string
	issue := w.Issue(1)
	for _, label := range issue.Labels {
		if name, ok := strings.CutPrefix(label, "lifecycle/"); ok {
			got = append(got, name)
		}
	}
	if issue.Closed {
		got = append(got, "closed")
	}
	if strings.Join(got, " ") != want {
		w.t.Fatalf("on day %d the issue is %q, want %q", days, got, want)
	}
}

func quietIssue(t *testing.T, config string) *world {
	w := newWorld(t)
	w.configure(config)
	w.play(nil, red(flake))
	return w
}

func TestAQuietIssueGoesStaleRotsAndReopensOnAnyHit(t *testing.T) {
	w := quietIssue(t, "")
	old := w.pull()
	w.sweepAt(59, "")
	w.sweepAt(60, "stale")
	w.want(lastComment(w.Issue(1)), "will be closed in 14 days")
	w.writesNothing(func() { w.sweepAt(73, "stale") })
	w.Commit()
	w.sweepAt(74, "stale rotten closed")
	w.want(w.Issue(1).Reason, "not_planned")

	w.play(old, red(flake))
	w.sweepAt(75, "")
	w.want(w.comment(old), "!was fixed")
	w.sweepAt(135, "stale")
}

func TestWhatKeepsAnIssueAlive(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		act           func(*world)
		takesStaleOff bool
	}{
		"a hit":     {func(w *world) { w.play(w.pull(), red(flake)) }, true},
		"a comment": {func(w *world) { w.AddComment(1, "someone", "Still here.") }, true},
		"an edit":   {func(w *world) { w.Edit(1, func(i *fake.Issue) { i.Body += "\nNotes." }) }, false},
		"a label":   {func(w *world) { w.AddLabel(1, fake.Maintainer, "area/network") }, false},
	} {
		t.Run(name+" puts it off", func(t *testing.T) {
			w := quietIssue(t, "")
			w.wait(30 * day)
			c.act(w)
			w.sweepAt(89, "")
			w.sweepAt(91, "stale")
		})
		if c.takesStaleOff {
			t.Run(name+" takes stale off", func(t *testing.T) {
				w := quietIssue(t, "")
				w.sweepAt(60, "stale")
				w.wait(day)
				c.act(w)
				w.sweepAt(80, "")
				w.sweepAt(120, "")
				w.sweepAt(122, "stale")
			})
		}
	}
}

func TestAPersonWhoTakesStaleOffIsNotOverruled(t *testing.T) {
	w := quietIssue(t, "")
	w.sweepAt(60, "stale")
	w.RemoveLabel(1, "lifecycle/stale")
	w.sweepAt(80, "")
}

func TestBotsAreNoActivity(t *testing.T) {
	w := quietIssue(t, "")
	w.wait(30 * day)
	w.AddComment(1, "other[bot]", "Triage me.")
	w.AddLabel(1, "other[bot]", "triage/needs-triage")
	w.sweepAt(60, "stale")
}

func TestTheBotsOwnNoteIsNotTakenForAPersonsEdit(t *testing.T) {
	w := quietIssue(t, "")
	for range 5 {
		w.play(w.pull(), red(flake))
	}
	w.Edit(1, func(i *fake.Issue) { i.Body += "\nNotes." })
	w.sweepAt(7, "")
	for range 12 {
		w.add(nil, green())
	}
	w.sweepAt(14, "")
	w.want(lastComment(w.Issue(1)), "This has stopped")
	w.sweepAt(61, "stale")
}

func TestLifecycleSettings(t *testing.T) {
	t.Parallel()
	t.Run("frozen", func(t *testing.T) {
		w := quietIssue(t, "")
		w.sweepAt(60, "stale")
		w.AddLabel(1, fake.Maintainer, "lifecycle/frozen")
		w.sweepAt(300, "stale frozen")
	})
	t.Run("exempt", func(t *testing.T) {
		w := quietIssue(t, "lifecycle: {exempt-labels: [epic, 'priority/*']}")
		w.AddLabel(1, fake.Maintainer, "priority/important-soon")
		w.sweepAt(300, "")
	})
	t.Run("days and labels", func(t *testing.T) {
		w := quietIssue(t, "lifecycle: {stale-days: 10, rotten-days: 2}\nlabels: {stale: lifecycle/idle, rotten: lifecycle/gone}")
		w.sweepAt(10, "idle")
		w.sweepAt(12, "idle gone closed")
	})
	t.Run("left to actions/stale", func(t *testing.T) {
		w := quietIssue(t, "lifecycle: {enabled: false}")
		w.sweepAt(300, "")
		w.AddLabel(1, fake.Bot, "lifecycle/rotten")
		w.Close(1, "not_planned", "")
		w.play(nil, red(flake))
		w.sweepAt(301, "")
	})
}

func TestAPastMonthsInboxIsClosed(t *testing.T) {
	w := newWorld(t)
	w.play(nil, red())
	w.sweepAt(23, "")
	w.sweepAt(24, "closed")
}
