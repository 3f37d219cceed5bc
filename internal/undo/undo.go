// Package undo keeps what a command is about to destroy, outside the repository and private to the user, and puts it back.
package undo

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
)

// Life is how long a save is kept.
const Life = 7 * 24 * time.Hour

// Store is a folder of saves, and of their contents by hash.
type Store struct {
	Dir string
	// Cap bounds the bytes of all saves together. The oldest make room.
	Cap int64
}

// File is a file, link or folder to keep.
type File struct {
	Path string `json:"path"`
	// After is git's name for what the command leaves at the path, which undo may therefore overwrite.
	After string `json:"after,omitempty"`
	// Staged is the content when it is a version from git's index, and not the file's.
	Staged *string `json:"-"`
	// Spare marks what could be had elsewhere, so that a save is complete without it.
	Spare bool `json:"-"`
	// Displaces says that the command rewrites the file in a way that cannot be predicted, so undo moves what it finds there aside.
	Displaces bool `json:"displaces,omitempty"`
	// Database marks a SQLite file, whose journals move with it.
	Database bool `json:"database,omitempty"`

	Mode   fs.FileMode `json:"mode"`
	Object string      `json:"object,omitempty"`
	Size   int64       `json:"size,omitempty"`
	Target string      `json:"target,omitempty"`
}

// History is refs of one repository to keep.
type History struct {
	// Dir is its checkout, or its git folder.
	Dir  string `json:"dir"`
	Refs []Ref  `json:"refs"`
	// Checkout is where to read them, and Kept the tips whose history stays anyway.
	Checkout git.Checkout `json:"-"`
	Kept     []string     `json:"-"`

	Pack File `json:"pack"`
}

// Ref is a name and its object. A stash has a subject.
type Ref struct {
	Name    string `json:"name"`
	Object  string `json:"object"`
	Subject string `json:"subject,omitempty"`
}

// Index is the staged changes of one checkout.
type Index struct {
	Dir     string  `json:"dir"`
	Entries []Entry `json:"entries"`
}

// Entry is one staged change.
type Entry struct {
	// Mode and Blob are git's.
	Mode string `json:"mode"`
	Blob string `json:"blob"`
	// Content has the path within the checkout, and in After the blob that the command leaves staged.
	// Its bytes come from Content.Staged or else from the file Source. With neither, git keeps the blob.
	Content File   `json:"content"`
	Source  string `json:"-"`
}

// Contents is what one save holds.
type Contents struct {
	Files     []File    `json:"files"`
	Histories []History `json:"histories"`
	Indexes   []Index   `json:"indexes,omitempty"`
	// GitFolders are restored as a whole or not at all, never mixed into another repository.
	GitFolders []string `json:"git_folders"`
}

func (s Store) manifest(id string) string { return filepath.Join(s.Dir, "saves", id) }
func (s Store) object(hash string) string {
	return filepath.Join(s.Dir, "objects", filepath.Base(hash))
}

// read decodes a manifest's first line, and then its contents if they are wanted.
func (s Store) read(id string, contents *Contents) (save report.Save, err error) {
	file, err := os.Open(s.manifest(id))
	if err != nil {
		return save, err
	}
	defer file.Close()
	decoder := json.NewDecoder(file)
	err = decoder.Decode(&save)
	if err == nil && contents != nil {
		err = decoder.Decode(contents)
	}
	if contents != nil {
		for file := range contents.allFiles {
			file.unquote()
		}
	}
	return save, err
}

func (c *Contents) allFiles(yield func(*File) bool) {
	for i := range c.Files {
		if !yield(&c.Files[i]) {
			return
		}
	}
	for _, index := range c.Indexes {
		for i := range index.Entries {
			if !yield(&index.Entries[i].Content) {
				return
			}
		}
	}
}

// quote keeps names that are not UTF-8 whole through JSON.
func (f *File) quote() { f.Path, f.Target = strconv.Quote(f.Path), strconv.Quote(f.Target) }

func (f *File) unquote() {
	f.Path, _ = strconv.Unquote(f.Path) // A damaged name is empty, and fails to restore.
	f.Target, _ = strconv.Unquote(f.Target)
}
