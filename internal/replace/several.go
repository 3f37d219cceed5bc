package replace

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// Change is the new content of a file that exists, and the content from which it was made.
type Change struct{ Path, Before, After string }

// Files makes all the changes or none. Everything is written beside its place first, so that only renames are left to do.
// A file that no longer has its earlier content stops them all: someone has edited it since.
func Files(changes []Change) error {
	var drafts []string
	defer func() {
		for _, name := range drafts {
			os.Remove(name)
		}
	}()
	for _, change := range changes {
		name, err := draft(Target(change.Path), 0o666, writing(change.After))
		if err != nil {
			return err
		}
		drafts = append(drafts, name)
	}
	for _, change := range changes {
		now, err := os.ReadFile(change.Path)
		if err != nil {
			return err
		}
		if string(now) != change.Before {
			return fmt.Errorf("%s has changed in the meantime", change.Path)
		}
	}
	for i, change := range changes {
		if err := os.Rename(drafts[i], Target(change.Path)); err != nil {
			for _, made := range changes[:i] {
				err = errors.Join(err, File(made.Path, 0o666, writing(made.Before)))
			}
			return err
		}
	}
	return nil
}

func writing(content string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}
