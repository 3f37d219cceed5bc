package journey

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/text"
)

// inProject confines work to the project, so that a committed link cannot turn it on a file elsewhere.
func (f Folder) inProject(work func(*os.Root) error) error {
	root, err := os.OpenRoot(f.Project)
	if err != nil {
		return err
	}
	return errors.Join(work(root), root.Close())
}

// Create writes a new file in the folder. It fails with fs.ErrExist, and never overwrites.
func (f Folder) Create(name string, content []byte) error {
	return f.inProject(func(root *os.Root) error { return create(root, f.File(name), content, 0o666) })
}

// Replace writes a file in the folder all at once.
func (f Folder) Replace(name string, content []byte, mode fs.FileMode) error {
	return f.inProject(func(root *os.Root) error {
		temporary := f.File(name) + "." + rand.Text()
		if err := create(root, temporary, content, mode); err != nil {
			return err
		}
		return root.Rename(temporary, f.File(name))
	})
}

func create(root *os.Root, name string, content []byte, mode fs.FileMode) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// IgnorePrivate keeps saved logins and reports out of git.
func (f Folder) IgnorePrivate() error {
	before, err := f.read(".gitignore")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	after := before
	for _, rule := range []string{SessionFile + "*", ReportsFolder + "/"} {
		if !slices.Contains(strings.Fields(before), rule) {
			after = strings.TrimPrefix(strings.TrimSuffix(after, "\n")+"\n", "\n") + rule + "\n"
		}
	}
	if after == before {
		return nil
	}
	return f.Replace(".gitignore", []byte(after), 0o666)
}

func (f Folder) read(name string) (string, error) {
	return text.Read(os.DirFS(f.Project), f.File(name))
}

// ReadJSON leaves value as it is when the file is missing.
func (f Folder) ReadJSON(name string, value any) error {
	content, err := f.read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return json.Unmarshal([]byte(content), value)
}

// WriteJSON leaves the file untouched when it already says the same.
func (f Folder) WriteJSON(name string, value any, mode fs.FileMode) error {
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	if before, _ := f.read(name); before == content.String() {
		return nil
	}
	return f.Replace(name, content.Bytes(), mode)
}
