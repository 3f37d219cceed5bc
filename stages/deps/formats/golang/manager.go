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
		Name: "go", Owns: relock.Named("go.mod"), Companions: []string{"go.sum"}, WritesManifest: true,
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
	if c.Has("vendor/modules.txt") {
		return errors.New("the vendor folder would be out of step: run `go mod vendor` afterwards")
	}
	return c.AskVersion(ctx, []string{"GOTOOLCHAIN=local"}, "go", "version")
}

func writeGo(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
	before, err := modfile.Parse("go.mod", []byte(c.Source("go.mod")), keepGoVersion)
	if err != nil {
		return explainGoMod(err)
	}
	if err := fillModules(c, before); err != nil {
		return err
	}
	// The repository's go.sum may be missing or ignored. Then none is brought back either.
	isTidy := c.Has("go.sum") && runGo(ctx, c, "mod", "tidy") == nil && c.Get("go.mod") == c.Source("go.mod")
	if err := c.Take("go.mod", "go.sum"); err != nil {
		return err
	}
	for _, command := range getCommands(before, moves) {
		if err := runGo(ctx, c, command...); err != nil {
			return err
		}
	}
	if err := checkLanguage(c, before); err != nil {
		return err
	}
	// `go get` leaves out the sums and requirements that the new versions' own imports need.
	if isTidy {
		err = runGo(ctx, c, "mod", "tidy")
	} else {
		err = runGo(ctx, c, "list", "-e", "-deps", "-test", "./...")
	}
	if err != nil {
		return err
	}
	return checkLanguage(c, before)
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

// checkLanguage refuses a later go line, which changes the language and shuts out everyone who builds with an earlier Go.
func checkLanguage(c *relock.Copy, before *modfile.File) error {
	after, err := modfile.Parse("go.mod", []byte(c.Get("go.mod")), keepGoVersion)
	if err != nil || before.Go == nil || after.Go == nil || c.Major {
		return err
	}
	if goversion.Lang("go"+after.Go.Version) != goversion.Lang("go"+before.Go.Version) {
		return fmt.Errorf("it would raise the go line from %s to %s: %w", before.Go.Version, after.Go.Version, relock.ErrMajor)
	}
	return nil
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
