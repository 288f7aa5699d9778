package window

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/evidence/kinds"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/scope"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

// noteWait tests the wait against its objects. What looks harmless in a snapshot is not, once a test has given up on it.
func (w *Window) noteWait() {
	if !w.waited() {
		return
	}
	for _, o := range w.ties.Objects {
		if trouble := w.graph.Trouble(o); trouble != nil && trouble.Level == health.Faint {
			w.raise(o, *trouble)
		}
	}
	for _, target := range w.Targets {
		if w.graph.Trouble(target) != nil || target.Uncollected || len(w.graph.Blockers(target)) > 0 || !w.isAwaited(target) {
			continue
		}
		if trouble := w.unmet(target); trouble != nil {
			w.graph.Note(target, trouble, nil)
			for _, part := range target.Owned {
				w.graph.NoteBlocker(target, part)
			}
		}
	}
}

var deletion = regexp.MustCompile(`(?i)delet|terminat|be gone|still exist|removed|clean ?up`)

// raise takes the grace from a young Pod or a fresh deletion that the test has waited out.
func (w *Window) raise(o *object, trouble health.Trouble) {
	const longEnough = 15 * time.Second
	waitedOut := trouble.Since.IsZero() || w.End.IsZero() || w.End.Sub(trouble.Since) >= longEnough
	switch {
	case !waitedOut || o.Uncollected:
		return
	case trouble.Reason == "Terminating":
		if w.complaint.For != "delete" && !deletion.MatchString(w.complaint.Message+w.complaint.Command.Text) {
			return
		}
		trouble.Level = health.Waiting
	case o.Type != "Pod" || health.PodReady(o):
		return
	case trouble.Reason == "Unhealthy":
		trouble.Level = health.Failing
	default:
		trouble.Level = health.Waiting
	}
	w.graph.Note(o, &trouble, nil)
}

// isAwaited tells the object of the wait from those that the complaint only mentions.
func (w *Window) isAwaited(o *object) bool {
	return len(w.Refs) > 0 && kinds.Same(w.Refs[0].Kind, o.Kind) && w.ties.Of(o) == scope.Blocking
}

// awaitedCondition returns the type and status that the wait was for, or "".
func (w *Window) awaitedCondition() (typ, status string) {
	wanted, found := strings.CutPrefix(w.complaint.For, "condition=")
	if !found {
		return "", ""
	}
	typ, status, _ = strings.Cut(wanted, "=")
	return typ, cmp.Or(status, "True")
}

// condition finds a condition as kubectl does, whatever the case of its type.
func condition(o *object, typ string) evidence.Condition {
	conditions := o.Conditions()
	if at := slices.IndexFunc(conditions, func(c evidence.Condition) bool { return strings.EqualFold(c.Type, typ) }); at >= 0 {
		return conditions[at]
	}
	return evidence.Condition{}
}

var plainPath = regexp.MustCompile(`^jsonpath=['"]?\{?\.([\w.]+)\}?['"]?(?:=['"]?([^'"]*)['"]?)?$`)

// awaitedField returns the dotted path that the wait was for, or "", and the value. That is empty where any will do.
func (w *Window) awaitedField() (path, value string) {
	if match := plainPath.FindStringSubmatch(w.complaint.For); match != nil {
		return match[1], match[2]
	}
	return "", ""
}

// unmet returns the trouble of an object that looks healthy and is not what the test waited for, or nil.
func (w *Window) unmet(o *object) *health.Trouble {
	name := o.Get("metadata", "name")
	typ, status := w.awaitedCondition()
	have := condition(o, typ)
	path, want := w.awaitedField()
	field := o.Get(strings.Split(path, ".")...)
	wantsStatus := typ != "" || strings.Contains(w.complaint.For+w.complaint.Message, "status")
	switch {
	case len(o.Items("status")) == 0 && wantsStatus && strings.Contains(o.Group, "."):
		trouble := health.FieldTrouble(health.Waiting, "NoStatus", "has no status", name)
		trouble.Since = o.Created()
		return trouble
	case typ != "" && have.Status != "" && !strings.EqualFold(have.Status, status):
		return health.ConditionTrouble(health.Waiting, have)
	case typ != "" && have.Status == "" && o.Type == "Job" && o.Condition("Complete").Status != "True":
		return health.FieldTrouble(health.Waiting, "NotFinished", "has not finished", cmp.Or(o.Get("status", "active"), name))
	case typ != "" && have.Status == "" && len(o.Conditions()) > 0:
		return lacksCondition(o, typ)
	case path != "" && want != "" && field.Str() != want && (o.Get("status") != nil || field != nil):
		why := fmt.Sprintf("has %s %s, where the test wanted %s", path, cmp.Or(field.Str(), "unset"), want)
		return health.FieldTrouble(health.Waiting, "OtherValue", why, cmp.Or(field, name))
	case w.complaint.For == "delete":
		return health.FieldTrouble(health.Waiting, "NotDeleted", "is not being deleted", name)
	}
	return nil
}

func lacksCondition(o *object, typ string) *health.Trouble {
	var types []string
	for _, c := range o.Conditions() {
		types = append(types, c.Type)
	}
	why := fmt.Sprintf("has no condition %s, only %s", typ, strings.Join(types, ", "))
	return &health.Trouble{Level: health.Waiting, Reason: "NoSuchCondition", Why: why, Quote: o.Conditions()[0].Quote(), Since: o.Created()}
}
