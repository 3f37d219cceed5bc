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
		images.AddScriptPushes(p.facts, script, ".", runsOnMerge(lineage), known.Expand)
	}
}

// runsOnMerge is false for a job that only runs for tags, on a schedule or by hand.
func runsOnMerge(lineage []*tree.Node) bool {
	if inherited(lineage, "when").Text() == "manual" {
		return false
	}
	if only := manifest.ScalarOrField(inherited(lineage, "only"), "refs").OneOrMany(); len(only) > 0 {
		return slices.ContainsFunc(only, func(ref *tree.Node) bool { return !slices.Contains([]string{"tags", "schedules", "web"}, ref.Value) })
	}
	rules := inherited(lineage, "rules").Elements()
	return len(rules) == 0 || slices.ContainsFunc(rules, func(rule *tree.Node) bool {
		when, condition := rule.Get("when").Text(), rule.Get("if").Text()
		isForOthers := manifest.Mentions(condition, "CI_COMMIT_TAG", `== "schedule"`) && !manifest.Mentions(condition, "||", "== null")
		return when != "never" && when != "manual" && !isForOthers
	})
}
