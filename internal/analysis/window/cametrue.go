package window

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence/testlog"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
)

// noteWaitEnded notes the objects of the complaint that are, by the snapshot, what the test wanted.
func (w *Window) noteWaitEnded() {
	for _, o := range w.Targets {
		if o.Uncollected || w.graph.Trouble(o) != nil || w.usedLater(o) {
			continue
		}
		if o.Type == "Deployment" && w.Timed() {
			w.noteLateWorkload(o)
		}
		if !w.waited() || !w.isAwaited(o) || w.graph.Trouble(o) != nil || len(w.graph.Blockers(o)) > 0 {
			continue
		}
		if trouble := cmp.Or(w.createdLate(o), w.fieldCameTrue(o)); trouble != nil {
			w.noteOver(o, trouble)
		}
	}
}

// usedLater reports whether a later test worked on the object, and so may be why it has changed.
func (w *Window) usedLater(o *object) bool {
	return slices.ContainsFunc(w.laterTests(), func(later testlog.Test) bool {
		return !later.Step && slices.ContainsFunc(later.Used, func(ref testlog.Ref) bool {
			return ref.Name == o.Name && (ref.Namespace == "" || ref.Namespace == o.Namespace)
		})
	})
}

// soonAfter bounds how late a thing may come and still be what this test waited for, and not a later test's doing.
const soonAfter = 5 * time.Minute

var existence = regexp.MustCompile(`(?i)\b(exist|be created|appear|not found)\b`)

func (w *Window) createdLate(o *object) *health.Trouble {
	wanted := w.complaint.For == "create" || w.complaint.For == "" && existence.MatchString(w.complaint.Message)
	named := w.Refs[0].Name == o.Name
	if !wanted || !named || !w.Timed() || !w.afterFailure(o.Created()) || o.Created().Sub(w.End) > soonAfter {
		return nil
	}
	created := evidence.QuoteOf(o.Get("metadata", "creationTimestamp")).At(o.Created(), "metadata")
	return cameTrue(fmt.Sprintf("was created %s the test gave up", w.relative(o.Created())), w.WaitBegan(), created)
}

// fieldCameTrue is for a field of the status. The test polled it up to the end, so a snapshot that has the value is
// proof enough that it came later. Any other field may have been set by the test's cleanup.
func (w *Window) fieldCameTrue(o *object) *health.Trouble {
	path, want := w.awaitedField()
	field := o.Get(strings.Split(path, ".")...)
	holds := field.Str() == want
	if want == "" {
		holds = field.Str() != "" || len(field.Items()) > 0
	}
	if !strings.HasPrefix(path, "status.") || !holds || w.Refs[0].Name != o.Name || w.Timed() && w.changedAfterFailure(o) {
		return nil
	}
	written := o.StatusWritten().Time
	at := cmp.Or(written, w.graph.Now)
	if at.IsZero() || w.Timed() && (!w.afterFailure(at) || at.Sub(w.End) > soonAfter) {
		return nil
	}
	when := "only by the time of the snapshot"
	if !written.IsZero() && w.Timed() {
		when = w.relative(written) + " the test gave up"
	}
	why := fmt.Sprintf("had the %s that the test wanted %s", path, when)
	return cameTrue(why, w.WaitBegan(), evidence.QuoteOf(firstValue(field)).At(at, "snapshot"))
}

func cameTrue(why string, since time.Time, proof evidence.Quote) *health.Trouble {
	trouble := lateTrouble(why, since, proof)
	trouble.Reason = "CameTrue"
	return trouble
}

// firstValue returns the first scalar of a list or a map, which is what a line of the file shows of it.
func firstValue(node *lazyyaml.Node) *lazyyaml.Node {
	for len(node.Items()) > 0 {
		node = node.Items()[0]
	}
	return node
}
