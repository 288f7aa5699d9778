package cellib

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"cel.dev/cel-go/common/types/ref"

	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/logs"
)

var controllers = []function{
	about("controller(object)", ObjectType, "The Pod that reconciles its kind; of several replicas, the active one.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		if pod := c.Graph.Controller(o); pod != nil {
			return c.Object(pod)
		}
		return c.unknown("Neither the Pod nor the log of the controller of `%s` was collected.", o.Kind)
	}),
	about("lastReconcile(object)", FactType, "The last line that its controller logged about it. Unknown if that log is absent or cut off.", lastReconcile),
	about("lastWork(pod, kind)", FactType, "The last line that a controller logged about any object of a kind, or of any kind for `\"\"`.", lastWork),
	about("lastLine(pod)", FactType, "The last line of its logs.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		var last evidence.Quote
		for _, log := range o.Logs {
			for _, line := range log.Tail {
				if !line.Time.Before(last.Time) {
					last = log.Quote(line)
				}
			}
		}
		return c.quoted(last)
	}),
	about("lease(pod)", FactType, "The last renewal of the leader lease that it holds.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		if lease := leaseOf(o); lease != nil {
			return c.field(lease.Get("spec", "renewTime"))
		}
		return c.absent()
	}),
	reading("statusWritten(object)", FactType, "The last write of its status according to `managedFields`, which can be later than the times in the status.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		if written := o.StatusWritten(); written.File != "" {
			return c.quoted(written)
		}
		return c.unknown("`%s` has no managedFields time for its status.", o)
	}),
	about("owed(object)", FactType, "Work that its controller has left undone, and since when: no status, or a change not yet observed.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		owed := c.Graph.Owed(o)
		fact := c.trouble(o, owed)
		if owed != nil {
			fact.Quote.Time = owed.Since
		}
		return fact
	}),
	about("backoff(pod)", FactType, "The last error of a controller's longest backoff over a troubled object. It lasts until the next attempt (status `resumed`) or until now (`waiting`).", backoff),
	about("idle(machineSet)", FactType, "The longest stretch from all its Machines being ready until the next, its object, was created.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		idle, found := longestIdle(o)
		if !found {
			return c.absent()
		}
		fact := c.quoted(idle.From)
		fact.until, fact.lasted, fact.object = idle.Next.Created(), idle.Next.Created().Sub(idle.From.Time), idle.Next
		return fact
	}),
	about("illegible(object)", FactType, "The first line of a log of its controller whose silence proves nothing: one without times, say.",
		func(c *Context, o *evidence.Object, _ ...string) ref.Val {
			for _, log := range c.Graph.ControllerLogs(o) {
				if log.Doubt != "" {
					return c.quoted(evidence.Quote{File: log.File, Line: 1})
				}
			}
			return c.absent()
		}),
	about("silence(object)", FactType, "The longest stretch in which its controller logged nothing about it.", func(c *Context, o *evidence.Object, _ ...string) ref.Val {
		_, history := c.Graph.History(o)
		if history == nil || history.Quiet == 0 {
			return c.absent()
		}
		return &Fact{c: c, Found: true, Quote: evidence.Quote{Time: history.QuietFrom}, until: history.QuietFrom.Add(history.Quiet), lasted: history.Quiet}
	}),
}

func lastReconcile(c *Context, o *evidence.Object, _ ...string) ref.Val {
	sources := c.Graph.ControllerLogs(o)
	if len(sources) == 0 {
		return c.unknown("The log of the controller of `%s` was not collected.", o.Kind)
	}
	log, history := c.Graph.History(o)
	if partial := slices.IndexFunc(sources, func(l *evidence.Log) bool { return l.CutOff || l.Crowded && history == nil }); partial >= 0 {
		return c.unknown("`%s` is cut off or too crowded, so its silence proves nothing.", sources[partial].File)
	}
	if doubted := slices.IndexFunc(sources, func(l *evidence.Log) bool { return l.Doubt != "" }); doubted >= 0 {
		return c.unknown("The silence of `%s` proves nothing: %s.", sources[doubted].File, sources[doubted].Doubt)
	}
	if history == nil {
		return c.absent()
	}
	// A log that outlives the snapshot goes on to the object's deletion.
	if now := c.Graph.Now; !c.Graph.Snapshot.Stamped && history.QuietFrom.Before(now) && history.QuietFrom.Add(history.Quiet).After(now) {
		return &Fact{c: c, Found: true, Quote: evidence.Quote{Time: history.QuietFrom}, count: history.Count}
	}
	fact := c.quoted(log.Quote(history.Last))
	fact.count = history.Count
	return fact
}

func lastWork(c *Context, pod *evidence.Object, args ...string) ref.Val {
	var last evidence.Quote
	for _, log := range pod.Logs {
		for _, history := range log.Reconciles {
			if (args[0] == "" || strings.EqualFold(history.Kind, args[0])) && history.Last.Time.After(last.Time) {
				last = log.Quote(history.Last)
			}
		}
	}
	return c.quoted(last)
}

func backoff(c *Context, pod *evidence.Object, _ ...string) ref.Val {
	run, found := longestBackoff(c.Graph, pod)
	if !found {
		return c.absent()
	}
	quote := run.Log.Quote(run.Last.Line)
	quote.First, quote.Count, quote.Focus = run.First.Time, run.Attempts, logs.Message(quote.Text)
	fact := c.quoted(quote)
	fact.Text, fact.object, fact.status = quote.Focus, run.Object, "waiting"
	// What follows within a moment belongs to the attempt that failed.
	if fact.until = c.Graph.Now; run.Last.Next.Time.Sub(quote.Time) > time.Second {
		fact.status, fact.until = "resumed", evidence.Earliest(run.Last.Next.Time, c.Graph.Now)
	}
	fact.lasted = cmp.Or(fact.until, quote.Time).Sub(quote.Time)
	return fact
}
