package lazyregexp_test

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/flaketriage/flaketriage/internal/lazyregexp"
)

func TestCompilesAtFirstUse(t *testing.T) {
	if got := lazyregexp.New(`(`).String(); got != `(` {
		t.Errorf("the source is %q", got)
	}
	if got := lazyregexp.New(`\d+`).FindString("exit 137"); got != "137" {
		t.Errorf("found %q", got)
	}
}

func TestEveryConstantSourceCompiles(t *testing.T) {
	positions, folders := token.NewFileSet(), map[string][]*ast.File{}
	err := filepath.WalkDir("..", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
		folders[filepath.Dir(name)] = append(folders[filepath.Dir(name)], file)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for folder, files := range folders {
		// Constants are worked out though no import is resolved.
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
		config := types.Config{Error: func(error) {}}
		_, _ = config.Check(folder, positions, files, info)
		for _, file := range files {
			for node := range ast.Preorder(file) {
				call, ok := node.(*ast.CallExpr)
				if !ok || types.ExprString(call.Fun) != "lazyregexp.New" {
					continue
				}
				if source := info.Types[call.Args[0]].Value; source != nil {
					checked++
					if _, err := regexp.Compile(constant.StringVal(source)); err != nil {
						t.Errorf("%s: %v", positions.Position(call.Pos()), err)
					}
				}
			}
		}
	}
	if checked == 0 {
		t.Error("found no source to check")
	}
	t.Logf("checked %d sources", checked)
}
