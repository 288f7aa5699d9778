package ruletest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/flaketriage/flaketriage/internal/analysis/graph"
	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/kind"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/markup"
	"github.com/flaketriage/flaketriage/internal/redact"
)

// wantFile is the file of a kind's fixture that says how its objects stand.
const wantFile = "want"

// KindResult is how a kind file did on one fixture.
type KindResult struct {
	Name string
	// Faults is empty if the fixture passed.
	Faults []string
	// Got holds a line for each object in trouble, as the want file should.
	Got []string
}

// Account says what went wrong, or else what was found, with a prefix before each line.
func (r KindResult) Account(prefix string) string {
	lines := r.Faults
	if len(lines) == 0 {
		lines = r.Got
	}
	text := prefix + markup.Line(r.Name) + ":"
	for _, line := range lines {
		text += "\n" + prefix + "  " + markup.Line(redact.Text(line))
	}
	return text
}

// KindFixturesFile returns the file of a kind file's fixtures, as messages name it.
func KindFixturesFile(f *kind.File) string { return path.Join(f.Dir.Name, fixturesPath(f.Path)) }

// KindSource returns the file of a kind file's fixtures.
func KindSource(f *kind.File) ([]byte, error) { return source(f.Dir, f.Path) }

// RunKind tries a kind file of the Runner's set on its fixtures. It is an error if there are none.
func (t *Runner) RunKind(ctx context.Context, f *kind.File) ([]KindResult, error) {
	data, err := KindSource(f)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	fixtures, err := parse(data, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", KindFixturesFile(f), err)
	}
	if len(fixtures) == 0 {
		return nil, fmt.Errorf("it has no fixture: put objects under a line such as \"-- broken/objects.yaml --\" in %s, "+
			"and how they stand under \"-- broken/%s --\"", KindFixturesFile(f), wantFile)
	}
	results := make([]KindResult, len(fixtures))
	for i, fixture := range fixtures {
		if results[i], err = t.tryKind(ctx, f, fixture); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (t *Runner) tryKind(ctx context.Context, f *kind.File, fixture Fixture) (KindResult, error) {
	result := KindResult{Name: fixture.Name}
	fault := func(format string, args ...any) { result.Faults = append(result.Faults, fmt.Sprintf(format, args...)) }
	report, err := t.reader.ReadFS(ctx, fixture.FS)
	if err != nil {
		return result, err
	}
	kinds := t.kinds.Reporting(func(err error) { fault("%v", err) })
	var optional []string
	described := false
	for _, snapshot := range report.Snapshots {
		g := graph.New(ctx, snapshot, snapshot.Time, kinds)
		for _, o := range g.Troubled() {
			result.Got = append(result.Got, troubleLine(g, o))
		}
		for _, cluster := range snapshot.Clusters {
			for _, o := range cluster.Objects {
				described = described || f.Describes(o)
				optional = append(optional, brief(o)+usesWord+cmp.Or(brief(g.Uses(o)...), "nothing"))
				optional = append(optional, brief(o)+controllerWords+cmp.Or(brief(g.Controller(o)), "nothing"))
			}
		}
	}
	if !described {
		fault("it holds no object of the file's kinds and groups")
		result.Faults = append(result.Faults, report.Gaps...)
	}
	want, err := fs.ReadFile(fixture.FS, wantFile)
	if err != nil {
		fault("it needs a file %q, with a line for each object in trouble", path.Join(fixture.Name, wantFile))
	}
	result.Faults = append(result.Faults, differences(string(want), result.Got, optional)...)
	return result, nil
}

// The words of the lines that a want file may hold, and need not.
const (
	usesWord        = " uses "
	controllerWords = " is reconciled by "
)

// differences holds a want file against the lines that it must have, and those that it may.
func differences(want string, required, optional []string) []string {
	var found []string
	surplus := slices.Clone(required)
	for line := range strings.Lines(want) {
		line = strings.Join(strings.Fields(line), " ")
		same := func(other string) bool { return unordered(other) == unordered(line) }
		if at := slices.IndexFunc(surplus, same); at >= 0 {
			surplus = slices.Delete(surplus, at, at+1)
			continue
		}
		if line == "" || strings.HasPrefix(line, "#") || slices.ContainsFunc(optional, same) {
			continue
		}
		found = append(found, "want: "+line)
		for _, words := range [...]string{usesWord, controllerWords} {
			subject, _, _ := strings.Cut(line, words)
			if at := slices.IndexFunc(optional, func(other string) bool { return strings.HasPrefix(other, subject+words) }); at >= 0 {
				found = append(found, "got: "+optional[at])
			}
		}
	}
	for _, line := range surplus {
		found = append(found, "got: "+line)
	}
	return found
}

// unordered sorts the list of objects at the end of a line.
func unordered(line string) string {
	for _, word := range [...]string{" -> ", usesWord} {
		if head, list, found := strings.Cut(line, word); found {
			return head + word + strings.Join(slices.Sorted(strings.SplitSeq(list, ", ")), ", ")
		}
	}
	return line
}

var levelNames = map[health.Level]string{health.Faint: "faint", health.Waiting: "waiting", health.Failing: "failing"}

func troubleLine(g *graph.Graph, o *evidence.Object) string {
	trouble := g.Trouble(o)
	line := fmt.Sprintf("%s: %s %s", brief(o), levelNames[trouble.Level], trouble.Reason)
	if blockers := g.Blockers(o); len(blockers) > 0 {
		line += " -> " + brief(blockers...)
	}
	return line
}

// brief names objects by kind and name.
func brief(objects ...*evidence.Object) string {
	var names []string
	for _, o := range objects {
		if o != nil {
			names = append(names, o.Kind+" "+o.Name)
		}
	}
	return strings.Join(names, ", ")
}
