package gitlab

import (
	"cmp"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func (p gitlabPipeline) addPushes(lineage []*tree.Node) {
	own := map[string]string{
		"CI_REGISTRY": "registry." + dep.OwnHost, "CI_PROJECT_NAMESPACE": dep.OwnOwner, "CI_PROJECT_NAME": dep.OwnName, "CI_PROJECT_DIR": ".",
		"CI_PROJECT_PATH": "$CI_PROJECT_NAMESPACE/$CI_PROJECT_NAME", "CI_REGISTRY_IMAGE": "$CI_REGISTRY/$CI_PROJECT_PATH",
	}
	scripts := inherited(lineage, "script").OneOrMany()
	if !slices.ContainsFunc(scripts, func(script *tree.Node) bool { return manifest.Mentions(script.Value, "push", "kaniko") }) {
		return
	}
	known := manifest.NewVariables(func(name string) (string, bool) {
		value, ok := p.variable(name, nil, lineage)
		return cmp.Or(value, own[name]), ok || own[name] != ""
	})
	for _, script := range scripts {
		images.AddScriptPushes(p.facts, script, ".", known.Expand)
	}
}
