package actions

import (
	"cmp"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// addRuntimes records what the steps of a job set up, as in `uses: actions/setup-node` with `node-version`. The workflow is nil for an action.
func addRuntimes(facts *dep.Facts, workflow, job *tree.Node) {
	for _, step := range job.Get("steps").Elements() {
		action := strings.ToLower(step.Get("uses").Text())
		if !strings.Contains(action, "setup") {
			continue
		}
		for _, input := range step.Get("with").Entries() {
			name, isVersion := strings.CutSuffix(strings.ReplaceAll(input.Key, "_", "-"), "-version")
			if name == "java" {
				name = cmp.Or(step.Get("with", "distribution").Text(), name)
			}
			if isVersion && manifest.IsVersionWord(name) {
				addRuntime(facts, workflow, job, step, name, input.Value)
			}
		}
	}
}

func addRuntime(facts *dep.Facts, workflow, job, step *tree.Node, name string, written *tree.Node) {
	variants := []*tree.Node{nil}
	if strings.Contains(written.Text(), "matrix.") {
		variants = workflowMatrix(job.Get("strategy", "matrix"))
	}
	var values []string
	for _, variant := range variants {
		values = append(values, manifest.ReplaceBetween(written.Text(), "${{", "}}", func(expression string) string {
			key, isVariable := strings.CutPrefix(strings.TrimSpace(expression), "env.")
			if value := cmp.Or(step.Get("env", key), job.Get("env", key), workflow.Get("env", key)); isVariable && value != nil {
				return value.Text()
			}
			return workflowValue(expression, workflow, variant)
		}))
	}
	values = lists.Distinct(values)
	for _, value := range values {
		if _, isUnset := manifest.UnsetVariable(value); isUnset || strings.Contains(value, "${{") {
			facts.AddRuntime(written.Token(), dep.Runtime{Name: name})
			continue
		}
		// A range such as ">=18" takes the newest release, and is left out.
		for line := range strings.Lines(value) {
			version := selectedBy(strings.TrimSpace(line))
			if manifest.IsVersionWord(version) {
				facts.AddRuntime(written.Token(), dep.Runtime{Name: name, Version: version, InMatrix: len(values) > 1})
			}
		}
	}
}

// selectedBy gives the part of a version that its operator holds fixed: ^1.20 takes the newest 1.x, and ~1.20 stays at 1.20.
func selectedBy(spec string) string {
	if version, isCaret := strings.CutPrefix(spec, "^"); isCaret && !strings.HasPrefix(version, "0.") {
		major, _, _ := strings.Cut(version, ".")
		return major
	}
	return strings.TrimLeft(strings.TrimPrefix(spec, "lts/"), "^~")
}
