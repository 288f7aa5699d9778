package main

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"github.com/flaketriage/flaketriage/internal/analysis/kind"
	"github.com/flaketriage/flaketriage/internal/authoring/ruletest"
	"github.com/flaketriage/flaketriage/internal/markup"
)

// chooseKinds returns the named kind files, and the names that are left for rules. Without names
// it returns the user's own files if there is a folder of those, or else all.
func chooseKinds(known knowledge, names []string, own bool) (chosen []*kind.File, rest []string) {
	files := known.kinds.Files()
	if len(names) == 0 {
		return slices.DeleteFunc(files, func(f *kind.File) bool { return own && f.Dir.Name == kind.BuiltIn.Name }), nil
	}
	for _, name := range names {
		at := slices.IndexFunc(files, func(f *kind.File) bool { return f.ID == name || withoutExtension(f.Name()) == name })
		if at >= 0 && !slices.Contains(chosen, files[at]) {
			chosen = append(chosen, files[at])
		}
		if at < 0 || known.rules.Get(name) != nil {
			rest = append(rest, name)
		}
	}
	return chosen, rest
}

func testKinds(ctx context.Context, env *environment, runner *ruletest.Runner, chosen []*kind.File, verbose bool) error {
	failed := 0
	for _, file := range chosen {
		results, err := runner.RunKind(ctx, file)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		switch {
		case err != nil:
			failed++
			env.print(fmt.Sprintf("FAIL  %s: %s", file.ID, markup.Line(err.Error())))
		case slices.ContainsFunc(results, func(result ruletest.KindResult) bool { return len(result.Faults) > 0 }):
			failed++
			env.print(fmt.Sprintf("FAIL  %s (%s)", file.ID, ruletest.KindFixturesFile(file)))
		default:
			env.print(fmt.Sprintf("ok    %s: %s", file.ID, markup.Count(len(results), "fixture")))
		}
		for _, result := range results {
			if len(result.Faults) > 0 || verbose {
				env.print(result.Account("      "))
			}
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %s failed", failed, markup.Count(len(chosen), "kind file"))
	}
	return nil
}

// printKind prints a kind file, which is its own explanation, or its fixtures.
func printKind(env *environment, file *kind.File, fixtures bool) error {
	out, err := fs.ReadFile(file.Dir.FS, file.Path)
	if fixtures {
		out, err = ruletest.KindSource(file)
	}
	if err == nil {
		_, err = env.stdout.Write(out)
	}
	return err
}
