package rule

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/analysis/window"
	"github.com/flaketriage/flaketriage/internal/evidence"
)

// Truth is the value of a clause. A conjunction has the least of its parts.
type Truth int

// The truth values.
const (
	False Truth = iota
	Unknown
	True
)

func (t Truth) String() string { return [...]string{"false", "unknown", "true"}[t] }

// Result is how one clause came out, and what it read.
type Result struct {
	Clause
	Truth Truth
	cellib.Trace
}

// Finding is a rule tried on one object.
type Finding struct {
	Rule *Rule
	Self *cellib.Object
	// Truth is False as well when the first clause is unknown: then there is nothing to suspect.
	Truth Truth
	// When ends at the first clause that is false.
	When  []Result
	match *cellib.Fact

	// The rest is set unless Truth is False.
	Supports             []Result
	Subject              *evidence.Object
	Explains             []*evidence.Object
	Summary, Key, Remedy string
	Lost                 *Span
	// Class and Outcome are the rule's, or those that it gives for the Course.
	Class, Outcome string
	Course         window.Course
}

// Span is a stretch of wasted time.
type Span struct {
	From, To time.Time
	What     string
}

// Candidates lists what the rule is to be tried on.
func (r *Rule) Candidates(c *cellib.Context) []*cellib.Object {
	var all []*cellib.Object
	for _, kind := range r.For {
		if kind == cellib.RunKind || kind == cellib.TestKind && c.Test != nil {
			all = append(all, c.Pseudo(kind))
		}
	}
	if r.error != nil && len(r.For) == 0 && c.Test != nil {
		all = append(all, c.Pseudo(cellib.TestKind))
	}
	objects := c.Graph.Troubled()
	if r.State == AnyState {
		objects = nil
		for _, cluster := range c.Graph.Snapshot.Clusters {
			for _, kind := range r.For {
				objects = append(objects, cluster.All(kind)...)
			}
			objects = append(objects, cluster.Uncollected...)
		}
	}
	for _, object := range objects {
		if len(r.For) == 0 || slices.Contains(r.For, object.Type) {
			all = append(all, c.Object(object))
		}
	}
	return all
}

// Try evaluates the rule on one object, and charges the meter for it. An error means that the rule is broken.
func (r *Rule) Try(self *cellib.Object, meter *Meter) (*Finding, error) {
	s := &scope{rule: r, self: self, context: self.Context(), meter: meter}
	finding := &Finding{Rule: r, Self: self, Truth: True}
	holds := func(result Result) bool {
		finding.When, finding.match = append(finding.When, result), s.match
		if finding.Truth = min(finding.Truth, result.Truth); result.Truth == Unknown && len(finding.When) == 1 {
			finding.Truth = False
		}
		return finding.Truth != False && s.err == nil
	}
	for _, key := range [...]struct {
		name string
		re   *regexp.Regexp
		find func(*regexp.Regexp) ref.Val
	}{{"message", r.message, self.Said}, {"log", r.log, self.Logged}, {"error", r.error, self.Erred}} {
		if key.re != nil && !holds(s.shorthand(key.name, key.re, key.find)) {
			return finding, s.err
		}
	}
	for _, clause := range r.When {
		if !holds(s.clause(clause)) {
			return finding, s.err
		}
	}
	if self.Recovered() && r.Passed == nil && !Excuses(r.Class) && r.Class != Harmless {
		holds(Result{Clause: Clause{Check: `the trouble stands, or the rule has "passed"`}, Truth: False})
		return finding, s.err
	}
	s.describe(finding)
	s.followCourse(finding)
	return finding, s.err
}

func shorthandCheck(key string, re *regexp.Regexp) string { return key + ": " + re.String() }

// shorthand evaluates the message or log key, and binds what it found to the name match.
func (s *scope) shorthand(key string, re *regexp.Regexp, find func(*regexp.Regexp) ref.Val) Result {
	result := Result{Clause: Clause{Check: shorthandCheck(key, re)}, Truth: Unknown}
	s.context.Trace = &result.Trace
	if fact, ok := find(re).(*cellib.Fact); ok {
		if result.Truth = False; fact.Holds() {
			result.Truth, result.Says, s.match = True, s.rule.Title, cmp.Or(s.match, fact)
		}
	}
	return result
}

func (s *scope) clause(clause Clause) Result {
	const quotesPerClause = 2
	result := Result{Clause: clause, Truth: Unknown}
	var value ref.Val
	value, result.Trace = s.eval(clause.Check)
	// A search stops at what it was looking for, so the last things read are the ones that decided.
	result.Quotes = result.Quotes[max(0, len(result.Quotes)-quotesPerClause):]
	switch value {
	case types.True:
		result.Truth, result.Says = True, s.template(clause.Says)
		if clause.Quote != "" {
			result.Quotes = nil
			for _, fact := range valuesOf[*cellib.Fact](s.value(clause.Quote)) {
				if fact.Quote.File != "" && len(result.Quotes) < 2*quotesPerClause {
					result.Quotes = append(result.Quotes, fact.Quote)
				}
			}
		}
	case types.False:
		result.Truth, result.Otherwise = False, s.template(clause.Otherwise)
	default:
		if !types.IsUnknownOrError(value) {
			s.fail(clause.Check, fmt.Errorf("this gives %s, where bool is needed", value.Type().TypeName()))
		}
	}
	return result
}

func (s *scope) describe(finding *Finding) {
	r := s.rule
	for _, clause := range r.Supports {
		finding.Supports = append(finding.Supports, s.clause(clause))
	}
	finding.Subject = s.self.Object
	if subject, ok := s.value(r.Subject).(*cellib.Object); ok && subject.Object != nil {
		finding.Subject = subject.Object
	}
	explained := valuesOf[*cellib.Object](s.value(r.Explains))
	if len(explained) == 0 {
		explained = []*cellib.Object{s.self}
	}
	for _, object := range explained {
		if object.Object != nil {
			finding.Explains = append(finding.Explains, object.Object)
		}
	}
	finding.Key, finding.Remedy = strings.Trim(s.template(r.Key), unknownText+" "), s.template(r.Remedy)
	// A summary may count on every clause having held.
	if finding.Truth == True {
		finding.Summary = s.template(r.Summary)
	}
	if r.Lost != nil {
		from, _ := s.value(r.Lost.From).(types.Timestamp)
		to, _ := s.value(r.Lost.To).(types.Timestamp)
		if !from.IsZero() && to.After(from.Time) {
			finding.Lost = &Span{from.Time, to.Time, s.template(r.Lost.What)}
		}
	}
}
