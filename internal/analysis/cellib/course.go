package cellib

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/window"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/testlog"
)

var courses = []function{
	ofObject("complaint(object)", FactType, "What the test complained of. The reason is `waited`, `called`, `asserted`, `crashed` or `exited`, "+
		"the status what a wait was for, and the time that of the failure. It lasts as long as the wait did, or at most can have. Its group `error` is the error that the test met.", complaint),
	ofObject("erred(object, regex)", FactType, "The first match among all the errors that bear on it, as the key `error` finds it. "+
		"Its object is the Pod that logged the error, if one did.", func(o *Object, args ...string) ref.Val {
		return withRegexp(args[0], o.Erred)
	}),
	about("loggedErrors(object)", factList, "The errors of a Pod's log that bear on the test, or those that logs have about any other object, the first first.",
		func(c *Context, o *evidence.Object, _ ...string) ref.Val {
			return factsOf(c.Graph.Logged(o), func(s health.Statement) *Fact { return c.firstMatch(o, anything, []health.Statement{s}) })
		}),
	{"mayPass(fact)", []*types.Type{FactType}, types.BoolType, "Whether its words are those of an error that can pass by itself: a timeout, a refusal, a wait.",
		func(args ...ref.Val) ref.Val { return types.Bool(health.MayPass(args[0].(*Fact).Text)) }},
	about("recovered(object)", FactType, "What shows that the trouble which it had during the test has passed.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		if trouble := c.Graph.Trouble(o); trouble != nil {
			return c.quoted(trouble.Ended)
		}
		return c.absent()
	}),
}

var anything = regexp.MustCompile(``)

func complaint(o *Object, _ ...string) ref.Val {
	c := o.c
	c.ReadTest = true
	if c.Test == nil {
		return c.firstMatch(nil, errorGroup, nil)
	}
	said := c.Test.Complaint
	fact := c.quoted(c.testQuote(said.Line.Number, said.Line.Text, cmp.Or(c.Test.End, said.Line.Time)))
	fact.Text, fact.status, fact.lasted, fact.groups = said.Message, said.For, said.Timeout, map[string]string{"error": said.Error}
	if said.Kind == testlog.Waited && said.Timeout == 0 && !c.Window.Start.IsZero() {
		fact.lasted = c.Window.End.Sub(c.Window.Start)
	}
	fact.reason = [...]string{"exited", "waited", "called", "asserted", "crashed"}[said.Kind]
	return fact
}

var errorGroup = regexp.MustCompile(`(?P<error>)`)

// StartTime returns when the test began.
func (c *Context) StartTime() ref.Val {
	c.ReadTest = true
	return c.Time(c.Start, "the test's start")
}

// Errors lists all the errors that bear on the object's trouble, or the error that a Test met.
func (o *Object) Errors() []health.Statement {
	if o.Object != nil {
		return o.c.Graph.Errors(o.Object)
	}
	if o.pseudo != TestKind || o.c.Test == nil {
		return nil
	}
	said := o.c.Test.Complaint
	lines := o.c.assertion()
	if said.Error == "" {
		if said.Kind == testlog.Waited && said.Got != "" && !strings.Contains(said.Want, said.Got) {
			// What a wait saw last is the state of its object, with any error in it.
			return []health.Statement{{Text: said.Got, Quote: o.c.testQuote(said.Line.Number, said.Line.Text, said.Line.Time), Count: 1}}
		}
		// A comparison's values are not errors that the test met.
		return slices.DeleteFunc(lines, func(health.Statement) bool { return said.Want != "" || said.Got != "" })
	}
	line := cmp.Or(said.LastTry, said.Line)
	return append([]health.Statement{{Text: said.Error, Quote: o.c.testQuote(line.Number, line.Text, line.Time), Count: 1}}, lines...)
}

// Erred returns the first of the object's errors that matches.
func (o *Object) Erred(re *regexp.Regexp) ref.Val {
	errors := o.Errors()
	if o.Object == nil {
		// A test's lines repeat one error, and do not count it.
		if at := slices.IndexFunc(errors, func(s health.Statement) bool { return re.MatchString(s.Text) }); at >= 0 {
			errors = errors[at : at+1]
		}
	}
	return o.c.firstMatch(o.Object, re, errors)
}

// Recovered reports whether the object's trouble has passed.
func (o *Object) Recovered() bool {
	trouble := o.c.Graph.Trouble(o.Object)
	return trouble != nil && trouble.Over()
}

// Course finds what became of the object's trouble, of which the fact is the error. The fact may be nil.
func (o *Object) Course(fact *Fact) window.Course {
	o.c.ReadTest = true
	if fact == nil {
		fact = o.c.trouble(o.Object, o.c.Graph.Trouble(o.Object))
	}
	return o.c.Window.Course(o.Object, fact.Statement())
}

// Statement returns what the fact says, and how often.
func (f *Fact) Statement() health.Statement {
	return health.Statement{Text: f.Text, Quote: f.Quote, Count: f.count, Lasted: f.lasted, Speaker: f.object}
}
