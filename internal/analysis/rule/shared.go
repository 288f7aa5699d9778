package rule

import (
	"io/fs"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types/ref"

	"github.com/flaketriage/flaketriage/internal/analysis/cellib"
	"github.com/flaketriage/flaketriage/internal/strictyaml"
)

// This file holds what kind files share with rules: their folders and their CEL.

// IsKindFile reports whether a file of a rule folder describes kinds. Its keys tell, or else a folder named "kinds".
func IsKindFile(dir Dir, name string) bool {
	if !isRuleFile(name) {
		return false
	}
	var keys struct {
		Kinds []string `json:"kinds"`
		Class string   `json:"class"`
	}
	// Whoever reads the file in earnest reports its problems.
	data, _ := fs.ReadFile(dir.FS, name)
	strictyaml.Decode(name, data, &keys)
	inKindsFolder := strings.Contains("/"+dir.Name+"/"+name, "/kinds/")
	return keys.Class == "" && (len(keys.Kinds) > 0 || inKindsFolder)
}

// Expression is compiled CEL.
type Expression struct {
	cel.Program
	Type *cel.Type
}

// Mistake is what is wrong with an expression, at an offset that is counted in characters.
type Mistake struct {
	Message string
	Offset  int
}

// Compile compiles an expression that can use self, now and the named objects.
func Compile(source string, objects ...string) (*Expression, *Mistake) {
	var variables []cel.EnvOption
	for _, name := range objects {
		variables = append(variables, cel.Variable(name, cellib.ObjectType))
	}
	compiled, err := build(source, variables, append([]string{"self", "now"}, objects...))
	if err != nil {
		return nil, &Mistake{err.message, err.offset}
	}
	return &Expression{compiled.Program, compiled.typ}, nil
}

// Text spells a value for people, without the secrets that its trace gives away.
func Text(value ref.Val, trace cellib.Trace) string {
	if object, ok := value.(*cellib.Object); ok {
		return object.String()
	}
	return withoutSecrets(value, trace)
}

// Objects returns the objects in a value, which may be a list, or a list of lists.
func Objects(value ref.Val) []*cellib.Object { return valuesOf[*cellib.Object](value) }
