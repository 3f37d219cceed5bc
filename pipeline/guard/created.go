package guard

import (
	"os"
	"path/filepath"
	"slices"
	"time"
)

// listing is the names in some folders, just before a command ran.
type listing struct {
	At    time.Time
	Names map[string][]string
}

func listingKey(line string) string { return "listing " + line }

// watchFolders notes what the folders hold in which a program that is not modelled may create files.
// It leaves out a line that runs git or moves files, since those can bring the user's work to a new name.
func (g Guard) watchFolders(r Request, seen examination) error {
	const mostFolders = 4
	watched := seen.world.Watched
	if r.Session == "" || len(watched) == 0 || seen.world.WantedGit || len(seen.Foreign) > 0 {
		return nil
	}
	before := listing{At: g.Now, Names: map[string][]string{}}
	for _, folder := range watched[:min(len(watched), mostFolders)] {
		if names, ok := namesIn(folder); ok {
			before.Names[folder] = names
		}
	}
	return g.Home.Ledger().Conversation(r.Session, "").Leave(listingKey(r.Line), before)
}

// NoteCreated is called after a command has run, and records the files that it created as the conversation's own.
// After a long run it records nothing, because the user may have created them meanwhile.
func (g Guard) NoteCreated(session, line string) error {
	const longestRun = 2 * time.Minute
	conversation := g.Home.Ledger().Conversation(session, "")
	var before listing
	if !conversation.Take(listingKey(line), &before) || g.Now.Sub(before.At) > longestRun {
		return nil
	}
	var created []string
	for folder, old := range before.Names {
		names, _ := namesIn(folder)
		for _, name := range names {
			if _, existed := slices.BinarySearch(old, name); !existed {
				created = append(created, filepath.Join(folder, name))
			}
		}
	}
	return conversation.Make(created, nil, before.At)
}

// namesIn lists a folder in order, unless it is too large to list on every command.
func namesIn(folder string) (names []string, ok bool) {
	const most = 500
	file, err := os.Open(folder)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	names, _ = file.Readdirnames(most) // An empty folder gives an error.
	slices.Sort(names)
	return names, len(names) < most
}
