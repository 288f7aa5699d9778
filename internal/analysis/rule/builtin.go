package rule

import (
	"sync"

	"github.com/flaketriage/flaketriage/rules"
)

// BuiltIn is the catalogue.
var BuiltIn = Dir{Name: "built-in", FS: rules.FS, Tested: true}

var builtInRules = sync.OnceValues(func() (Set, []error) { return Load([]Dir{BuiltIn}, nil) })

// InForce returns the built-in rules as changed by users' folders and a list of ids to disable,
// and the problems of those that are broken.
func InForce(dirs []Dir, disabled []string) (Set, []error) {
	if len(dirs) == 0 && len(disabled) == 0 {
		return builtInRules()
	}
	return Load(append([]Dir{BuiltIn}, dirs...), disabled)
}
