package agent

import (
	"io/fs"
	"os"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/pipeline/impact"
)

// State is to be given to BriefChange once the file has changed.
func (v *Visit) State(file string) impact.FileState {
	// A file that is not there has no members.
	state := impact.FileState{Path: file, Interfaces: map[ecosystem.Type]dep.Facts{}}
	if root, err := os.OpenRoot(v.Top); err == nil {
		defer root.Close()
		if content, err := v.content(root.FS(), file); err == nil {
			state = impact.ReadState(v.Index, v.checkout(), root.FS(), file, content)
		}
	}
	state.References = aboutFile(v.subject(), file).refs
	return state
}

func (v *Visit) content(disk fs.FS, file string) (string, error) {
	if v.edited != nil && v.edited.path == file {
		return v.edited.content, nil
	}
	return text.Read(disk, file)
}

func (v *Visit) checkout() impact.Checkout {
	return impact.Checkout{Dir: v.Top, Identity: git.Identity{Key: v.Repository.Identity, Name: v.Repository.Name}, Files: v.files}
}
