package draft

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/kind"
	"github.com/flaketriage/flaketriage/internal/analysis/normalize"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
	"github.com/flaketriage/flaketriage/internal/redact"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// clue is one way to know a failure again. All of its text is redacted.
type clue struct {
	// subject names the root or the test, and name is what of that holds from run to run.
	subject, name string
	// gist is the few words that the rule goes by.
	gist string
	// spec holds what the rule is tried on, its condition and its summary.
	spec rule.Spec
	// sample is the input that the rule must match.
	sample sample
	// telling matches what a near miss has to lack, and decoy is what it has instead.
	telling *regexp.Regexp
	decoy   string
}

const otherError = "something else went wrong"

// cluesOf lists the clues of a cause, the most specific first.
func cluesOf(ctx context.Context, report *evidence.Report, cause verdict.Cause, kinds *kind.Set) []clue {
	var clues []clue
	if g, root := findRoot(ctx, report, cause, kinds); root != nil {
		for _, c := range objectClues(objectSample{graph: g, objects: []*evidence.Object{root}}) {
			clues = append(clues, withRelatives(c)...)
		}
	}
	if len(clues) == 0 && cause.Subject != nil && len(cause.Evidence) > 0 {
		clues = errorClues(cause)
	}
	for _, test := range report.Results.Tests {
		if len(clues) == 0 && test.Failed && slices.Contains(cause.Tests, redact.Text(test.Name)) {
			clues = testClues(test)
		}
	}
	return clues
}

// findRoot returns the deepest object of the cause's chain that is in trouble.
func findRoot(ctx context.Context, report *evidence.Report, cause verdict.Cause, kinds *kind.Set) (*graph.Graph, *evidence.Object) {
	ofTest := func(snapshot *evidence.Snapshot) bool { return slices.Contains(cause.Tests, snapshot.Test) }
	snapshots := slices.Concat(slices.DeleteFunc(slices.Clone(report.Snapshots), func(s *evidence.Snapshot) bool { return !ofTest(s) }), slices.DeleteFunc(slices.Clone(report.Snapshots), ofTest))
	for _, snapshot := range snapshots {
		g := graph.New(ctx, snapshot, snapshot.Time, kinds)
		for _, link := range slices.Backward(cause.Chain) {
			if cause.Subject != nil && link.Object != *cause.Subject && cause.Rule == "" {
				break
			}
			for _, o := range g.Troubled() {
				if link.Object == (verdict.Object{Cluster: o.Cluster.Name, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}) {
					return g, o
				}
			}
		}
	}
	return nil, nil
}

// withRelatives returns the clue with ever more objects in its sample, since some trouble shows only beside others.
func withRelatives(c clue) []clue {
	const most = 6
	s := c.sample.(objectSample)
	root, clues := s.objects[0], []clue{c}
	for _, o := range slices.Concat([]*evidence.Object{root.Owner, root.Cluster.Get("Endpoints", root.Namespace, root.Name)}, s.graph.Victims(root), root.Owned) {
		if o != nil && o.Cluster == root.Cluster && len(s.objects) < most && !slices.Contains(s.objects, o) {
			s.objects = append(slices.Clip(s.objects), o)
			c.sample = s
			clues = append(clues, c)
		}
	}
	return clues
}

func objectClues(s objectSample) []clue {
	root := s.objects[0]
	trouble := s.graph.Trouble(root)
	base := clue{subject: redact.Text(root.String()), name: redact.Text(graph.Workload(root)), spec: rule.Spec{For: []string{root.Type}}, sample: s}
	names := []string{root.Name, root.Namespace}

	var said []clue
	statements := slices.Clone(s.graph.Statements(root))
	// What the graph calls the trouble comes first, and then what says most.
	weight := func(statement health.Statement) int {
		if statement.Quote.File == trouble.Quote.File && statement.Quote.Line == trouble.Quote.Line {
			return len(statement.Text) + maxValue
		}
		return len(statement.Text)
	}
	slices.SortStableFunc(statements, func(a, b health.Statement) int { return cmp.Compare(weight(b), weight(a)) })
	for _, statement := range statements {
		_, message, _ := strings.Cut(statement.Text, ": ")
		if c, ok := base.matching(statement.Text, message, names); ok && len(said) == 0 && message != "" && !saysNothing.MatchString(statement.Text) {
			c.spec.Message, c.spec.Summary = c.telling.String(), "{{self}} reports `{{match}}`."
			said = append(said, c)
		}
	}
	if root.Type == "Pod" && health.Culprit(root).Exit() != nil || len(s.graph.GuestLogs(root)) > 0 {
		return slices.Concat(logClues(base, s, names), said, stateClues(base, trouble))
	}
	return slices.Concat(said, logClues(base, s, names), stateClues(base, trouble))
}

