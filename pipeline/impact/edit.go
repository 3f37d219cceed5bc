package impact

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/diff/contract"
	"github.com/blastradius/blastradius/stages/rank"
)

// FileState is what one file says at one moment. It holds names and no text, so a hook may keep it for a later one.
type FileState struct {
	Path, Digest string
	References   []dep.Reference
	// Interfaces has the file's members as each type would read them.
	Interfaces map[ecosystem.Type]dep.Facts
}

func (s FileState) sameInterface(other FileState) bool {
	for kind, facts := range s.Interfaces {
		before, after := contract.NewInterface(kind, facts.Members), contract.NewInterface(kind, other.Interfaces[kind].Members)
		if !before.Equal(after) {
			return false
		}
	}
	return len(s.Interfaces) == len(other.Interfaces)
}

// placeIn gives the files of a repository with the references that this one had.
func (s FileState) placeIn(files []dep.File) []dep.File {
	files = slices.Clone(files)
	for i := range files {
		if files[i].Path == s.Path {
			files[i].References = s.References
		}
	}
	return files
}

// Checkout is a repository as an agent has it on disk.
type Checkout struct {
	Dir      string
	Identity git.Identity
	// Files are its dependency files.
	Files []dep.File
}

// ReadState reads the interfaces of a file with this content, as each type that the checkout publishes would.
func ReadState(indexed index.Index, checkout Checkout, disk fs.FS, file, content string) FileState {
	state := FileState{Path: file, Digest: fmt.Sprintf("%x", sha256.Sum256([]byte(content))), Interfaces: map[ecosystem.Type]dep.Facts{}}
	for _, kind := range contract.Definable(file) {
		published := indexed.Publications(checkout.Identity.Key, checkout.Identity.Name, checkout.Files)
		if slices.ContainsFunc(published, func(p dep.Publication) bool { return p.Type == kind }) {
			state.Interfaces[kind] = interfaceLoader(kind).FileAs(disk, file, content).Facts
		}
	}
	return state
}

// OfEdit finds the call sites that one file's change breaks: in other repositories, and in this one where it moves a pin.
// For a Dockerfile it gives all that its image reaches. The gaps are the calls and pins that could not be judged.
func OfEdit(ctx context.Context, indexed index.Index, checkout Checkout, earlier, now FileState) ([]report.Finding, []report.Gap, error) {
	if now.Digest == earlier.Digest {
		return nil, nil, nil
	}
	changesInterface := !now.sameInterface(earlier) || contract.IsRecipe(now.Path)
	if !changesInterface && slices.EqualFunc(earlier.References, now.References, func(a, b dep.Reference) bool { return a.Spec == b.Spec }) {
		return nil, nil, nil
	}
	root, err := os.OpenRoot(checkout.Dir)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	files := git.Files{FS: root.FS()}
	for _, file := range checkout.Files {
		files.Paths = append(files.Paths, file.Path)
	}
	d := diff{
		Index: indexed, identity: checkout.Identity, changed: []string{now.Path}, isEdit: true,
		before: revision{files, earlier.placeIn(checkout.Files), earlier}, after: revision{files, checkout.Files, now},
		releases: gitReleases(ctx, git.Checkout{Dir: checkout.Dir}, "HEAD", "", ""), sites: newSiteReader(indexed),
		listsReach: func(t ecosystem.Type) bool { return contract.KindOf(t).IsRecipe(now.Path) },
	}
	if changesInterface {
		err = d.followPublications(ctx)
	}
	err = errors.Join(err, d.checkUpgrades(ctx))
	rank.Findings(d.findings, nil)
	findings := slices.DeleteFunc(d.findings, func(f report.Finding) bool { return len(f.Reach) == 0 })
	report.Narrate(d.Log, findings)
	// A file that the agent has left unreadable is reported by the brief itself.
	gaps := slices.DeleteFunc(d.gaps, func(gap report.Gap) bool { return gap.Decisive && gap.Kind != report.GapStale })
	return findings, gaps, err
}
