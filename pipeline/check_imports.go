package pipeline

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
	"github.com/blastradius/blastradius/stages/deps/imports"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// noteImports says in each finding how the checkout's code loads its package. Only Go's answer can change the gate,
// so the other languages are read only where the repositories are few.
func (c Checker) noteImports(ctx context.Context, repo candidate, subject Subject, findings []report.Finding, judge judge) []report.Gap {
	hasCode := func(finding report.Finding) bool {
		return finding.Rule == report.RuleAdvisory && slices.Contains(source.Types(), ecosystem.Type(finding.Artifact().Type))
	}
	if repo.dir == "" || !slices.ContainsFunc(findings, hasCode) {
		return nil
	}
	root, err := os.OpenRoot(repo.dir)
	if err != nil {
		return nil // The index names a checkout that is gone. Its findings gate as they are.
	}
	defer root.Close()
	code := imports.Code{Files: root.FS(), Exclude: c.Index.Loader.Exclude}
	if judge.paths == evaluate.AllPaths {
		imports.NoteScripts(code, func() []string { return c.scriptsIn(ctx, repo.dir) }, subject.Settings, findings)
	}
	if !slices.ContainsFunc(findings, imports.IsOfGo) || lacksGoFiles(ctx, repo.dir) {
		return nil
	}
	return judge.imports.NoteGo(ctx, code, imports.GoFiles(root.FS()), subject.Inventory, findings)
}

// scriptsIn lists the JavaScript, TypeScript and Python files that are the repository's own.
func (c Checker) scriptsIn(ctx context.Context, dir string) []string {
	isScript := func(file string) bool { return source.TypeOf(file) != "" && source.TypeOf(file) != ecosystem.GoModule }
	loader := load.Loader{Formats: []dep.Format{{Match: isScript}}, Exclude: c.Index.Loader.Exclude}
	tree, _ := loader.Walk(ctx, dir)
	return tree.Paths
}

func isGoFile(file string) bool { return strings.HasSuffix(file, ".go") }

// lacksGoFiles is true of a sparse checkout, whose import graph would be too small.
func lacksGoFiles(ctx context.Context, dir string) bool {
	checkout, isCheckout := git.Enclosing(dir)
	if !isCheckout {
		return false
	}
	absent, err := checkout.OutsideSparse(ctx)
	return err != nil || slices.ContainsFunc(absent, isGoFile)
}

// noteBaseImports follows the imports as they were before a change, so that importing a vulnerable package counts as adding its flaw.
func (c *comparison) noteBaseImports(ctx context.Context, base Subject, findings []report.Finding, judge judge) error {
	if !slices.ContainsFunc(findings, imports.IsOfGo) {
		return nil
	}
	snapshot, err := c.checkout.Snapshot(ctx, c.commit)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(c.checkout.Dir)
	if err != nil {
		return errors.Join(err, snapshot.Close())
	}
	defer root.Close()
	paths := slices.DeleteFunc(imports.GoFiles(root.FS()), c.touches)
	paths = append(paths, slices.DeleteFunc(snapshot.Paths(), func(file string) bool { return !isGoFile(file) || !c.touches(file) })...)
	judge.imports.NoteGo(ctx, imports.Code{Files: beforeChange{root.FS(), snapshot, c}}, paths, base.Inventory, findings)
	return snapshot.Close()
}

// beforeChange reads from the commit only what the change touches, since the disk is far quicker than git.
type beforeChange struct {
	disk, commit fs.FS
	change       *comparison
}

func (b beforeChange) Open(name string) (fs.File, error) {
	if b.change.touches(name) {
		return b.commit.Open(name)
	}
	return b.disk.Open(name)
}
