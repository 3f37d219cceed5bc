package golang

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	goversion "go/version"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/blastradius/blastradius/internal/relock"
)

// Managers lists the go command, which keeps go.mod and go.sum in step.
func Managers() []relock.Manager {
	return []relock.Manager{{
		Name: "go", Owns: relock.Named("go.mod"), Companions: companions, WritesManifest: true,
		Command: func(move relock.Move) string { return "go get " + query(move) },
		Check:   checkGo, Write: writeGo,
	}}
}

func query(move relock.Move) string { return move.Name + "@" + withV(move.To) }

// withV spells a version as go.mod does. Advisories leave the "v" out.
func withV(version string) string { return "v" + strings.TrimPrefix(version, "v") }

// goOutput never lets a toolchain line choose the program.
func goOutput(ctx context.Context, c *relock.Copy, args ...string) (string, error) {
	return c.Run(ctx, []string{"GOTOOLCHAIN=local", "GOWORK=off", "GOFLAGS=-mod=mod", "GO111MODULE=on"}, "go", args...)
}

func runGo(ctx context.Context, c *relock.Copy, args ...string) error {
	_, err := goOutput(ctx, c, args...)
	return err
}

func checkGo(ctx context.Context, c *relock.Copy) error {
	if isVendored(c, ".") {
		return errors.New("the vendor folder would be out of step: run `go mod vendor` afterwards")
	}
	if name, workspace := workspaceOf(c); workspace != nil && isVendored(c, path.Dir(name)) {
		return errors.New("the workspace's vendor folder would be out of step: run `go work vendor` afterwards")
	}
	return c.AskVersion(ctx, []string{"GOTOOLCHAIN=local"}, "go", "version")
}

func isVendored(c *relock.Copy, folder string) bool {
	return c.Has(path.Join(folder, "vendor/modules.txt"))
}

// openedModule is a go.mod in the copy, as it was before any change.
type openedModule struct {
	copy   *relock.Copy
	before *modfile.File
	isTidy bool
	// missing lists the imports that could not be loaded, in a module that is not tidy.
	missing []string
}

func writeGo(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
	own, err := openModule(ctx, c)
	if err != nil {
		return err
	}
	var others []openedModule
	for _, dependent := range dependentsOf(c) {
		other, err := openModule(ctx, dependent)
		if err != nil {
			return fmt.Errorf("%s would be out of step: %w", dependent.Lockfile, err)
		}
		others = append(others, other)
	}
	if err := own.change(ctx, getCommands(own.before, moves)); err != nil {
		return err
	}
	for _, other := range others {
		if err := other.change(ctx, nil); err != nil {
			return fmt.Errorf("%s would be out of step: %w", other.copy.Lockfile, err)
		}
	}
	return raiseWorkspace(ctx, c)
}

func parseModule(content string) (*modfile.File, error) {
	return modfile.Parse("go.mod", []byte(content), keepGoVersion)
}

func openModule(ctx context.Context, c *relock.Copy) (openedModule, error) {
	before, err := parseModule(c.Source("go.mod"))
	if err != nil {
		return openedModule{}, explainGoMod(err)
	}
	if err := fillModules(c, before); err != nil {
		return openedModule{}, err
	}
	m := openedModule{copy: c, before: before}
	// The repository's go.sum may be missing or ignored. Then none is brought back either.
	m.isTidy = c.Has("go.sum") && runGo(ctx, c, "mod", "tidy") == nil && c.Get("go.mod") == c.Source("go.mod")
	if !m.isTidy {
		if err := c.Take("go.mod", "go.sum"); err != nil {
			return m, err
		}
		m.missing, _ = missingImports(ctx, c) // A move may mend what fails here.
	}
	return m, c.Take("go.mod", "go.sum")
}

// missingImports loads every import, which adds the sums and requirements that they need.
func missingImports(ctx context.Context, c *relock.Copy) ([]string, error) {
	out, err := goOutput(ctx, c, "list", "-e", "-deps", "-test", "-f", "{{if .Error}}{{.ImportPath}}{{end}}", "./...")
	return strings.Fields(out), err
}

