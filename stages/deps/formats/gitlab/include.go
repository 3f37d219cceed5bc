package gitlab

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// addIncludes takes the inputs that the file reads, for the includes of its header, which define them.
func (p gitlabPipeline) addIncludes(includes *tree.Node, reads []dep.Mention) {
	for _, include := range includes.OneOrMany() {
		inputs := append(manifest.KeysOf(include.Get("inputs"), dep.Input), reads...)
		if project := include.Get("project"); project != nil {
			var files []string
			for _, file := range include.Get("file").OneOrMany() {
				files = append(files, address.Subpath(p.expand(file.Value, nil)[0]))
			}
			p.addProjectInclude(project, include.Get("ref"), files, inputs)
		} else if component := include.Get("component"); component != nil {
			// HOST/PROJECT/COMPONENT@VERSION goes by its project, as the other kind of include does.
			location, version, _ := strings.Cut(p.expand(component.Value, nil)[0], "@")
			_, location, _ = strings.Cut(location, "/")
			name, spec, _ := component.Token().Cut("@")
			if p.addInclude(name, spec, path.Dir(location), path.Base(location), version) {
				p.facts.AddCall(dep.Call{Names: inputs})
			}
		} else if include.Get("template") != nil {
			manifest.NotExamined(p.facts, ecosystem.DockerImage, "the images in GitLab's own templates are not examined")
		} else if remote := manifest.ScalarOrField(include, "remote"); strings.Contains(remote.Text(), "://") {
			p.facts.Unresolved(remote.Line, "a file that is included by URL is not read")
		}
	}
}

// addProjectInclude gives one reference, and a call for each of its files.
func (p gitlabPipeline) addProjectInclude(project, ref *tree.Node, files []string, inputs []dep.Mention) {
	var only string
	if len(files) == 1 {
		only = files[0]
	}
	if !p.addInclude(project.Token(), ref.Token(), project.Value, only, ref.Text()) {
		return
	}
	for _, file := range files {
		if variable, isUnset := manifest.UnsetVariable(file); isUnset {
			p.facts.Unresolved(project.Line, "an included file depends on %s, which has no value that can be read here", variable)
		}
		p.facts.AddCall(dep.Call{Subpath: file, Names: inputs})
	}
}

func (p gitlabPipeline) addInclude(name, spec tree.Token, project, subpath, ref string) (added bool) {
	line := name.Line
	project, ref = strings.Trim(p.expand(project, nil)[0], "/"), p.expand(ref, nil)[0]
	namespace, project := cutNamespace(project)
	switch variable, isUnset := manifest.UnsetVariable(project + ref); {
	case variable == "CI_PROJECT_PATH", namespace == dep.OwnNamespace && variable == "CI_PROJECT_NAME":
		// A project that tests its own components.
	case isUnset:
		p.facts.Unresolved(line, "an include depends on %s, which has no value that can be read here", variable)
	case !strings.Contains(project, "/") || manifest.IsTemplated(project+ref) || manifest.Mentions(project, ":", "@"):
		p.facts.Unresolved(line, "an include does not name a project as GROUP/PROJECT")
	default:
		artifact := dep.Artifact{Type: ecosystem.GitLabInclude, Name: namespace + project}
		p.facts.Add(manifest.WrittenName(name, project), spec, dep.Reference{Artifact: artifact, Spec: ref, Subpath: subpath, Origin: dep.Git})
		return true
	}
	return false
}

// cutNamespace takes the variable for the including project's own namespace off the start of a project's path.
func cutNamespace(project string) (namespace, rest string) {
	for _, namespace := range []string{dep.OwnNamespace, dep.OwnRootNamespace} {
		if rest, ok := strings.CutPrefix(project, manifest.Unset(namespace[1:])); ok {
			return namespace, rest
		}
	}
	return "", project
}
