package kind

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/flaketriage/flaketriage/internal/analysis/health"
	"github.com/flaketriage/flaketriage/internal/analysis/rule"
	"github.com/flaketriage/flaketriage/internal/evidence"
	"github.com/flaketriage/flaketriage/internal/evidence/kinds"
	"github.com/flaketriage/flaketriage/internal/evidence/lazyyaml"
	"github.com/flaketriage/flaketriage/internal/strictyaml"
	"github.com/flaketriage/flaketriage/rules"
)

// File is one kind file.
type File struct {
	ID            string
	Kinds, Groups []string
	// Dir holds the file at Path, and its fixtures beside that.
	Dir  rule.Dir
	Path string

	// decoded puts off the reading of a built-in file until one of its kinds is met.
	decoded  func() (*Spec, *strictyaml.Doc)
	compiled sync.Map
}

// Name returns the file as messages name it.
func (f *File) Name() string { return path.Join(f.Dir.Name, f.Path) }

// Spec returns what the file says.
func (f *File) Spec() *Spec {
	spec, _ := f.decoded()
	return spec
}

// Describes reports whether the file is about the object's kind.
func (f *File) Describes(o *evidence.Object) bool {
	if !health.Patterns(f.Kinds).Match(o.Kind) {
		return false
	}
	if o.Group != "" {
		return health.Patterns(f.Groups).Match(o.Group)
	}
	// The object is of the core group, or comes from a table, which does not give the group.
	if known := kinds.Lookup(o.Kind); known.Kind == o.Kind {
		return known.Group != "" && health.Patterns(f.Groups).Match(known.Group)
	}
	return slices.Contains(f.Kinds, o.Kind)
}

// Set is the kind files in force. A nil Set stands for the built-in ones.
type Set struct {
	// files is in the order of precedence.
	files []*File
	warn  func(error)
	// broken holds the files that have failed on some object, and are left out from then on.
	broken sync.Map
}

// BuiltIn is the folder of the built-in files.
var BuiltIn = rule.Dir{Name: rule.BuiltIn.Name, FS: rules.Kinds, Tested: true}

var builtInFiles = sync.OnceValue(func() []*File {
	names, _ := fs.Glob(BuiltIn.FS, "kinds/*/*.yaml") // the pattern is well formed
	files := make([]*File, len(names))
	for i, name := range names {
		files[i] = skim(name)
	}
	return files
})

// skim reads only what a built-in file is about. Tests have checked the rest.
func skim(name string) *File {
	data, _ := fs.ReadFile(BuiltIn.FS, name)
	docs, _ := lazyyaml.YAML(name, string(data), 1)
	list := func(key string) []string {
		var values []string
		for _, item := range docs[0].Items(key) {
			values = append(values, item.Value)
		}
		return values
	}
	file := &File{ID: docs[0].Str("id"), Kinds: list("kinds"), Groups: list("groups"), Dir: BuiltIn, Path: name}
	file.decoded = sync.OnceValues(func() (*Spec, *strictyaml.Doc) {
		spec := &Spec{}
		doc, _ := strictyaml.Decode(file.Name(), data, spec)
		return spec, doc
	})
	return file
}

// InForce returns the built-in files as changed by users' rule folders, and the problems of those that are broken,
// which are left out. warn receives the error of a file that breaks later, on some object. It may be nil.
func InForce(dirs []rule.Dir, warn func(error)) (*Set, []error) {
	byID, folder := map[string]*File{}, map[*File]int{}
	for _, file := range builtInFiles() {
		byID[file.ID] = file
	}
	var problems []error
	for i, dir := range dirs {
		// A folder that cannot be read is reported by the loader of rules.
		_ = fs.WalkDir(dir.FS, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || !rule.IsKindFile(dir, name) {
				return err
			}
			file, found := Read(dir, name)
			if len(found) > 0 {
				problems = append(problems, found...)
			} else if twin := byID[file.ID]; folder[twin] == i+1 {
				problems = append(problems, file.problem(fmt.Sprintf("%s already has the id %q", twin.Name(), file.ID), "id"))
			} else {
				byID[file.ID], folder[file] = file, i+1
			}
			return nil
		})
	}
	files := slices.SortedFunc(maps.Values(byID), func(a, b *File) int {
		return cmp.Or(cmp.Compare(folder[b], folder[a]), cmp.Compare(a.breadth(), b.breadth()), cmp.Compare(a.ID, b.ID))
	})
	return &Set{files: files, warn: warn}, problems
}

// breadth puts a file that names its kinds before one for a family of them, and that before one for a whole group.
func (f *File) breadth() int {
	switch {
	case slices.Contains(f.Kinds, "*"):
		return 2
	case strings.Contains(strings.Join(f.Kinds, ""), "*"):
		return 1
	}
	return 0
}

// Files lists the files in force, sorted by id.
func (s *Set) Files() []*File {
	return slices.SortedFunc(slices.Values(s.files), func(a, b *File) int { return cmp.Compare(a.ID, b.ID) })
}

// Get returns the file with the id, or nil.
func (s *Set) Get(id string) *File {
	if at := slices.IndexFunc(s.files, func(f *File) bool { return f.ID == id }); at >= 0 {
		return s.files[at]
	}
	return nil
}

// Reporting returns the same files with another receiver of errors, and with none of them left out yet.
func (s *Set) Reporting(warn func(error)) *Set {
	if s == nil {
		s, _ = InForce(nil, nil)
	}
	return &Set{files: s.files, warn: warn}
}

// Read reads and checks one file. It is of use only if there is no problem.
func Read(dir rule.Dir, name string) (*File, []error) {
	file := &File{Dir: dir, Path: name}
	data, err := fs.ReadFile(dir.FS, name)
	if err != nil {
		return nil, []error{fmt.Errorf("cannot read %s: %w", file.Name(), errors.Unwrap(err))}
	}
	spec := &Spec{}
	doc, found := strictyaml.Decode(file.Name(), data, spec)
	file.ID, file.Kinds, file.Groups = spec.ID, spec.Kinds, spec.Groups
	file.decoded = func() (*Spec, *strictyaml.Doc) { return spec, doc }
	if len(found) == 0 {
		found = file.check()
	}
	problems := make([]error, len(found))
	for i, problem := range found {
		problems[i] = problem
	}
	return file, problems
}

func (f *File) problem(message string, path ...any) strictyaml.Problem {
	_, doc := f.decoded()
	return doc.Problem(message, path...)
}
