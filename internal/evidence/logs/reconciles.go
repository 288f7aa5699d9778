package logs

import (
	"bytes"
	"slices"
	"strings"
	"time"
)

const (
	maxHistories = 5000
	maxFailures  = 24
	maxKinds     = 200
	// maxHead is how much is kept of a reconcile line that is no error.
	maxHead = 240
)

// History is what a controller-runtime controller logged about one object.
type History struct {
	// Kind is in lower case, since older releases log only the controller's name.
	Kind, Namespace, Name string
	Count                 int
	// First is the time of the first line.
	First time.Time
	Last  Line
	// QuietFrom starts the longest stretch between two lines, and Quiet is its length.
	QuietFrom time.Time
	Quiet     time.Duration
	// Failures holds the latest reconciles that returned an error.
	Failures []Failure
}

// Failure is a reconcile that returned an error.
type Failure struct {
	Line
	// Next is the following line about the object. Its Number is 0 if there is none.
	Next Line
}

// tracked is a History being built. Its last line changes often, so that stays in a buffer.
type tracked struct {
	History
	head []byte
}

func (t *tracked) add(number int, head []byte, at time.Time, failure *Line) {
	if gap := time.Duration(at.UnixMilli()-t.Last.Time.UnixMilli()) * time.Millisecond; gap > t.Quiet && !t.Last.Time.IsZero() {
		t.QuietFrom, t.Quiet = t.Last.Time, gap
	}
	if t.Count++; t.Count == 1 {
		t.First = at
	}
	t.Last.Number, t.Last.Time, t.head = number, at, append(t.head[:0], shortened(head, maxHead)...)
	if last := len(t.Failures) - 1; last >= 0 && t.Failures[last].Next.Number == 0 {
		t.Failures[last].Next = Line{number, kept(t.head), at}
	}
	if failure != nil && strings.Contains(failure.Text, "Reconciler error") {
		if len(t.Failures) == maxFailures {
			t.Failures = slices.Delete(t.Failures, 0, 1)
		}
		t.Failures = append(t.Failures, Failure{Line: *failure})
	}
}

// reconciles finds the History that a line belongs to.
type reconciles struct {
	// bySpelling spares the parsing: a controller names an object with the same bytes every time.
	bySpelling map[string]*tracked
	byObject   map[[3]string]*tracked
	inOrder    []*tracked
}

func newReconciles() reconciles {
	return reconciles{bySpelling: map[string]*tracked{}, byObject: map[[3]string]*tracked{}}
}

// find also returns the length of the line before its routine fields.
func (r *reconciles) find(digest *Digest, line []byte, failed bool) (history *tracked, headLength int) {
	start := indexBy(line, "controllerKind", len("controller"))
	if start < 0 {
		if failed && bytes.Contains(line, []byte("Reconciler error")) {
			return r.parse(digest, line, "reconciler kind", "controller"), len(line)
		}
		return nil, 0
	}
	fields := line[start:]
	// Only klog and zap put the fields last. With sorted keys, the message comes after them.
	length := indexBy(fields, "reconcileID", len("reconcile"))
	if length < 0 || length > maxKept {
		return r.parse(digest, fields, "controllerKind"), len(line)
	}
	if history = r.bySpelling[string(fields[:length])]; history == nil {
		history = r.parse(digest, fields, "controllerKind")
		if len(r.bySpelling) == maxHistories {
			clear(r.bySpelling)
		}
		if history != nil && bytes.Contains(fields[:length], []byte(history.Name)) {
			r.bySpelling[string(fields[:length])] = history
		}
	}
	return history, start
}

func (r *reconciles) parse(digest *Digest, fields []byte, kindKeys ...string) *tracked {
	const longestName = 253
	var spelt []byte
	for _, key := range kindKeys {
		if spelt == nil {
			spelt = value(fields, key)
		}
	}
	name, namespace := value(fields, "name"), value(fields, "namespace")
	if len(spelt) == 0 || max(len(spelt), len(name), len(namespace)) > longestName {
		return nil
	}
	known := slices.IndexFunc(digest.Kinds, func(kind string) bool { return len(kind) == len(spelt) && hasFoldedPrefix(spelt, kind) })
	if known < 0 && len(digest.Kinds) < maxKinds {
		known, digest.Kinds = len(digest.Kinds), append(digest.Kinds, strings.ToLower(string(spelt)))
	}
	if known < 0 || len(name) == 0 {
		return nil
	}
	key := [3]string{digest.Kinds[known], string(namespace), string(name)}
	history := r.byObject[key]
	if history == nil {
		if len(r.inOrder) == maxHistories {
			digest.Crowded = true
			return nil
		}
		history = &tracked{History: History{Kind: key[0], Namespace: key[1], Name: key[2]}}
		r.byObject[key], r.inOrder = history, append(r.inOrder, history)
	}
	return history
}

func (r *reconciles) finish(digest *Digest) {
	digest.Reconciles = make([]*History, len(r.inOrder))
	for i, t := range r.inOrder {
		// The head ends in the middle of the routine fields, of which none is worth quoting.
		head := t.head
		for _, field := range [...]string{` controller="`, `"controller":`, ` "controller"=`} {
			head, _, _ = bytes.Cut(head, []byte(field))
		}
		head = bytes.TrimRight(head, " \t")
		if open := bytes.TrimSuffix(head, []byte(`"`)); bytes.HasSuffix(open, []byte(",")) || bytes.HasSuffix(open, []byte("{")) {
			head = open
		}
		t.Last.Text, t.head = kept(bytes.TrimRight(head, "{, \t")), nil
		digest.Reconciles[i] = &t.History
	}
	clear(r.bySpelling)
	clear(r.byObject)
	r.inOrder = r.inOrder[:0]
}
