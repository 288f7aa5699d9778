// Package ruletest runs a rule or a kind file against its fixtures, and says why one came out wrong.
package ruletest

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/tools/txtar"

	"github.com/flaketriage/flaketriage/internal/analysis/rule"
)

// The prefixes of a fixture's top folder.
const (
	MatchPrefix = "match"
	MissPrefix  = "miss"
)

// Fixture is one input: a top folder of a rule's txtar file.
type Fixture struct {
	Name string
	FS   fs.FS
}

// WantsMatch reports whether the rule must match the fixture. Otherwise it must not.
func (f Fixture) WantsMatch() bool { return strings.HasPrefix(f.Name, MatchPrefix) }

func fixturesPath(file string) string {
	return strings.TrimSuffix(file, path.Ext(file)) + ".txtar"
}

// FixturesFile returns the file of the rule's fixtures, as messages name it.
func FixturesFile(r *rule.Rule) string { return path.Join(r.Dir.Name, fixturesPath(r.Path)) }

// Source returns the file of the rule's fixtures.
func Source(r *rule.Rule) ([]byte, error) { return source(r.Dir, r.Path) }

func source(dir rule.Dir, file string) ([]byte, error) {
	data, err := fs.ReadFile(dir.FS, fixturesPath(file))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path.Join(dir.Name, fixturesPath(file)), errors.Unwrap(err))
	}
	return data, nil
}

// Fixtures reads the file beside the rule's. A rule without that file has none.
func Fixtures(r *rule.Rule) ([]Fixture, error) {
	data, err := Source(r)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	fixtures, err := parse(data, []string{MatchPrefix, MissPrefix})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", FixturesFile(r), err)
	}
	return fixtures, nil
}

// parse splits a txtar file by its top folders, in the file's order. Given prefixes, each folder must start with one.
func parse(data []byte, prefixes []string) ([]Fixture, error) {
	var names []string
	trees := map[string]*txtar.Archive{}
	// The decoder cannot fail: it writes U+FFFD for what it cannot read.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	for _, file := range txtar.Parse(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))).Files {
		top, rest, _ := strings.Cut(path.Clean(strings.ReplaceAll(file.Name, `\`, "/")), "/")
		prefixed := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(top, prefix) })
		if len(prefixes) > 0 && (rest == "" || !prefixed) {
			return nil, fmt.Errorf(`%q must lie in a folder whose name starts with "%s"`, file.Name, strings.Join(prefixes, `" or "`))
		}
		if rest == "" {
			return nil, fmt.Errorf("%q must lie in a folder, which names its fixture", file.Name)
		}
		if trees[top] == nil {
			names, trees[top] = append(names, top), &txtar.Archive{}
		}
		if slices.ContainsFunc(trees[top].Files, func(other txtar.File) bool { return other.Name == rest }) {
			return nil, fmt.Errorf("%q is there twice", file.Name)
		}
		trees[top].Files = append(trees[top].Files, txtar.File{Name: rest, Data: file.Data})
	}
	fixtures := make([]Fixture, len(names))
	for i, name := range names {
		fsys, err := txtar.FS(trees[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		fixtures[i] = Fixture{name, fsys}
	}
	return fixtures, nil
}