// saysNothing matches what the kubelet says of every Pod that fails, whatever the cause.
var saysNothing = regexp.MustCompile(`(?i)back-off (\S+ )?(restarting failed container|pulling image "[^"]*"$)|Error: \w+$|containers with (unready|incomplete) status`)

func logClues(base clue, s objectSample, names []string) []clue {
	root := s.objects[0]
	line, found := s.graph.ErrorLine(root)
	at := slices.IndexFunc(s.graph.Snapshot.Logs, func(log *evidence.Log) bool { return log.File == line.File })
	// The last line of a Pod that was killed is whatever it happened to be doing.
	if !found || at < 0 || slices.Contains([]string{"OOMKilled", "Evicted"}, s.graph.Trouble(root).Reason) {
		return nil
	}
	logged, ok := base.matching(line.Text, logs.Message(line.Text), names)
	if !ok {
		return nil
	}
	s.log, s.line = s.graph.Snapshot.Logs[at], line
	logged.sample = s
	// A Pod that ended long ago has last words, but no recent line.
	last := logged
	logged.spec.Log, logged.spec.Summary = logged.telling.String(), "The log of {{self}} says `{{lastWords(self)}}`."
	last.spec.Summary = logged.spec.Summary
	last.spec.When = []rule.Clause{{Check: fmt.Sprintf("dying(self, %q).found", last.telling), Says: "Its failing container ends on this error"}}
	if root.Type != "Pod" {
		return []clue{logged}
	}
	return []clue{logged, last}
}

// stateClues goes by the state and the name, for a root that has no words of its own.
func stateClues(c clue, trouble *health.Trouble) []clue {
	if c.name == "" {
		return nil
	}
	c.gist = redact.Text(trouble.Reason)
	c.telling, c.decoy = regexp.MustCompile(regexp.QuoteMeta(strings.Split(c.name, "-")[0])), "another"
	c.spec.Summary = "{{self}} is in trouble: `{{trouble(self)}}`."
	c.spec.When = []rule.Clause{
		{Check: fmt.Sprintf("self.workload == %q", c.name)},
		{Check: fmt.Sprintf("trouble(self).reason == %q", c.gist), Says: "It is in this state"},
	}
	return []clue{c}
}

// errorClues is for a root that looks healthy in the snapshot, of which only an error tells.
func errorClues(cause verdict.Cause) []clue {
	var clues []clue
	for _, quote := range cause.Evidence {
		message := logs.FullMessage(quote.Text)
		test := testlog.Test{Name: "TestThatMeetsTheError", Assertion: []testlog.Line{{Text: "error: " + message}}}
		base := clue{subject: cause.Subject.String(), name: normalize.Name(cause.Subject.Name), sample: testSample(test)}
		if c, ok := base.matching(message, message, []string{cause.Subject.Name, cause.Subject.Namespace}); ok {
			c.spec.Error = c.telling.String()
			clues = append(clues, c)
		}
	}
	return clues
}

// testClues goes by the complaint. An error means the same in any test. An assertion or a timeout means something only in its own.
func testClues(test testlog.Test) []clue {
	name := redact.Text(test.Name)
	spec := rule.Spec{For: []string{cellib.TestKind}, Summary: "{{self}} failed with `{{match}}`."}
	base := clue{subject: "the test " + name, name: normalize.Name(name), spec: spec, sample: testSample(test)}
	own := rule.Clause{Check: fmt.Sprintf("self.label == %q", base.name)}
	var clues []clue
	for _, line := range test.Assertion[:min(len(test.Assertion), maxLines)] {
		c, ok := base.matching(line.Text, line.Text, nil)
		if !ok {
			continue
		}
		c.spec.Message = c.telling.String()
		if !c.telling.MatchString(test.Complaint.Error) {
			c.spec.When = []rule.Clause{own}
		}
		clues = append(clues, c)
	}
	// A comparison of two values has too few words in any one line.
	// The fixture keeps only the quoted lines, so the words that lead up to them may have to be left out.
	for _, said := range []string{test.Complaint.Message, test.Complaint.Line.Text} {
		if key := normalize.Complaint(redact.Text(said)); key != "" {
			base.gist, base.telling, base.decoy = key, regexp.MustCompile(regexp.QuoteMeta(name)), "another test"
			base.spec.Summary = "{{self}} failed with `{{complaint(self)}}`."
			check := fmt.Sprintf("stableComplaint(complaint(self).text).endsWith(%q)", key)
			base.spec.When = []rule.Clause{own, {Check: check, Says: "Its complaint"}}
			clues = append(clues, base)
		}
	}
	return clues
}

// matching returns the clue with a pattern for the message, which is a part of the line.
func (c clue) matching(line, message string, names []string) (clue, bool) {
	c.telling, c.gist = generalise(line, message, names)
	c.decoy = otherError
	return c, c.telling != nil
}
