// Package report renders a verdict as text, Markdown, HTML or JSON, and offers the Markdown
// in pieces for comments and summaries. It trusts no string of a verdict.
package report

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/triage/verdict"
)

// This file holds the wording that all formats share. What it returns is raw text, not markup.

const (
	ruledOutHeading    = "Ruled out"
	differencesHeading = "Unlike the green run"
	bystandersHeading  = "Also broken, and beside the point"
	gapsHeading        = "Missing evidence"
	serveHint          = "Unpack the artifact, then open its snapshot to `kubectl`:"
)

var plainOpening = regexp.MustCompile(`^[a-z]+ `)

// Headline says in one line what the verdict found. It is raw text.
func Headline(v *verdict.Verdict) string {
	switch {
	case len(v.Causes) > 0:
		return causeHeading(&v.Causes[0])
	case v.Outcome == verdict.Clean:
		return "Clean: nothing failed, and nothing stands broken"
	case v.Outcome == verdict.NoEvidence:
		return "No evidence: too little was collected to look for a cause"
	default:
		return "Unknown: something failed, and nothing that was collected explains it"
	}
}

func causeHeading(c *verdict.Cause) string {
	switch {
	case c.Outcome == verdict.Identified:
		return "Cause: " + c.Title
	case c.Complaint:
		return "Unexplained: " + c.Title
	}
	return "Suspected: " + c.Title
}

// advice says what to do about a verdict that has no cause, and so no remedy.
func advice(v *verdict.Verdict) string {
	switch {
	case len(v.Causes) > 0 || v.Outcome == verdict.Clean:
		return ""
	case v.Outcome == verdict.NoEvidence:
		return "This says nothing of whether the run was healthy. Add the job's log, or a snapshot of the cluster " +
			"taken before teardown, such as the output of `kubectl cluster-info dump --all-namespaces`."
	case len(failedTests(v)) > 0:
		return "Do not assume a flake. Start from what the tests complained of."
	default:
		return "Do not assume a flake. The job's log or its JUnit report would show what failed."
	}
}

// outlook says whether a rerun can help, and how far to trust that.
func outlook(c *verdict.Cause) string {
	label, hope := "Undetermined", "the evidence does not tell whether a rerun can pass"
	switch c.Class {
	case verdict.Flake:
		label, hope = "Flake", "a rerun may pass"
	case verdict.Infrastructure:
		label, hope = "Infrastructure", "the fault is in what the tests run on, and a rerun may pass"
	case verdict.Defect:
		label, hope = "Defect", "a rerun will fail again"
	case verdict.Undetermined:
		if c.Complaint {
			return "Nothing that was collected says why, or whether a rerun can pass."
		}
		return "The evidence does not tell whether a rerun can pass."
	}
	if c.Outcome != verdict.Identified {
		return fmt.Sprintf("%s, if this is the cause: %s.", label, hope)
	}
	return fmt.Sprintf("%s: %s.", label, hope)
}

// fact is a labelled line about a cause. Names in its value stand in backticks.
type fact struct{ Label, Value string }

func facts(c *verdict.Cause) []fact {
	var list []fact
	if c.Subject != nil {
		root := named(*c.Subject)
		// A lone dump's cluster has no name of its own.
		if c.Subject.Cluster != "" && c.Subject.Cluster != "cluster" {
			root += " in cluster " + tick(c.Subject.Cluster)
		}
		list = append(list, fact{"Root", root})
	}
	if c.Complaint {
		return []fact{{"Fails", tickList(c.Tests)}}
	}
	if len(c.Tests) > 0 {
		list = append(list, fact{"Explains", "the failure of " + tickList(c.Tests)})
	}
	if c.LostSeconds > 0 {
		list = append(list, fact{"Time lost", seconds(c.LostSeconds)})
	}
	finder := "rule " + tick(c.Rule)
	if c.Rule == "" {
		finder = "following what blocks what, as no rule fits"
	}
	return append(list, fact{"Found by", fmt.Sprintf("%s; %s confidence", finder, c.Confidence)})
}

// tally counts the tests and names those that no cause explains. It is empty where the input holds no results.
func tally(v *verdict.Verdict) string {
	var parts []string
	switch failed, ran := len(failedTests(v)), len(v.Tests); {
	case ran == 0:
	case failed == 0:
		parts = append(parts, markup.Count(ran, "test")+" passed.")
	case failed == ran:
		parts = append(parts, markup.Count(ran, "test")+" failed.")
	default:
		parts = append(parts, fmt.Sprintf("%d of %d tests failed.", failed, ran))
	}
	if v.SoftRed {
		parts = append(parts, "The job tolerates this failure.")
	}
	if len(v.Causes) > 0 && !v.Causes[0].Complaint && len(v.Unexplained) > 0 {
		parts = append(parts, "Nothing here explains "+tickList(v.Unexplained)+".")
	}
	return strings.Join(parts, " ")
}

