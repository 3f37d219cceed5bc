package extract

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

func isAction(file string) bool {
	name := path.Base(file)
	return name == "action.yml" || name == "action.yaml"
}

func parseAction(source dep.Source, facts *dep.Facts) error {
	// Other tools have files of this name too.
	if !strings.Contains(source.Text, "runs") && !strings.Contains(source.Text, "uses") {
		return parseYAMLManifest(source, facts)
	}
	docs, err := yamldoc.Parse(source.Text)
	for _, doc := range docs {
		addSteps(facts, doc.Get("runs", "steps"))
		if image := doc.Get("runs", "image"); strings.HasPrefix(image.Text(), "docker://") {
			addUses(facts, image)
		}
	}
	return err
}

func addSteps(facts *dep.Facts, steps *tree.Node) {
	for _, step := range steps.Elements() {
		addUses(facts, step.Get("uses"))
		addSteps(facts, step.Get("parallel"))
	}
}

// addUses records an action, a reusable workflow or a docker:// image.
func addUses(facts *dep.Facts, uses *tree.Node) {
	text := strings.TrimSpace(uses.Text())
	if image, ok := strings.CutPrefix(text, "docker://"); ok {
		addImage(facts, uses.Line, image)
		return
	}
	if uses == nil || uses.Kind == tree.Null || strings.HasPrefix(text, ".") || strings.HasPrefix(text, "$/") {
		return
	}
	ref, ok := actionReference(text)
	if !ok {
		facts.Gaps = append(facts.Gaps, dep.Gap{Line: uses.Line, Reason: "uses is not a literal OWNER/REPO@REF", Decisive: true})
		return
	}
	if isCommitSHA(ref.Spec) {
		ref.Hint = versionInComment(uses.Comment)
	}
	facts.Add(uses.Line, ref)
}

// actionReference reads OWNER/REPO/PATH@REF, before which Gitea and Forgejo allow a host.
func actionReference(text string) (dep.Reference, bool) {
	var host string
	if _, rest, isURL := strings.Cut(text, "://"); isURL {
		host, text, _ = strings.Cut(rest, "/")
		host = strings.TrimPrefix(host[strings.LastIndexByte(host, '@')+1:]+"/", "github.com/")
	}
	location, spec, _ := strings.Cut(text, "@")
	owner, rest, _ := strings.Cut(location, "/")
	repository, subpath, _ := strings.Cut(rest, "/")
	name := host + owner + "/" + repository
	ref := dep.Reference{Artifact: dep.Artifact{Type: dep.GitHubAction, Name: name}, Spec: spec, Subpath: strings.Trim(subpath, "/"), Origin: dep.Git}
	return ref, owner != "" && repository != "" && !isTemplated(host+text) && !strings.ContainsAny(text, " :")
}

func isCommitSHA(ref string) bool {
	return len(ref) >= 7 && strings.Trim(ref, "0123456789abcdefABCDEF") == ""
}

// versionInComment reads what pinning tools write: "v4.2.2", "tag=v4.2.2", "pin@v4", "renovate: tag=v4".
func versionInComment(comment string) string {
	for i, word := range strings.Fields(comment) {
		label := strings.LastIndexAny(word, "=@")
		version := strings.Trim(word[label+1:], ",;()")
		number := strings.TrimPrefix(version, "v")
		isVersion := number != "" && '0' <= number[0] && number[0] <= '9' && (number != version || strings.Contains(number, "."))
		if isVersion && (i == 0 || label >= 0) {
			return version
		}
	}
	return ""
}
