package undo

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/blastradius/blastradius/internal/report"
)

var errNoRoom = errors.New("over the size cap")

// saver is one save being written.
type saver struct {
	Store
	ctx    context.Context
	save   report.Save
	missed int
	cause  error
}

// Save keeps as much as time and room allow, in the order given but with spares last. It only reads the originals.
func (s Store) Save(ctx context.Context, about report.Save, wanted Contents) report.Save {
	v := &saver{Store: s, ctx: ctx, save: about}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(s.manifest("x")), 0o700), os.MkdirAll(filepath.Dir(s.object("x")), 0o700)); err != nil {
		about.Missing = err.Error()
		return about
	}
	saved := Contents{GitFolders: wanted.GitFolders}
	for _, history := range wanted.Histories {
		if v.note(v.pack(&history), len(history.Refs)) {
			saved.Histories = append(saved.Histories, history)
			v.save.Refs += len(history.Refs)
		}
	}
	saved.Files = v.files(wanted.Files, false)
	for _, index := range wanted.Indexes {
		saved.Indexes = append(saved.Indexes, v.index(index))
	}
	saved.Files = append(saved.Files, v.files(wanted.Files, true)...)
	if v.missed > 0 && about.Missing == "" {
		v.save.Missing = fmt.Sprintf("%s left out (%v)", report.Count(v.missed, "item", "items"), v.cause)
	}
	if v.save.Files+v.save.Refs+len(saved.Indexes) > 0 {
		if err := v.commit(saved); err != nil {
			v.save.ID, v.save.Missing = "", err.Error()
		}
	}
	return v.save
}

func (v *saver) files(wanted []File, spares bool) (saved []File) {
	for _, file := range wanted {
		if file.Spare != spares {
			continue
		}
		if err := v.keep(&file); spares && err == nil || !spares && v.note(err, 1) {
			file.quote()
			if !file.Mode.IsDir() {
				v.save.Files++
			}
			saved = append(saved, file)
		}
	}
	return saved
}

func (v *saver) index(wanted Index) Index {
	saved := Index{Dir: wanted.Dir}
	for _, entry := range wanted.Entries {
		var err error
		entry.Content.Mode = 0o600
		if entry.Content.Staged != nil {
			err = v.keep(&entry.Content)
		} else if entry.Source != "" {
			err = v.store(&entry.Content, func(w io.Writer) error { return copyFile(w, entry.Source) })
		}
		if v.note(err, 1) {
			entry.Content.quote()
			saved.Entries = append(saved.Entries, entry)
		}
	}
	return saved
}

func (v *saver) note(err error, items int) bool {
	if v.ctx.Err() != nil && err != nil {
		err = errors.New("out of time")
	}
	if err != nil {
		v.missed, v.cause = v.missed+items, cmp.Or(v.cause, err)
	}
	return err == nil
}

func (v *saver) keep(file *File) error {
	if err := v.ctx.Err(); err != nil {
		return err
	}
	if file.Staged != nil {
		return v.store(file, func(w io.Writer) error { _, err := io.WriteString(w, *file.Staged); return err })
	}
	info, err := os.Lstat(file.Path)
	if err != nil {
		return err
	}
	file.Mode = info.Mode()
	switch {
	case file.Mode&fs.ModeSymlink != 0:
		file.Target, err = os.Readlink(file.Path)
		return err
	case file.Mode.IsDir():
		return nil
	case !file.Mode.IsRegular():
		return errors.New("not a regular file")
	case v.save.Bytes+info.Size() > v.Cap:
		return errNoRoom
	}
	return v.store(file, func(w io.Writer) error { return copyFile(w, file.Path) })
}

func copyFile(w io.Writer, path string) error {
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	_, err = io.Copy(w, source)
	return err
}

func (v *saver) pack(history *History) error {
	var tips []string
	for _, ref := range history.Refs {
		tips = append(tips, ref.Object)
	}
	return v.store(&history.Pack, func(w io.Writer) error { return history.Checkout.Pack(v.ctx, tips, history.Kept, w) })
}

// store writes content under its hash.
func (v *saver) store(file *File, write func(io.Writer) error) error {
	temporary, err := os.CreateTemp(filepath.Dir(v.object("x")), "new")
	if err != nil {
		return err
	}
	hash := sha256.New()
	err = cmp.Or(write(io.MultiWriter(meter{v, file}, hash, temporary)), temporary.Close())
	file.Object = hex.EncodeToString(hash.Sum(nil))
	if err == nil {
		err = os.Rename(temporary.Name(), v.object(file.Object))
	}
	if err != nil {
		return errors.Join(err, os.Remove(temporary.Name()))
	}
	v.save.Bytes += file.Size
	return nil
}

// meter counts what is written, and stops it when time or room runs out.
type meter struct {
	*saver
	file *File
}

func (m meter) Write(p []byte) (int, error) {
	m.file.Size += int64(len(p))
	if m.save.Bytes+m.file.Size > m.Cap {
		return 0, errNoRoom
	}
	return len(p), m.ctx.Err()
}

// commit names a save by its contents, so that holding one command twice saves once.
func (v *saver) commit(saved Contents) error {
	body, err := json.Marshal(saved)
	if err != nil {
		return err
	}
	v.save.ID = fmt.Sprintf("%.4x", sha256.Sum256(append([]byte(v.save.Command), body...)))
	head, err := json.Marshal(v.save)
	if err != nil {
		return err
	}
	var manifest File
	unmetered := &saver{Store: Store{v.Dir, math.MaxInt64}, ctx: context.WithoutCancel(v.ctx)}
	if err := unmetered.store(&manifest, func(w io.Writer) error { _, err := fmt.Fprintf(w, "%s\n%s\n", head, body); return err }); err != nil {
		return err
	}
	if err := os.Rename(v.object(manifest.Object), v.manifest(v.save.ID)); err != nil {
		return err
	}
	_, _ = v.makeRoom(v.save.At) // The next save tries again to make room.
	return nil
}
