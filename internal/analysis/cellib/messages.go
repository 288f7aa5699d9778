package cellib

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/loglines"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

// Pattern is a regular expression that every log is searched for as it is read.
type Pattern struct {
	opaque
	*regexp.Regexp
}

// Type implements ref.Val.
func (p Pattern) Type() ref.Type { return PatternType }

// Value implements ref.Val.
func (p Pattern) Value() any { return p }

// Equal implements ref.Val.
func (p Pattern) Equal(other ref.Val) ref.Val { return types.Bool(other == ref.Val(p)) }

var messages = []function{
	ofObject("said(object, regex)", FactType, "What it says of its trouble now, as `Reason: message`: warnings that still stand, container states, bad conditions. For a Test, its assertion, less the value that it wanted.", func(o *Object, args ...string) ref.Val {
		return withRegexp(args[0], o.Said)
	}),
	{"said(object, pattern)", []*types.Type{ObjectType, PatternType}, FactType, "The same, with one of the rule's `patterns`.", func(args ...ref.Val) ref.Val {
		return args[0].(*Object).Said(args[1].(Pattern).Regexp)
	}},
	about("event(object, regex)", FactType, "The latest event about it that matches, as `Reason: message`, whether or not it still stands.", func(c *Context, o *evidence.Object, args ...string) ref.Val {
		return withRegexp(args[0], func(re *regexp.Regexp) ref.Val {
			const most = 200
			var statements []health.Statement
			for _, event := range slices.Backward(o.Events[max(0, len(o.Events)-most):]) {
				statement := health.EventStatement(event)
				statement.Age = event.Age(c.Graph.Now)
				statements = append(statements, statement)
			}
			return c.firstMatch(o, re, statements)
		})
	}),
	{"logged(object, pattern)", []*types.Type{ObjectType, PatternType}, FactType, "The latest line that matches one of the rule's `patterns`: in a Pod's logs, a machine's console, a Test's own output, or a Run's host logs. For any other object, in any line that names it.", func(args ...ref.Val) ref.Val {
		return args[0].(*Object).Logged(args[1].(Pattern).Regexp)
	}},
	{"loggedByPods(object, pattern)", []*types.Type{ObjectType, PatternType}, factList, "The latest matching line of each Pod in the same cluster that has one. Its object is the Pod.", func(args ...ref.Val) ref.Val {
		return args[0].(*Object).loggedByPods(args[1].(Pattern).Regexp)
	}},
	{"after(fact, time)", []*types.Type{FactType, types.TimestampType}, FactType, "The first of the logged lines after a time. Beyond 16 lines a log, only a sample is kept.", func(args ...ref.Val) ref.Val {
		fact := args[0].(*Fact)
		for _, sample := range fact.samples {
			if sample.Time.After(args[1].(types.Timestamp).Time) {
				return fact.c.quoted(sample)
			}
		}
		return fact.c.absent()
	}},
	about("dying(pod, regex)", FactType, "The latest match among the errors and last lines of its failing container. It needs no pattern.", func(c *Context, o *evidence.Object, args ...string) ref.Val {
		lines := loglines.Dying(o)
		if len(lines) == 0 {
			return c.unknown("The log of the failing container of `%s` was not collected, or is empty.", o)
		}
		return withRegexp(args[0], func(re *regexp.Regexp) ref.Val { return c.firstMatch(o, re, asStatements(lines)) })
	}),
	about("lastWords(object)", FactType, "The line that best says why it fails, from a Pod's log, a machine's console or its controller's log. The text is the line's message.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		quote, found := c.Graph.ErrorLine(o)
		if !found && o.Type == "Pod" && len(loglines.CrashLogs(o)) == 0 {
			return c.unknown("The log of the failing container of `%s` was not collected, or is empty.", o)
		}
		fact := c.quoted(quote)
		fact.Text, fact.object = logs.Message(quote.Text), o
		return fact
	}),
	about("leadUp(pod)", factList, "The last few errors before its last words, such as the outer exceptions of a chain.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		telling, _ := c.Graph.ErrorLine(o)
		return factsOf(loglines.LeadUp(o, telling), c.quoted)
	}),
}

