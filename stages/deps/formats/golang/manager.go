package golang

import (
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

// runGo never lets a toolchain line choose the program.
func runGo(ctx context.Context, c *relock.Copy, args ...string) error {
	_, err := c.Run(ctx, []string{"GOTOOLCHAIN=local", "GOWORK=off", "GOFLAGS=-mod=mod", "GO111MODULE=on"}, "go", args...)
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
	// The repository's go.sum may be missing or ignored. Then none is brought back either.
	isTidy := c.Has("go.sum") && runGo(ctx, c, "mod", "tidy") == nil && c.Get("go.mod") == c.Source("go.mod")
	return openedModule{c, before, isTidy}, c.Take("go.mod", "go.sum")
}

// unstatedLanguage is what a go.mod without a go line means. The go command would write its own version there.
const unstatedLanguage = "1.16"

// change runs some commands, and then adds the sums and requirements that the new versions' own imports need.
func (m openedModule) change(ctx context.Context, commands [][]string) error {
	complete := []string{"list", "-e", "-deps", "-test", "./..."}
	if m.isTidy {
		complete = []string{"mod", "tidy"}
	}
	language := unstatedLanguage
	if m.before.Go != nil {
		language = m.before.Go.Version
	} else {
		commands = slices.Insert(commands, 0, []string{"mod", "edit", "-go=" + language})
	}
	for _, command := range append(commands, complete) {
		if err := runGo(ctx, m.copy, command...); err != nil {
			return err
		}
		// A later go line changes the language, and shuts out everyone who builds with an earlier Go.
		if now := goLine(m.copy); !m.copy.Major && goversion.Lang("go"+now) != goversion.Lang("go"+language) {
			return fmt.Errorf("it would raise the go line from %s to %s: %w", language, now, relock.ErrMajor)
		}
	}
	if m.before.Go == nil && goLine(m.copy) == language {
		return runGo(ctx, m.copy, "mod", "edit", "-go=none")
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
