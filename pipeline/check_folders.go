package pipeline

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/load"
	"github.com/blastradius/blastradius/stages/ignore"
	"github.com/blastradius/blastradius/stages/rank"
)

// folderReader is the first pass over folders. It keeps their names and their facts, and no linked lockfile unless they are few.
type folderReader struct {
	loader load.Loader
	isFew  bool

	mu      sync.Mutex
	names   map[askedName]bool
	locked  map[dep.Artifact]bool
	private []dep.Artifact
	usage   rank.Usage
	images  wantedImages
	// publications lists what a repository produces.
	publications func(identity, name string, files []dep.File) []dep.Publication
}

// askedName is the part of a reference that decides what OSV is asked.
type askedName struct {
	dep.Artifact
	origin  dep.Origin
	subpath string
}

// folder is what the first pass keeps of one repository.
type folder struct {
	candidate
	// uses are its direct references, and baseUses those before the change. A second checkout of a repository has none.
	uses, baseUses []dep.Use
}

// selectFolders reads the repositories at the request's paths.
func (c Checker) selectFolders(ctx context.Context, request Request) (selection, error) {
	trees, err := c.Index.Loader.DiscoverAll(ctx, request.Paths)
	if err != nil {
		return selection{}, err
	}
	reader := &folderReader{
		loader: c.Index.Loader, isFew: len(trees) <= FewRepositories,
		images: wantedImages{builds: map[string][]imageBuild{}}, publications: c.Index.Publications,
	}
	labels, primaries := load.Labels(trees), load.Primaries(trees)
	folders, err := parallel.Map(ctx, c.Index.Work, trees, load.Tree.Name, func(tree load.Tree) (folder, error) {
		c.Index.Log.Debug("reading", "folder", tree.Dir, "files", len(tree.Paths))
		return reader.read(ctx, labels[tree.Dir], tree, request.Base, primaries[tree.Identity.Key] == tree.Dir)
	})
	if err != nil {
		return selection{}, err
	}
	selected := selection{wanted: reader.wanted(), base: request.Base, refresh: request.Refresh}
	for i, f := range folders {
		selected.candidates = append(selected.candidates, f.candidate)
		folders[i].load = nil // Drift keeps the folders, and must not keep their facts.
	}
	selected.usage = func([]report.Finding) (rank.Usage, error) { return reader.usage, nil }
	var others []dep.Use
	if request.BesideIndex {
		selected.usage = func(findings []report.Finding) (rank.Usage, error) { return c.indexUsage(ctx, findings) }
		others, selected.coverage, err = c.neighbours(ctx, trees, folders)
	}
	selected.drift = func() ([]report.Finding, int, error) {
		now := driftOf(folders, others, func(f folder) []dep.Use { return f.uses })
		before := driftOf(folders, others, func(f folder) []dep.Use { return f.baseUses })
		added := subtract(now, before, ignore.New(c.Index.Now))
		return added, len(now) - len(added), nil
	}
	return selected, err
}

func (r *folderReader) read(ctx context.Context, name string, tree load.Tree, base string, isPrimary bool) (folder, error) {
	if base != "" {
		tree = tree.Committable()
	}
	head, again, err := r.readTree(name, tree)
	if err != nil {
		return folder{}, err
	}
	f := folder{candidate: candidate{name: name, within: tree.Within, load: again, dir: tree.Dir}}
	var before Subject
	if base != "" {
		f.base, before, err = r.compare(ctx, head, tree, base)
		r.noteImages(before)
	}
	if isPrimary {
		f.uses, f.baseUses = usesOf(head), usesOf(before)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.usage.Add(head.Inventory)
	}
	return f, err
}

// readTree links a folder and notes its names. It also gives a way to have the subject again.
func (r *folderReader) readTree(name string, tree load.Tree) (Subject, reload, error) {
	change, err := r.loader.Tree(tree, nil)
	if err != nil {
		return Subject{}, nil, err
	}
	subject, again, err := r.keep(dep.Repository{Name: name, Files: change.Read}, tree)
	r.noteNames(subject)
	r.noteBases(subject, tree, change.Read)
	return subject, again, err
}

func (r *folderReader) keep(repo dep.Repository, tree load.Tree) (Subject, reload, error) {
	name, part := repo.Name, load.Tree{Within: tree.Within}
	subject := NewSubject(repo, part)
	if r.isFew {
		return subject, func(func(dep.Artifact) bool) (Subject, error) { return subject, nil }, nil
	}
	packed, err := dep.Pack(repo.Files)
	return subject, func(wanted func(dep.Artifact) bool) (Subject, error) {
		files, err := packed.Unpack()
		return newSubject(dep.Repository{Name: name, Files: files}, part, wanted), err
	}, err
}

func (r *folderReader) noteImages(subject Subject) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.images.refs = append(r.images.refs, imagesAmong(subject.References)...)
}

// noteBases notes what the images that a folder builds are built on.
func (r *folderReader) noteBases(subject Subject, tree load.Tree, files []dep.File) {
	if len(imagesAmong(subject.References)) == 0 {
		return
	}
	published, uses := r.publications(tree.Identity.Key, tree.Identity.Name, files), usesOf(subject)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, image := range published {
		if image.Type == ecosystem.DockerImage {
			r.images.builds[image.Name] = append(r.images.builds[image.Name], buildOf(image, uses))
		}
	}
}

func (r *folderReader) noteNames(subject Subject) {
	r.noteImages(subject)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.names == nil {
		// Growing these from nothing would allocate as much as reading the lockfile does.
		size := len(subject.Pins)
		r.names, r.locked, r.usage = make(map[askedName]bool, size), make(map[dep.Artifact]bool, size), make(rank.Usage, size)
	}
	r.private = append(r.private, subject.private...)
	for i := range subject.Pins {
		pin := &subject.Pins[i]
		r.names[askedName{pin.Artifact, pin.Origin, pin.Subpath}] = true
		if isLockedAtRegistry(pin) {
			r.locked[pin.Artifact] = true
		}
	}
}

func (r *folderReader) wanted() Wanted {
	asked := slices.AppendSeq(make([]askedName, 0, len(r.names)), maps.Keys(r.names))
	slices.SortFunc(asked, func(a, b askedName) int { return strings.Compare(a.Name, b.Name) })
	names := lists.Map(asked, func(a askedName) dep.Reference {
		return dep.Reference{Artifact: a.Artifact, Origin: a.origin, Subpath: a.subpath}
	})
	return Wanted{Names: names, images: r.images, private: r.private, isLocked: func(artifact dep.Artifact) bool { return r.locked[artifact] }}
}
