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
	// After is git's name for what the command leaves at the path, which is then no newer work.
	After string `json:"after,omitempty"`
	// Staged is the content when it is a version from git's index, and not the file's.
	Staged *string `json:"-"`
	// Spare marks what could be had elsewhere, so that a save is complete without it.
	Spare bool `json:"-"`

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

// Contents is what one save holds.
type Contents struct {
	Files     []File    `json:"files"`
	Histories []History `json:"histories"`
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
	if err = decoder.Decode(&save); err == nil && contents != nil {
		err = decoder.Decode(contents)
	}
	for i := 0; contents != nil && i < len(contents.Files); i++ {
		contents.Files[i].unquote()
	}
	return save, err
}

// quote keeps names that are not UTF-8 whole through JSON.
func (f *File) quote() { f.Path, f.Target = strconv.Quote(f.Path), strconv.Quote(f.Target) }

func (f *File) unquote() {
	f.Path, _ = strconv.Unquote(f.Path) // A damaged name is empty, and fails to restore.
	f.Target, _ = strconv.Unquote(f.Target)
}
