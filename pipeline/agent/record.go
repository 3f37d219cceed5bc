package agent

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// Record stores the references that an agent read in a repository, in place of those recorded before for the same files.
// Each row that is refused is a gap.
func Record(ctx context.Context, indexed index.Index, repository string, refs []dep.Reference) (report.References, error) {
	repos, err := indexed.Named(ctx, []string{repository})
	if err != nil {
		return report.References{}, err
	}
	root, err := os.OpenRoot(repos[0].Folder)
	if err != nil {
		return report.References{}, fmt.Errorf("%s has no checkout in which to verify the references: %w", repos[0].Label, err)
	}
	defer root.Close()
	r := recorder{Index: indexed, repo: repos[0], disk: root.FS(), files: map[string]*dep.File{}}
	r.settings = dep.Repository{Files: []dep.File{indexed.Loader.File(r.disk, dep.SettingsFile)}}.Settings()
	var result report.References
	for _, ref := range refs {
		if ref, err := r.add(ref); err != nil {
			result.Gaps = append(result.Gaps, report.Gap{At: ref.At(r.repo.Label), Reason: ref.Name + " was not recorded: " + err.Error()})
		} else {
			result.References = append(result.References, ref.Row(r.repo.Label))
		}
	}
	return result, indexed.UpdateFiles(ctx, r.repo, r.changed(), nil)
}

type recorder struct {
	index.Index
	repo     store.Repository
	disk     fs.FS
	settings dep.Settings
	files    map[string]*dep.File
}

func (r recorder) add(ref dep.Reference) (dep.Reference, error) {
	if relative, err := filepath.Rel(r.repo.Folder, load.RealPath(ref.File)); filepath.IsAbs(ref.File) && err == nil {
		ref.File = relative
	}
	ref.File, ref.Recorded = path.Clean(filepath.ToSlash(ref.File)), true
	ref.Name, ref.Spec = address.Name(ref.Type, ref.Name), dep.WithoutCredentials(ref.Spec)
	if err := r.check(ref); err != nil {
		return ref, err
	}
	if r.files[ref.File] == nil {
		r.files[ref.File] = new(r.Loader.File(r.disk, ref.File))
	}
	file := r.files[ref.File]
	isSame := func(other dep.Reference) bool {
		return other.Canonical() == ref.Canonical() && other.Span.Line == ref.Span.Line
	}
	switch {
	case file.Capture.Digest == "":
		return ref, errors.New("the parser reads this file, and left no gap in it")
	case slices.ContainsFunc(file.References, isSame):
		return ref, errors.New("it is known already")
	}
	file.References, file.Capture.Asked = append(file.References, ref), true
	return ref, nil
}

// check refuses what the file does not bear out, since a model may guess.
func (r recorder) check(ref dep.Reference) error {
	if _, err := ecosystem.ParseType(string(ref.Type)); err != nil {
		return err
	}
	if !fs.ValidPath(ref.File) || strings.HasPrefix(ref.File, ".git/") {
		return errors.New("the path must be relative to the repository, and inside it")
	}
	if r.Loader.Exclude.Paths.MatchPath(ref.File) || r.settings.ExcludedPaths.MatchPath(ref.File) || r.Loader.Exclude.Artifact(ref.Artifact) {
		return errors.New("it is excluded")
	}
	content, err := text.Read(r.disk, ref.File)
	if err != nil {
		return err
	}
	lines := strings.Split(strings.ToLower(content), "\n")
	const reach = 3 // A name and its version may stand on neighbouring lines.
	switch line := ref.Span.Line; {
	case line < 1 || line > len(lines):
		return fmt.Errorf("the file has no line %d", line)
	case ref.Name == "" || ref.Name != report.Plain(ref.Name) || strings.ContainsAny(ref.Name, " ${}") || strings.Contains(ref.Name, "://"):
		return errors.New("that is no artifact's name")
	case !strings.Contains(strings.Join(lines[max(line-1-reach, 0):min(line+reach, len(lines))], "\n"), strings.ToLower(path.Base(ref.Name))):
		return errors.New("the name is not at that line: record it at the file and line where it is written")
	case !strings.Contains(content, ref.Spec) || ref.Spec != report.Plain(ref.Spec):
		return errors.New("the file does not hold that version: give it as written, or leave it empty")
	}
	return nil
}

func (r recorder) changed() []dep.File {
	var files []dep.File
	for _, file := range r.files {
		if file.Capture.Asked {
			files = append(files, *file)
		}
	}
	return files
}