// failedTests returns the tests that failed, the unexplained ones first: their assertion is all that the reader has.
func failedTests(v *verdict.Verdict) []verdict.Test {
	var unexplained, explained []verdict.Test
	for _, test := range v.Tests {
		switch {
		case test.Status != verdict.Failed:
		case slices.Contains(v.Unexplained, test.Name):
			unexplained = append(unexplained, test)
		default:
			explained = append(explained, test)
		}
	}
	return append(unexplained, explained...)
}

func testHeading(test verdict.Test) string {
	if test.Start.IsZero() || test.End.Sub(test.Start) < time.Second {
		return tick(test.Name) + " failed"
	}
	return tick(test.Name) + " failed after " + Duration(test.End.Sub(test.Start))
}

// source says where and when a quotation was written.
func source(e verdict.Evidence) string {
	place := e.File
	if e.Line > 0 {
		place += ":" + strconv.Itoa(e.Line)
	}
	if e.Time.IsZero() {
		return tick(place)
	}
	return tick(place) + " at " + e.Time.UTC().Format(time.TimeOnly) + " UTC"
}

// named returns "Kind `namespace/name`".
func named(o verdict.Object) string {
	return strings.ReplaceAll(o.Kind, "`", "'") + " " + tick(strings.TrimPrefix(o.Namespace+"/"+o.Name, "/"))
}

// tick marks a name as code within a sentence.
func tick(name string) string {
	if name == "" {
		return ""
	}
	return "`" + strings.ReplaceAll(name, "`", "'") + "`"
}

func tickList(names []string) string {
	const most = 5
	shown, more := firstOf(names, most)
	ticked := make([]string, len(shown))
	for i, name := range shown {
		ticked[i] = tick(name)
	}
	if more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(ticked, ", "), more)
	}
	return strings.Join(ticked, ", ")
}

// firstOf returns the first items of a list, and how many it left out.
func firstOf[T any](list []T, most int) (shown []T, more int) {
	shown = list[:min(len(list), most)]
	return shown, len(list) - len(shown)
}

// Duration writes a length of time in its two largest units, as in "9m 44s" and "2h 5m".
func Duration(d time.Duration) string {
	units := []struct {
		size time.Duration
		name string
	}{{24 * time.Hour, "d"}, {time.Hour, "h"}, {time.Minute, "m"}, {time.Second, "s"}}
	d = d.Round(time.Second)
	for i, unit := range units[:len(units)-1] {
		if d < unit.size {
			continue
		}
		text := fmt.Sprintf("%d%s", d/unit.size, unit.name)
		if next := units[i+1]; d%unit.size >= next.size {
			text += fmt.Sprintf(" %d%s", d%unit.size/next.size, next.name)
		}
		return text
	}
	return fmt.Sprintf("%ds", d/time.Second)
}

func seconds(n int) string {
	return Duration(time.Duration(n) * time.Second)
}

func ruledOut(v *verdict.Verdict) []string {
	items := make([]string, len(v.RuledOut))
	for i, r := range v.RuledOut {
		items[i] = tick(r.Rule) + ": " + r.Why
	}
	return items
}

func differences(v *verdict.Verdict) []string {
	items := make([]string, len(v.Differences))
	for i, link := range v.Differences {
		items[i] = named(link.Object) + ": " + tick(link.Why)
	}
	return items
}

// bystanders names, in one line, what is broken and has no bearing on the failure.
func bystanders(v *verdict.Verdict) []string {
	var names []string
	for _, link := range v.Bystanders {
		names = append(names, named(link.Object))
	}
	if len(names) == 0 {
		return nil
	}
	return []string{strings.Join(names, ", ")}
}

// note is a list under a heading, after the causes and the timeline.
type note struct {
	Heading string
	Items   []string
}

func notes(v *verdict.Verdict) []note {
	all := []note{{differencesHeading, differences(v)}, {ruledOutHeading, ruledOut(v)}, {bystandersHeading, bystanders(v)}, {gapsHeading, v.Gaps}}
	return slices.DeleteFunc(all, func(n note) bool { return len(n.Items) == 0 })
}

// sentence gives a clause such as "the Pod is Ready" its capital, unless it opens with a name such as "kube-proxy".
func sentence(clause string) string {
	if plainOpening.MatchString(clause) {
		return strings.ToUpper(clause[:1]) + clause[1:]
	}
	return clause
}

// quoteLines splits a quotation into lines, without the indentation that they share.
func quoteLines(text string) []string {
	lines := strings.Split(strings.Trim(markup.Visible(text), "\n"), "\n")
	shared := len(text)
	for _, line := range lines {
		if rest := strings.TrimLeft(line, " "); rest != "" {
			shared = min(shared, len(line)-len(rest))
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line[min(shared, len(line)):], " \t")
	}
	return lines
}
