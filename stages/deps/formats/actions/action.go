package actions

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/version"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func isAction(file string) bool {
	name := path.Base(file)
	return name == "action.yml" || name == "action.yaml"
}

func parseAction(source dep.Source, facts *dep.Facts) error {
	docs, err := parseSteps(source, "image")
	for _, doc := range docs {
		addSteps(facts, doc.Get("runs", "steps"), readsIn(doc))
		addRuntimes(facts, nil, doc.Get("runs"))
		if image := doc.Get("runs", "image"); strings.HasPrefix(image.Text(), "docker://") {
			addUses(facts, image)
		}
	}
	return err
}

// parseSteps parses what a file says of "uses" and the other words. A broken document is an error, as it may hide an action.
func parseSteps(source dep.Source, words ...string) (docs []*tree.Node, first error) {
	for _, document := range yamldoc.Split(source.Text) {
		doc, err := document.WithoutActions().ParseAbout(append(words, "uses", "with", "secrets", ".outputs")...)
		docs, first = append(docs, doc), cmp.Or(first, err)
	}
	return docs, first
}

// addSteps takes the reads of the job or action that the steps are in.
func addSteps(facts *dep.Facts, steps *tree.Node, reads workflowReads) {
	for _, step := range steps.Elements() {
		if addUses(facts, step.Get("uses")) {
			facts.AddCall(workflowCall(step, reads.of("steps", step.Get("id").Text())))
		} else if folder, isLocal := ownPath(step.Get("uses"), "$/"); isLocal {
			// A step's ./ is no such call: it names a folder of the workspace, which holds the caller's repository.
			call := workflowCall(step, reads.of("steps", step.Get("id").Text()))
			call.Subpath = folder
			facts.AddLocal(ecosystem.GitHubAction, step.Get("uses").Line, call)
		}
		addSteps(facts, step.Get("parallel"), reads)
	}
}

// addUses records an action, a reusable workflow or a docker:// image, and reports whether it was one of the first two.
func addUses(facts *dep.Facts, uses *tree.Node) bool {
	text := strings.TrimSpace(uses.Text())
	if image, ok := strings.CutPrefix(text, "docker://"); ok {
		images.Add(facts, uses.Token().TrimSpace().Suffix(image), image)
		return false
	}
	if uses == nil || uses.Kind == tree.Null || strings.HasPrefix(text, ".") || strings.HasPrefix(text, "$/") {
		return false
	}
	switch ref, ok := actionReference(text); {
	case manifest.IsTemplated(text):
		facts.Unreadable(uses.Line, "an action is named by a template, which is not rendered")
	case !ok:
		facts.Unreadable(uses.Line, "uses is not OWNER/REPO@REF")
	default:
		if version.MayBeCommit(ref.Spec) {
			ref.Hint = versionInComment(uses.Comment)
		}
		location, spec, _ := uses.Token().TrimSpace().Cut("@")
		facts.Add(location.Prefix(ref.Name), spec, ref)
		return true
	}
	return false
}

// actionReference reads OWNER/REPO/PATH@REF, before which Gitea and Forgejo allow a host.
func actionReference(text string) (dep.Reference, bool) {
	var host string
	if _, rest, isURL := strings.Cut(dep.WithoutCredentials(text), "://"); isURL {
		host, text, _ = strings.Cut(strings.TrimPrefix(rest, "git@"), "/")
		host = strings.TrimPrefix(host+"/", "github.com/")
	}
	location, spec, _ := strings.Cut(text, "@")
	owner, rest, _ := strings.Cut(location, "/")
	repository, subpath, _ := strings.Cut(rest, "/")
	name := host + owner + "/" + repository
	ref := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.GitHubAction, Name: name}, Spec: spec, Subpath: address.Subpath(subpath), Origin: dep.Git}
	return ref, owner != "" && repository != "" && !strings.ContainsAny(text, " :?")
}

// versionInComment reads what pinning tools and people write: "v4.2.2", "tag=v4.2.2", "pin@v4", "Release v4.2.2", a release's URL.
// A comment that names two versions gives none, unless one of them leads it or has a label.
func versionInComment(comment string) string {
	var inProse []string
	for i, word := range strings.Fields(comment) {
		label := strings.LastIndexAny(word, "=@")
		tag := strings.Trim(word[strings.LastIndexAny(word, "=@/:")+1:], ",;()[].")
		if rest, isCapital := strings.CutPrefix(tag, "V"); isCapital {
			tag = "v" + rest
		}
		number := strings.TrimPrefix(tag, "v")
		isVersion := number != "" && '0' <= number[0] && number[0] <= '9' && (number != tag || strings.Contains(number, "."))
		switch {
		case isVersion && (i == 0 || label >= 0):
			return tag
		case isVersion && !slices.Contains(inProse, tag):
			inProse = append(inProse, tag)
		}
	}
	if len(inProse) != 1 {
		return ""
	}
	return inProse[0]
}
