package golang

import (
	"fmt"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/relock"
)

// putImports gives each package of a module a file with its imports and no code. That is all that decides go.mod and go.sum.
func putImports(c *relock.Copy, folder string) error {
	stubs := map[string]string{}
	for _, file := range c.Paths() {
		name := c.Relative(file)
		if path.Ext(file) != ".go" || !isInModule(c, c.InRepository(folder), file) {
			continue
		}
		stub := path.Join(path.Dir(name), "imports.go")
		if strings.HasSuffix(name, "_test.go") {
			stub = path.Join(path.Dir(name), "imports_test.go")
		}
		if imports, counts := importsOf(c.Source(name)); counts {
			stubs[stub] += imports
		}
	}
	for name, imports := range stubs {
		clause := "package p\n"
		if strings.HasSuffix(name, "_test.go") {
			clause = "package p_test\n"
		}
		if err := c.Put(name, clause+imports); err != nil {
			return err
		}
	}
	return nil
}

// isInModule leaves out the modules inside it. The go command skips the folders that it ignores by itself.
func isInModule(c *relock.Copy, module, file string) bool {
	if name := path.Base(file); name[0] == '_' || name[0] == '.' || module != "." && !strings.HasPrefix(file, module+"/") {
		return false
	}
	for dir := path.Dir(file); dir != module; dir = path.Dir(dir) {
		if c.Has(c.Relative(path.Join(dir, "go.mod"))) {
			return false
		}
	}
	return true
}

// importsOf does not count a file that only the tag "ignore" builds, as `go mod tidy` does not.
func importsOf(source string) (imports string, counts bool) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly|parser.ParseComments)
	if err != nil {
		return "", false
	}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			tags, err := constraint.Parse(comment.Text)
			if err == nil && comment.Pos() < file.Package && !canBe(tags, true) {
				return "", false
			}
		}
	}
	var lines strings.Builder
	for _, imported := range file.Imports {
		if imported.Path.Value != `"C"` {
			fmt.Fprintln(&lines, "import _", imported.Path.Value)
		}
	}
	return lines.String(), true
}

// canBe reports whether some choice of tags other than "ignore" gives a constraint this value.
func canBe(tags constraint.Expr, value bool) bool {
	either := func(x, y constraint.Expr, isOneEnough bool) bool {
		if isOneEnough {
			return canBe(x, value) || canBe(y, value)
		}
		return canBe(x, value) && canBe(y, value)
	}
	switch tags := tags.(type) {
	case *constraint.NotExpr:
		return canBe(tags.X, !value)
	case *constraint.AndExpr:
		return either(tags.X, tags.Y, !value)
	case *constraint.OrExpr:
		return either(tags.X, tags.Y, value)
	default:
		return !value || tags.String() != "ignore"
	}
}
