package evaluate

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
)

// Images is what is known of the images that repositories name.
type Images struct {
	Read map[dep.ImageRef]dep.KnownImage
	// Bases gives, for an image that an indexed repository builds, what it is built on.
	Bases map[dep.ImageRef]Base
	// Failures says why an image could not be read or resolved in this run.
	Failures map[dep.ImageRef]error
	// Asked says that the user asked for images to be read, so that one which is not examined makes the answer incomplete.
	Asked bool
	// WithoutData are the distributions of which no advisories are stored.
	WithoutData []ecosystem.Type
	Now         time.Time
}

// Base is the image that another is built on, and the repository that builds the other.
type Base struct {
	Image      dep.ImageRef
	Repository string
}

// kernelSource is the source package of Debian's kernel headers. A container runs its host's kernel.
const kernelSource = "linux"

// witness has advisories in every release, so it shows whether the data covers one of which an image has few packages.
const witness = "openssl"

// Packages lists the packages whose advisories the images need.
func (i Images) Packages() []dep.Reference {
	named := map[dep.Artifact]bool{}
	for _, image := range i.Read {
		for _, artifact := range artifactsIn(image.Contents) {
			named[artifact] = true
		}
	}
	return lists.Map(slices.Collect(maps.Keys(named)), func(artifact dep.Artifact) dep.Reference { return dep.Reference{Artifact: artifact} })
}

func artifactsIn(contents dep.ImageContents) []dep.Artifact {
	kind, _, ok := contents.Release()
	if !ok {
		return nil
	}
	artifacts := []dep.Artifact{{Type: kind, Name: witness}}
	for _, pkg := range contents.Packages {
		if !isKernel(pkg.Name) {
			artifacts = append(artifacts, dep.Artifact{Type: kind, Name: pkg.Name})
		}
	}
	return artifacts
}

// isKernel also knows backports such as linux-6.1.
func isKernel(name string) bool { return strings.TrimRight(name, "-.0123456789") == kernelSource }

// label names an image as it is written. An archive has no tag that stands for "latest".
func (i Images) label(ref dep.ImageRef) string {
	if known, isRead := i.Read[ref]; isRead {
		return known.Ref.String()
	}
	return ref.String()
}

// nearest follows the chain of bases to the first image that was read.
func (i Images) nearest(ref dep.ImageRef) (image dep.KnownImage, via []report.Hop, ok bool) {
	for range len(i.Bases) + 1 {
		if image, ok := i.Read[ref]; ok {
			return image, via, true
		}
		base, isBuilt := i.Bases[ref]
		if !isBuilt {
			break
		}
		via = append(via, report.Hop{Repository: base.Repository, Artifact: ref.String()})
		ref = base.Image
	}
	return dep.KnownImage{}, nil, false
}

// imageAnswer is all that one reference to an image brings. It is empty for one of which nothing is known.
type imageAnswer struct {
	packages []packageAnswer
	// gaps have no place yet.
	gaps []report.Gap
}

type packageAnswer struct {
	answer
	exposure *report.Exposure
}

func (e *Evaluator) addImageFindings(found *findings, repository string, pin *dep.Pin) {
	for _, pkg := range e.imageAnswer(pin.Image()).packages {
		exposure := pkg.exposure
		if pin.Scope == dep.Development {
			exposure = new(*exposure)
			exposure.Dev = true
		}
		for _, finding := range pinFindings(repository, pin, exposure, pkg.answer) {
			found.add(finding)
		}
	}
}

func (e *Evaluator) imageVerdicts(ref dep.ImageRef) []verdict {
	var verdicts []verdict
	for _, pkg := range e.imageAnswer(ref).packages {
		verdicts = append(verdicts, pkg.verdicts...)
	}
	return verdicts
}

func (e *Evaluator) imageAnswer(ref dep.ImageRef) *imageAnswer {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.images[ref] == nil {
		e.images[ref] = e.judgeImage(ref)
	}
	return e.images[ref]
}

func (e *Evaluator) judgeImage(ref dep.ImageRef) *imageAnswer {
	known, via, ok := e.Images.nearest(ref)
	judged := &imageAnswer{gaps: e.gapsOf(ref)}
	kind, release, isMatched := known.Contents.Release()
	if !ok || !isMatched {
		return judged
	}
	image := &report.Image{
		Artifact: report.Artifact{Type: string(ecosystem.DockerImage), Name: known.Ref.Name, Spec: known.Ref.Spec},
		Digest:   known.Contents.Digest, Platform: known.Contents.Platform, Release: kind.OSV() + ":" + release,
		ReadAt: known.ResolvedAt, Via: via, Newer: e.bestNewer(known),
	}
	for _, pkg := range known.Contents.Packages {
		verdicts := e.installedVerdicts(installed{kind, release, pkg})
		if len(verdicts) == 0 {
			continue
		}
		if len(via) > 0 {
			verdicts = inherited(verdicts, ref, known.Ref)
		}
		subject := report.Subject(string(kind), pkg.Name+"@"+pkg.Version+" in "+e.Images.label(ref))
		exposure := &report.Exposure{Artifact: report.Artifact{Type: string(kind), Name: pkg.Name, Version: pkg.Version}, Image: image}
		judged.packages = append(judged.packages, packageAnswer{answer{subject, verdicts}, exposure})
	}
	return judged
}

// inherited lowers the certainty, since the image in between may have upgraded the package.
func inherited(verdicts []verdict, heir, base dep.ImageRef) []verdict {
	note := fmt.Sprintf("%s is built on %s, but was not read itself and may have upgraded the package", heir, base)
	return lists.Map(verdicts, func(v verdict) verdict {
		v.Flaw = new(*v.Flaw)
		v.Note, v.certainty = note, min(v.certainty, report.Possible)
		return v
	})
}

func (e *Evaluator) installedVerdicts(pkg installed) []verdict {
	verdicts, isJudged := e.packages[pkg]
	if !isJudged && !isKernel(pkg.Name) {
		verdicts = judgeInstalled(pkg, e.known[dep.Artifact{Type: pkg.kind, Name: pkg.Name}])
		e.noteExploits(verdicts)
		e.packages[pkg] = verdicts
	}
	return verdicts
}
