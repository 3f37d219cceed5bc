package actions

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// addWorkflowPushes parses the whole workflow again, which only the few that push images need.
func addWorkflowPushes(source dep.Source, facts *dep.Facts) {
	if !manifest.Mentions(source.Text, "build-push-action", "bake-action", "compose push", "docker push", "podman push", "buildah push", "image push", "--push", "kaniko") {
		return
	}
	for _, doc := range manifest.ParseDocuments(yamldoc.Split(source.Text), new(dep.Facts)) {
		for _, job := range doc.Get("jobs").Entries() {
			for _, variant := range workflowMatrix(job.Value.Get("strategy", "matrix")) {
				for _, step := range job.Value.Get("steps").Elements() {
					pushingStep{doc, job.Value, step, variant}.add(facts)
				}
			}
		}
	}
}

// pushingStep is one step, in one run of its job.
type pushingStep struct{ workflow, job, step, variant *tree.Node }

func (s pushingStep) add(facts *dep.Facts) {
	const key = "working-directory"
	dir := cmp.Or(s.step.Get(key), s.job.Get("defaults", "run", key), s.workflow.Get("defaults", "run", key))
	images.AddScriptPushes(facts, s.step.Get("run"), s.expand(dir.Text()), s.runsOnMerge(), s.expand)
	with := s.step.Get("with")
	if push := with.Get("push").Text(); strings.Contains(s.step.Get("uses").Text(), "/bake-action@") && push != "" && push != "false" {
		facts.PushesOnMerge = facts.PushesOnMerge || s.runsOnMerge()
	}
	if push := with.Get("push").Text(); !strings.Contains(s.step.Get("uses").Text(), "/build-push-action@") ||
		(push == "" || push == "false") && !strings.Contains(with.Get("outputs").Text(), "push") {
		return
	}
	from := images.Build{Context: s.expand(buildContext(with.Get("context").Text())), Dockerfile: s.expand(with.Get("file").Text()), OnMerge: s.runsOnMerge()}
	from.Target = s.expand(with.Get("target").Text())
	lists := with.Get("tags").OneOrMany()
	// The tags mostly come from docker/metadata-action, which is given the names.
	for _, other := range s.job.Get("steps").Elements() {
		if id := other.Get("id").Text(); strings.Contains(with.Get("tags").Text(), "steps."+id+".outputs") {
			lists = append(lists, other.Get("with", "images").OneOrMany()...)
			s.addRawTags(facts, other.Get("with"), from)
		}
	}
	for _, list := range append(lists, with.Get("outputs").OneOrMany()...) {
		for _, image := range strings.FieldsFunc(s.expandExpressions(list.Value, 0), isListSeparator) {
			images.AddPush(facts, list.Line, strings.TrimPrefix(strings.Trim(image, `" `), "name="), from)
		}
	}
}

// addRawTags reads the fixed tags that docker/metadata-action is given: "3.4", "type=raw,3.4" or "type=raw,value=3.4".
func (s pushingStep) addRawTags(facts *dep.Facts, with *tree.Node, from images.Build) {
	names := with.Get("images")
	for line := range strings.Lines(s.expandExpressions(with.Get("tags").Text(), 0)) {
		settings := map[string]string{"type": "raw"}
		for setting := range strings.SplitSeq(strings.TrimSpace(line), ",") {
			if key, value, isNamed := strings.Cut(setting, "="); isNamed {
				settings[key] = value
			} else {
				settings["value"] = setting
			}
		}
		if settings["type"] != "raw" || settings["value"] == "" || settings["enable"] == "false" {
			continue
		}
		for _, name := range strings.FieldsFunc(s.expandExpressions(names.Text(), 0), isListSeparator) {
			tag := settings["prefix"] + settings["value"] + settings["suffix"]
			images.AddPush(facts, names.Line, strings.TrimPrefix(strings.TrimSpace(name), "name=")+":"+tag, from)
		}
	}
}

func isListSeparator(r rune) bool { return r == ',' || r == '\n' }

// runsOnMerge reports whether a push to a branch runs the step.
func (s pushingStep) runsOnMerge() bool {
	for _, condition := range []string{s.job.Get("if").Text(), s.step.Get("if").Text(), s.step.Get("with", "push").Text()} {
		asksForRelease := manifest.Mentions(condition, "refs/tags", "== 'tag'", "== 'release'")
		if asksForRelease && !manifest.Mentions(condition, "||", "!") {
			return false
		}
	}
	events := s.workflow.Get("on")
	if push := events.Get("push"); push != nil {
		filtersTags := cmp.Or(push.Get("tags"), push.Get("tags-ignore")) != nil
		return !filtersTags || cmp.Or(push.Get("branches"), push.Get("branches-ignore")) != nil
	}
	return slices.ContainsFunc(events.OneOrMany(), func(event *tree.Node) bool { return event.Value == "push" })
}

// buildContext reads {{defaultContext}}:FOLDER, which is the repository's own folder taken from git.
func buildContext(text string) string {
	return cmp.Or(strings.TrimPrefix(strings.TrimPrefix(text, "{{defaultContext}}"), ":"), ".")
}

// expand fills in a workflow's expressions, and then the shell's variables.
func (s pushingStep) expand(text string) string {
	return manifest.NewVariables(func(name string) (string, bool) {
		value := cmp.Or(s.env(name).Text(), ownInWorkflow(strings.Replace(strings.ToLower(name), "github_", "github.", 1)))
		return s.expandExpressions(value, 0), value != ""
	}).Expand(s.expandExpressions(text, 0))
}

func (s pushingStep) expandExpressions(text string, depth int) string {
	const deepest = 3
	return manifest.ReplaceBetween(text, "${{", "}}", func(expression string) string {
		if name, isEnv := strings.CutPrefix(expression, "env."); isEnv && s.env(name) != nil && depth < deepest && len(text) < manifest.MaxExpansion {
			return s.expandExpressions(s.env(name).Value, depth+1)
		}
		return cmp.Or(ownInWorkflow(expression), strings.ReplaceAll(workflowValue(expression, s.workflow, s.variant), " ", ""))
	})
}

func (s pushingStep) env(name string) *tree.Node {
	return cmp.Or(s.step.Get("env", name), s.job.Get("env", name), s.workflow.Get("env", name))
}

func ownInWorkflow(expression string) string {
	return map[string]string{
		"github.repository": dep.OwnOwner + "/" + dep.OwnName, "github.repository_owner": dep.OwnOwner,
		"github.event.repository.name": dep.OwnName, "github.workspace": ".",
	}[expression]
}
