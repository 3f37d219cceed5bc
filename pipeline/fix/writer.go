package fix

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/stages/deps/climb"
	"github.com/blastradius/blastradius/stages/deps/formats"
)

// writer has one lockfile written by its package manager.
type writer struct {
	relock.Manager
	copy relock.Copy
	// refusal says why the manager cannot be run, once isPrepared.
	refusal    error
	isPrepared bool
	// unmoved is how the manager fails when nothing is moved, once isTriedUnmoved.
	unmoved        error
	isTriedUnmoved bool
	// listed holds a function for each package's releases, so that the registry is asked once.
	listed sync.Map
}

// writerOf is nil for a pin that an edit alone can move.
func (r *run) writerOf(pin *dep.Pin) *writer {
	if w, known := r.writers[pin.Lockfile]; known || pin.Lockfile == "" {
		return w
	}
	r.writers[pin.Lockfile] = nil
	if manager, ok := formats.ManagerOf(pin.Lockfile, text.Normal(r.now.files.saved(pin.Lockfile))); ok {
		r.writers[pin.Lockfile] = &writer{Manager: manager, copy: relock.Copy{Lockfile: pin.Lockfile, Paths: r.paths, Runner: r.Run, Major: r.Major}}
	}
	return r.writers[pin.Lockfile]
}

// prepare finds out, once, whether the manager can be run.
func (r *run) prepare(ctx context.Context, w *writer) error {
	if !w.isPrepared {
		w.refusal, w.isPrepared = r.check(ctx, w), true
	}
	return w.refusal
}

func (r *run) check(ctx context.Context, w *writer) error {
	lockfile := w.copy.Lockfile
	if w.Write == nil {
		return fmt.Errorf("%s cannot be kept from running the repository's code, so %s is left to you", w.Name, path.Base(lockfile))
	}
	for _, gap := range r.now.Gaps {
		isUser := func(ref dep.Reference) bool { return ref.File == gap.At.File }
		isGoverned := func(pin dep.Pin) bool { return pin.Lockfile == lockfile && slices.ContainsFunc(pin.Users, isUser) }
		if isStale(gap) && slices.ContainsFunc(r.now.Pins, isGoverned) {
			return errors.New(gap.Reason)
		}
	}
	folder, err := r.folder()
	if err != nil {
		return err
	}
	// npm names a project that has no name after its folder.
	w.copy.Root, w.copy.Files, w.copy.Facts = filepath.Join(folder, "copy", filepath.Base(r.Dir)), r.now.files, r.now.facts
	if err := w.copy.Clear(); err != nil {
		return err
	}
	return w.Check(ctx, &w.copy)
}

func (w *writer) releases(ctx context.Context, name, from string) ([]relock.Release, error) {
	// One request serves every locked version of a package, unless a lower one appears.
	for _, locked := range w.copy.Lock().Packages {
		if locked.Name == name && isBelow(dep.Artifact{Type: w.copy.Lock().Type}, locked.Version, from) {
			from = locked.Version
		}
	}
	for _, known := range w.asked(name) {
		if !isBelow(dep.Artifact{Type: w.copy.Lock().Type}, from, known) {
			from = known
		}
	}
	list, _ := w.listed.LoadOrStore([2]string{name, from}, sync.OnceValues(func() ([]relock.Release, error) { return w.Releases(ctx, &w.copy, name, from) }))
	return list.(func() ([]relock.Release, error))()
}

// asked lists the versions from which a package's releases have been asked for.
func (w *writer) asked(name string) (versions []string) {
	for key := range w.listed.Range {
		if asked := key.([2]string); asked[0] == name {
			versions = append(versions, asked[1])
		}
	}
	return versions
}

func asMove(move climb.Move) relock.Move {
	return relock.Move{Name: move.Pin.Name, From: climb.From(move.Pin), To: move.To, Parents: lists.Distinct(move.Parents)}
}

// command is empty where none is known, or a name could not safely be pasted into a shell.
func (w *writer) command(move climb.Move) string {
	if w.Command == nil || !asMove(move).IsPlain() {
		return ""
	}
	return w.Command(asMove(move))
}

// write gives the files with the new lockfile. Nothing else of the copy is taken back.
func (w *writer) write(ctx context.Context, files overlay, facts []dep.File, moves []climb.Move, loosely bool) (overlay, error) {
	asked := lists.Map(moves, asMove)
	if at := slices.IndexFunc(asked, func(move relock.Move) bool { return !move.IsPlain() }); at >= 0 {
		return files, fmt.Errorf("%s has a name or version that is not safe to pass to %s", asked[at].Name, w.Name)
	}
	c := &w.copy
	c.Files, c.Facts = files, facts
	write := w.Write
	if loosely {
		write = w.Loosely
	}
	if err := c.Clear(); err != nil {
		return files, err
	}
	if err := write(ctx, c, asked); err != nil {
		return files, err
	}
	if err := w.checkShape(c.Source(c.Name()), c.Get(c.Name())); err != nil {
		return files, err
	}
	written := []string{c.Name()}
	if w.Companions != nil {
		written = append(written, w.Companions(c)...)
	}
	for _, name := range written {
		if _, err := fs.Stat(files, c.InRepository(name)); err == nil {
			files = files.with(c.InRepository(name), savedLike(files.saved(c.InRepository(name)), c.Get(name)))
		}
	}
	return files, nil
}

func (w *writer) checkShape(before, after string) error {
	if w.Format == nil {
		return nil
	}
	if was, is := w.Format(before), w.Format(after); was != is {
		return fmt.Errorf("%s %s would change the lockfile's format from %q to %q: install the version that wrote it", w.Name, w.copy.Version, was, is)
	}
	known := w.Hosts(before)
	for _, host := range w.Hosts(after) {
		if !slices.Contains(known, host) {
			return fmt.Errorf("%s would add the host %s to the lockfile: set it to the project's registry", w.Name, host[strings.LastIndex(host, "@")+1:])
		}
	}
	return nil
}

// savedLike gives a text the line ends and the byte order mark of the file that it replaces.
func savedLike(saved, content string) string {
	if strings.Contains(saved, "\r\n") {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	if strings.HasPrefix(saved, "\ufeff") {
		content = "\ufeff" + content
	}
	return content
}
