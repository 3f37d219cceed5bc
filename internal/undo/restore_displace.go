package undo

import (
	"os"
	"slices"

	"github.com/blastradius/blastradius/internal/report"
)

// Journals lists the endings of the files that belong to a SQLite database, and must stay with it.
func Journals() []string { return []string{"-wal", "-journal", "-shm"} }

// displace renames what a command has rewritten to NAME.replaced-ID, so that the saved version gets its own name back.
// Nobody can tell whether such a file also holds newer work, so it is kept.
func (r *restorer) displace(files []File) {
	for _, file := range files {
		if !file.Displaces || !file.Mode.IsRegular() {
			continue
		}
		endings := []string{""}
		if file.Database {
			endings = append(endings, Journals()...)
		}
		if !slices.ContainsFunc(endings, func(ending string) bool { return r.differs(file.Path, ending, files) }) {
			continue
		}
		aside := file.Path + ".replaced-" + r.id
		for exists(aside) {
			aside += ".replaced-" + r.id
		}
		for _, ending := range slices.Backward(endings) {
			if exists(file.Path + ending) {
				r.fail(file.Path+ending, os.Rename(file.Path+ending, aside+ending))
			}
		}
		r.Restored = append(r.Restored, report.Restored{Name: file.Path, Outcome: movedAside, As: aside})
	}
}

// differs reports whether a path holds content that was not saved.
func (r *restorer) differs(path, ending string, saved []File) bool {
	info, err := os.Lstat(path + ending)
	if err != nil || info.Size() == 0 || ending == "-shm" { // That is only an index of the write-ahead log.
		return false
	}
	return !slices.ContainsFunc(saved, func(file File) bool { return file.Path == path+ending && (r.isAt(file, file.Path) || isLeftover(file)) })
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