func asStatements(quotes []evidence.Quote) []health.Statement {
	statements := make([]health.Statement, len(quotes))
	for i, quote := range quotes {
		statements[i] = health.Statement{Text: quote.Text, Quote: quote, Count: 1}
	}
	return statements
}

// Said returns the first of the object's own statements that matches.
func (o *Object) Said(re *regexp.Regexp) ref.Val { return o.c.firstMatch(o.Object, re, o.Statements()) }

// Statements lists what the object says of its trouble, or a Test's assertion less the values that it wanted.
func (o *Object) Statements() []health.Statement {
	switch {
	case o.pseudo == TestKind:
		return o.c.assertion()
	case o.Object != nil:
		return o.c.Graph.Statements(o.Object)
	}
	return nil
}

// firstMatch returns the first statement that matches, with the count of all that do.
func (c *Context) firstMatch(speaker *evidence.Object, re *regexp.Regexp, statements []health.Statement) *Fact {
	fact, match := c.absent(), []string(nil)
	for _, statement := range statements {
		if !logs.MayMatch(re, statement.Text) {
			continue
		}
		if !fact.Found {
			if match = re.FindStringSubmatch(statement.Text); match != nil {
				fact = c.quoted(statement.Quote)
				fact.Text, fact.Quote.Focus, fact.count, fact.lasted = statement.Text, match[0], statement.Count, statement.Lasted
				fact.recent, speaker = statement.Age <= recentWithin, cmp.Or(statement.Speaker, speaker)
			}
		} else if re.MatchString(statement.Text) {
			fact.count, fact.lasted = fact.count+statement.Count, max(fact.lasted, statement.Lasted)
		}
	}
	fact.object, fact.groups = speaker, map[string]string{}
	for i, name := range re.SubexpNames() {
		// One name may stand in several alternatives.
		if name != "" && fact.groups[name] == "" {
			if fact.groups[name] = ""; match != nil {
				fact.groups[name] = match[i]
			}
		}
	}
	return fact
}

// recentWithin is how old a log line or an event may be and still hold. A crash loop pauses for five minutes.
const recentWithin = 10 * time.Minute

// Logged returns the latest hit of a pattern in the object's logs.
func (o *Object) Logged(re *regexp.Regexp) ref.Val {
	if o.pseudo == TestKind && o.c.Test != nil {
		return o.c.loggedByTest(re)
	}
	sources, own := o.logs(re)
	if own && len(sources) == 0 {
		return o.c.unknown("No log or console of `%s` was collected.", o)
	}
	var samples []evidence.Quote
	count, recent := 0, false
	for _, log := range sources {
		hits := log.Hits(re)
		if hits == nil {
			continue
		}
		before := len(samples)
		for _, line := range hits.Samples {
			if own && (log.Guest != "" || log.Pod == o.Object) || o.Object == nil || names(line.Text, o.Object) {
				samples = append(samples, log.Quote(line))
				recent = recent || o.c.stillHolds(log, line)
			}
		}
		count += hits.Count * (len(samples) - before) / len(hits.Samples)
	}
	if cut := slices.IndexFunc(sources, func(log *evidence.Log) bool { return log.CutOff }); own && len(samples) == 0 && cut >= 0 {
		return o.c.unknown("`%s` is cut off, so its silence proves nothing.", sources[cut].File)
	}
	fact := o.c.latest(o.Object, re, samples, count)
	fact.recent = recent
	return fact
}

// names reports whether a line names an object, or the provider's object for the same machine.
func names(line string, o *evidence.Object) bool {
	return slices.ContainsFunc([]string{o.Name, o.UID, o.Str("spec", "infrastructureRef", "name")}, func(name string) bool {
		return name != "" && strings.Contains(line, name)
	})
}

