package actions

import (
	"cmp"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// permissionsIn reads a permissions block. One that is missing gives nil, and {} gives no levels.
func permissionsIn(scope *tree.Node) *dep.Permissions {
	for _, block := range scope.Entries() {
		if block.Key != "permissions" || block.Value.Is(tree.Null) {
			continue
		}
		permissions := &dep.Permissions{Line: block.Line}
		if level, isAll := strings.CutSuffix(block.Value.Text(), "-all"); isAll {
			permissions.Levels = []dep.PermissionLevel{{Scope: dep.AllScopes, Level: level, Line: block.Line}}
		}
		for _, field := range block.Value.Entries() {
			permissions.Levels = append(permissions.Levels, dep.PermissionLevel{Scope: field.Key, Level: field.Value.Text(), Line: field.Line})
		}
		return permissions
	}
	return nil
}

// grantedTo is what a job passes to the workflow that it calls. The job's block replaces the workflow's, whole.
func grantedTo(workflow, job *tree.Node) *dep.Permissions {
	return cmp.Or(permissionsIn(job), permissionsIn(workflow))
}

// addNeededPermissions records what a reusable workflow asks for. GitHub checks every job, even one that would be skipped.
func addNeededPermissions(source dep.Source, workflow *tree.Node, facts *dep.Facts) {
	scopes := []*tree.Node{workflow}
	for _, job := range workflow.Get("jobs").Entries() {
		scopes = append(scopes, job.Value)
	}
	for _, scope := range scopes {
		for _, asked := range cmp.Or(permissionsIn(scope), new(dep.Permissions)).Levels {
			manifest.AddMember(facts, source, dep.Member{Kind: dep.Permission, Name: asked.Scope, Spec: asked.Level, Line: asked.Line})
		}
	}
}