// unstatedLanguage is what a go.mod without a go line means. The go command would write its own version there.
const unstatedLanguage = "1.16"

func (m openedModule) language() string {
	if m.before.Go == nil {
		return unstatedLanguage
	}
	return m.before.Go.Version
}

// change runs some commands, and leaves the module complete.
func (m openedModule) change(ctx context.Context, commands [][]string) error {
	if m.before.Go == nil {
		commands = slices.Insert(commands, 0, []string{"mod", "edit", "-go=" + unstatedLanguage})
	}
	for _, command := range commands {
		if err := cmp.Or(runGo(ctx, m.copy, command...), m.checkLanguage()); err != nil {
			return err
		}
	}
	if err := cmp.Or(m.complete(ctx), m.checkLanguage()); err != nil {
		return err
	}
	if m.before.Go == nil && goLine(m.copy) == unstatedLanguage {
		return runGo(ctx, m.copy, "mod", "edit", "-go=none")
	}
	return nil
}

// complete adds the sums and requirements that the new versions' own imports need, which `go get` leaves out.
func (m openedModule) complete(ctx context.Context) error {
	if m.isTidy {
		err := runGo(ctx, m.copy, "mod", "tidy")
		if err != nil && m.language() == "1.17" {
			// For this one language, tidy also insists that Go 1.16 would select the same versions.
			return runGo(ctx, m.copy, "mod", "tidy", "-compat=1.17")
		}
		return err
	}
	missing, err := missingImports(ctx, m.copy)
	for _, name := range missing {
		if !slices.Contains(m.missing, name) {
			return fmt.Errorf("the package %s could no longer be imported", name)
		}
	}
	return err
}

// checkLanguage refuses a later go line, which changes the language and shuts out everyone who builds with an earlier Go.
func (m openedModule) checkLanguage() error {
	if now := goLine(m.copy); !m.copy.Major && goversion.Lang("go"+now) != goversion.Lang("go"+m.language()) {
		return fmt.Errorf("it would raise the go line from %s to %s: %w", m.language(), now, relock.ErrMajor)
	}
	return nil
}

// goLine is the version on the go line of the copy's go.mod.
func goLine(c *relock.Copy) string {
	if file, err := parseModule(c.Get("go.mod")); err == nil && file.Go != nil {
		return file.Go.Version
	}
	return unstatedLanguage
}

// getCommands raises a replacement where one decides the version, since `go get` would report an upgrade that changes nothing.
func getCommands(file *modfile.File, moves []relock.Move) (commands [][]string) {
	get := []string{"get"}
	for _, move := range moves {
		at := slices.IndexFunc(file.Replace, func(r *modfile.Replace) bool { return r.New.Path == move.Name && r.New.Version == move.From })
		if at < 0 {
			get = append(get, query(move))
			continue
		}
		old := file.Replace[at].Old
		commands = append(commands,
			[]string{"mod", "edit", "-replace=" + old.String() + "=" + query(move)}, []string{"mod", "download", "--", old.Path})
	}
	if len(get) > 1 {
		commands = append(commands, get)
	}
	return commands
}

// fillModules copies the module, and those that it takes from folders.
func fillModules(c *relock.Copy, file *modfile.File) error {
	folders := []string{"."}
	for _, replace := range file.Replace {
		if replace.New.Version != "" {
			continue
		}
		if path.IsAbs(replace.New.Path) || !fs.ValidPath(c.InRepository(replace.New.Path)) {
			return fmt.Errorf("%s is replaced by a folder outside the repository", replace.Old.Path)
		}
		folders = append(folders, replace.New.Path)
	}
	for _, folder := range folders {
		if err := errors.Join(c.Take(path.Join(folder, "go.mod"), path.Join(folder, "go.sum")), putImports(c, folder)); err != nil {
			return err
		}
	}
	return nil
}