func (o *Object) loggedByPods(re *regexp.Regexp) ref.Val {
	var pods []*evidence.Object
	for _, log := range o.c.Graph.Snapshot.Logs {
		if log.Pod != nil && log.Pod.Cluster == o.cluster && log.Hits(re) != nil && !slices.Contains(pods, log.Pod) {
			pods = append(pods, log.Pod)
		}
	}
	var found []*Fact
	for _, pod := range pods {
		if fact, ok := o.c.Object(pod).Logged(re).(*Fact); ok {
			found = append(found, fact)
		}
	}
	return factsOf(found, func(fact *Fact) *Fact { return fact })
}

// logs returns where to look for an object's lines, and whether those logs are its own.
func (o *Object) logs(re *regexp.Regexp) (sources []*evidence.Log, own bool) {
	switch {
	case o.pseudo == RunKind:
		for _, snapshot := range o.c.Report.Snapshots {
			for _, log := range snapshot.Logs {
				if log.Pod == nil && log.Guest == "" && (snapshot == o.c.Graph.Snapshot || snapshot.Test == "") {
					sources = append(sources, log)
				}
			}
		}
		return sources, false
	case o.Object == nil:
		return nil, false
	case o.Object.Type == "Pod":
		return o.Logs, true
	case loglines.HasConsole(o.Object):
		// A provider that bootstraps a machine itself logs what the console would show.
		if provided := o.Resolve(o.Get("spec", "infrastructureRef")); provided != nil {
			sources = slices.DeleteFunc(o.c.Graph.ControllerLogs(provided), func(log *evidence.Log) bool { return log.Hits(re) == nil })
		}
		return append(sources, o.c.Graph.GuestLogs(o.Object)...), true
	}
	return o.c.Graph.Snapshot.Logs, false
}

// stillHolds treats a machine's console as standing whole, since a boot that went wrong is not tried again,
// and so too the last lines of a Pod that is down.
func (c *Context) stillHolds(log *evidence.Log, line logs.Line) bool {
	if trouble := c.Graph.Trouble(log.Pod); log.Guest != "" || trouble != nil && trouble.Level == health.Failing && log.InTail(line) {
		return true
	}
	if line.Time.IsZero() || !log.Dated() || c.Graph.Now.IsZero() {
		return log.InTail(line) || log.Pod == nil
	}
	return c.Graph.Now.Sub(line.Time) <= recentWithin
}

func (c *Context) loggedByTest(re *regexp.Regexp) *Fact {
	var samples []evidence.Quote
	if output := c.Report.Outputs[c.Test.File]; output != nil && output.Hits(re) != nil {
		for _, line := range output.Hits(re).Samples {
			quote := c.testQuote(line.Number, line.Text, line.Time)
			if line.Number >= c.Test.FirstLine && line.Number <= c.Test.LastLine && re.MatchString(c.withoutWanted(quote)) {
				samples = append(samples, quote)
			}
		}
	}
	if len(samples) == 0 {
		return c.firstMatch(nil, re, c.assertion())
	}
	return c.latest(nil, re, samples, len(samples))
}

func (c *Context) latest(speaker *evidence.Object, re *regexp.Regexp, samples []evidence.Quote, count int) *Fact {
	slices.SortStableFunc(samples, func(a, b evidence.Quote) int { return a.Time.Compare(b.Time) })
	newestFirst := slices.Clone(samples)
	slices.Reverse(newestFirst)
	fact := c.firstMatch(speaker, re, asStatements(newestFirst))
	fact.samples, fact.count, fact.Quote.Count = samples, count, count
	for _, sample := range newestFirst {
		fact.Quote.First = cmp.Or(sample.Time, fact.Quote.First)
	}
	fact.lasted = fact.Quote.Time.Sub(fact.Quote.First)
	return fact
}
