package actions

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func isWorkflow(file string) bool {
	if !dep.IsYAML(file) {
		return false
	}
	dir := path.Dir(file)
	host := path.Base(path.Dir(dir))
	return path.Base(dir) == "workflow-templates" ||
		path.Base(dir) == "workflows" && (host == ".github" || host == ".gitea" || host == ".forgejo")
}

func parseWorkflow(source dep.Source, facts *dep.Facts) error {
	wanted := []string{"container", "services", "matrix", "inputs", "permissions"}
	if strings.Contains(source.Text, "env.") && strings.Contains(source.Text, "version:") {
		wanted = append(wanted, "env")
	}
	docs, err := parseSteps(source, wanted...)
	for _, doc := range docs {
		reads := readsIn(doc)
		for _, job := range doc.Get("jobs").Entries() {
			uses := job.Value.Get("uses")
			if addUses(facts, uses) {
				facts.AddCall(jobCall(doc, job, reads))
			} else if file, isLocal := ownPath(uses, "./", "$/"); isLocal {
				call := jobCall(doc, job, reads)
				call.Subpath = file
				facts.AddLocal(ecosystem.GitHubAction, uses.Line, call)
			}
			addSteps(facts, job.Value.Get("steps"), readsIn(job.Value))
			addRuntimes(facts, doc, job.Value)
			addJobImage(facts, doc, job.Value, job.Value.Get("container"))
			for _, service := range job.Value.Get("services").Entries() {
				addJobImage(facts, doc, job.Value, service.Value)
			}
		}
	}
	addWorkflowPushes(source, facts)
	images.ReportOthers(source, facts)
	return err
}

// addJobImage records a container's image once for each value that the job's matrix gives it.
func addJobImage(facts *dep.Facts, workflow, job, container *tree.Node) {
	image := manifest.ScalarOrField(container, "image")
	if !strings.Contains(image.Text(), "${{") {
		images.AddNode(facts, image)
		return
	}
	for _, variant := range workflowMatrix(job.Get("strategy", "matrix")) {
		images.Add(facts, image.Token(), manifest.ReplaceBetween(image.Value, "${{", "}}", func(expression string) string {
			return workflowValue(expression, workflow, variant)
		}))
	}
}

// workflowValue evaluates matrix values, inputs that have a default, strings, and "||" between them.
func workflowValue(expression string, workflow, variant *tree.Node) string {
	for term := range strings.SplitSeq(expression, "||") {
		term = strings.TrimSpace(term)
		keys := strings.Split(term, ".")
		var value *tree.Node
		switch {
		case strings.Count(term, "'") == 2 && term[0] == '\'' && term[len(term)-1] == '\'':
			return strings.Trim(term, "'")
		case strings.ContainsAny(term, " ()[]'&=!<>"):
			return manifest.Unset("an expression")
		case keys[0] == "matrix" && variant != nil:
			value = manifest.ScalarOrField(variant.Get(keys[1:]...), "image")
		case keys[0] == "inputs" && len(keys) == 2 && inputDefault(workflow, keys[1]) != nil:
			value = inputDefault(workflow, keys[1])
		default:
			return manifest.Unset(term)
		}
		if value.Text() != "" {
			return value.Value
		}
	}
	return ""
}

func inputDefault(workflow *tree.Node, name string) *tree.Node {
	for _, event := range workflow.Get("on").Entries() {
		if value := event.Value.Get("inputs", name, "default"); value != nil {
			return value
		}
	}
	return nil
}
