package source

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	goscanner "go/scanner"
	gotoken "go/token"
	"path"
	"strconv"
	"strings"

	"golang.org/x/mod/module"
)

// goFile is a parsed file with its lines.
type goFile struct {
	*ast.File
	positions *gotoken.FileSet
}

func parseGo(content string, mode parser.Mode) (goFile, error) {
	positions := gotoken.NewFileSet()
	file, err := parser.ParseFile(positions, "", content, mode)
	if list, ok := errors.AsType[goscanner.ErrorList](err); ok && len(list) > 0 {
		// The parser's own words may quote the source, which is never stored.
		err = fmt.Errorf("line %d: it is not valid Go", list[0].Pos.Line)
	}
	return goFile{file, positions}, err
}

// line ignores //line directives, which name other files.
func (f goFile) line(node ast.Node) int { return f.positions.PositionFor(node.Pos(), false).Line }

func goImports(content string, withUses bool) ([]Import, error) {
	mode := parser.ImportsOnly | parser.SkipObjectResolution
	if withUses {
		mode = 0
	}
	file, err := parseGo(content, mode)
	if err != nil {
		return nil, err
	}
	imports := make([]Import, len(file.Imports))
	for i, spec := range file.Imports {
		specifier, _ := strconv.Unquote(spec.Path.Value) // The parser has checked the quotes.
		imports[i] = Import{Specifier: specifier, Line: file.line(spec.Path), Aliased: spec.Name != nil}
	}
	if withUses {
		file.addUses(imports)
	}
	return imports, nil
}

// addUses gives each import the names that are qualified with its alias, or with the name that its path suggests.
// A package may have any name, so an import that is left with no use gets those that no other import has claimed.
func (f goFile) addUses(imports []Import) {
	uses := f.qualifiedNames()
	claimed := map[string]bool{DotImport: true}
	var unnamed []int
	for i, spec := range f.Imports {
		name := likelyGoName(imports[i].Specifier)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		for _, use := range uses {
			if use.Qualifier != name {
				continue
			}
			if name != DotImport {
				use.Qualifier = ""
			}
			imports[i].Uses = append(imports[i].Uses, use)
		}
		claimed[name] = true
		if spec.Name == nil && len(imports[i].Uses) == 0 {
			unnamed = append(unnamed, i)
		}
	}
	for _, i := range unnamed {
		for _, use := range uses {
			if !claimed[use.Qualifier] {
				imports[i].Uses = append(imports[i].Uses, use)
			}
		}
	}
}

func likelyGoName(importPath string) string {
	if prefix, _, ok := module.SplitPathVersion(importPath); ok {
		importPath = prefix
	}
	return path.Base(importPath)
}

// qualifiedNames lists each X.Name whose X the file does not declare, and under DotImport each exported name that it does not.
func (f goFile) qualifiedNames() (uses []Use) {
	isUnresolved := map[*ast.Ident]bool{}
	for _, ident := range f.Unresolved {
		isUnresolved[ident] = true
	}
	calls := map[ast.Expr]*Call{}
	ast.Inspect(f.File, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			calls[goCallee(node.Fun)] = goCall(node)
		case *ast.SelectorExpr:
			if qualifier, ok := node.X.(*ast.Ident); ok && qualifier.Obj == nil && node.Sel.IsExported() {
				uses = append(uses, Use{Path: node.Sel.Name, Line: f.line(node.Sel), Call: calls[node], Qualifier: qualifier.Name})
			}
		case *ast.Ident:
			if isUnresolved[node] && node.IsExported() {
				uses = append(uses, Use{Path: node.Name, Line: f.line(node), Call: calls[node], Qualifier: DotImport})
			}
		}
		return true
	})
	return uses
}

// goCallee leaves out type arguments.
func goCallee(function ast.Expr) ast.Expr {
	switch function := function.(type) {
	case *ast.IndexExpr:
		return function.X
	case *ast.IndexListExpr:
		return function.X
	default:
		return function
	}
}

func goCall(call *ast.CallExpr) *Call {
	counted := &Call{Arguments: len(call.Args), Spreads: call.Ellipsis.IsValid()}
	if len(call.Args) == 1 && !counted.Spreads {
		_, counted.MayExpand = ast.Unparen(call.Args[0]).(*ast.CallExpr)
	}
	return counted
}

// goExports gives no Package for a file that no build includes, or that cannot be imported.
func goExports(content string) (Exports, error) {
	exports := newExports()
	if isNeverBuilt(content) {
		return exports, nil
	}
	file, err := parseGo(content, parser.SkipObjectResolution)
	if err != nil || file.Name.Name == "main" {
		return exports, err
	}
	exports.Package = file.Name.Name
	add := func(name *ast.Ident, signature *Signature) {
		if name.IsExported() {
			exports.Names[name.Name] = Export{Line: file.line(name), Signature: signature}
		}
	}
	for _, declaration := range file.Decls {
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			if declaration.Recv == nil {
				add(declaration.Name, goSignature(declaration.Type))
			}
		case *ast.GenDecl:
			for _, name := range goNames(declaration) {
				add(name, nil)
			}
		}
	}
	return exports, nil
}

func goNames(declaration *ast.GenDecl) (names []*ast.Ident) {
	for _, spec := range declaration.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name)
		case *ast.ValueSpec:
			names = append(names, spec.Names...)
		}
	}
	return names
}

// isNeverBuilt knows the customary `//go:build ignore`. Any other constraint may hold for some consumer.
func isNeverBuilt(content string) bool { return GoConstraint(content) == "ignore" }

// GoConstraint is the expression of a file's build constraint; empty for none.
func GoConstraint(content string) string {
	for line := range strings.Lines(content) {
		if strings.HasPrefix(line, "package ") {
			break
		}
		if expression, err := constraint.Parse(strings.TrimSpace(line)); err == nil {
			return expression.String()
		}
	}
	return ""
}

func goSignature(function *ast.FuncType) *Signature {
	count := function.Params.NumFields()
	if count > 0 {
		if _, isVariadic := function.Params.List[len(function.Params.List)-1].Type.(*ast.Ellipsis); isVariadic {
			return &Signature{Least: count - 1, Most: Unlimited}
		}
	}
	return &Signature{Least: count, Most: count}
}
