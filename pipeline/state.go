package pipeline

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/text"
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

// State is to be given to BriefChange once the file has changed.
func (v *Visit) State(file string) FileState {
	state := FileState{Path: file, References: v.subject().aboutFile(file).refs, Interfaces: map[ecosystem.Type]dep.Facts{}}
	root, err := os.OpenRoot(v.Top)
	if err != nil {
		return state
	}
	defer root.Close()
	content, err := text.Read(root.FS(), file)
	if v.edited != nil && v.edited.path == file {
		content, err = v.edited.content, nil
	}
	if err != nil {
		return state // A file that is not there has no members.
	}
	state.Digest = fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	for _, kind := range contract.Definable(file) {
		if slices.ContainsFunc(v.published(), func(p dep.Publication) bool { return p.Type == kind }) {
			state.Interfaces[kind] = interfaceLoader(kind).FileAs(root.FS(), file, content).Facts
		}
	}
	return state
}

func (v *Visit) published() []dep.Publication {
	return v.env.publications(v.Repository.Identity, v.Repository.Name, v.files)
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

// breaks finds the call sites that one file's change breaks, and for a Dockerfile all that its image reaches.
func (v *Visit) breaks(ctx context.Context, earlier FileState) ([]report.Finding, error) {
	now := v.State(earlier.Path)
	if now.Digest == earlier.Digest || now.sameInterface(earlier) && !dep.IsDockerfile(now.Path) {
		return nil, nil
	}
	root, err := os.OpenRoot(v.Top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	files := git.Files{FS: root.FS()}
	for _, file := range v.files {
		files.Paths = append(files.Paths, file.Path)
	}
	d := diff{
		Env: v.env, identity: git.Identity{Key: v.Repository.Identity, Name: v.Repository.Name}, changed: []string{now.Path},
		before: revision{files, v.files, earlier}, after: revision{files, v.files, now},
		releases: gitReleases(ctx, git.Checkout{Dir: v.Top}, "HEAD", "", ""), sites: newSiteReader(v.env),
		listsReach: func(t ecosystem.Type) bool { return t == ecosystem.DockerImage && dep.IsDockerfile(now.Path) },
	}
	err = d.followPublications(ctx)
	rank.Findings(d.findings, nil)
	d.findings = slices.DeleteFunc(d.findings, func(f report.Finding) bool { return len(f.Reach) == 0 })
	v.env.narrate(d.findings)
	return d.findings, err
}
