package guard

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// departure is a ref or a module of a repository that would go.
type departure struct {
	checkout git.Checkout
	step     *world.Step
	// ref is a short name, and folder a module's place; one of them is set.
	ref, folder string
	// breaks says that those who use it fail at once.
	breaks bool
}

// usedElsewhere adds the other repositories that use what would go. A missing or locked index changes nothing.
func (d *describer) usedElsewhere(ctx context.Context) {
	departures := d.departures()
	silent := d.request.Imminent && !d.harms() && !slices.ContainsFunc(departures, func(gone departure) bool { return gone.breaks })
	if len(departures) == 0 || silent || d.guard.Uses == nil || !fileExists(d.guard.Home.Index()) {
		return
	}
	usesOf := map[string][]dep.Use{}
	for _, gone := range departures {
		identity := gone.checkout.Identity()
		uses, asked := usesOf[identity.Key]
		if !asked {
			var artifacts []dep.Artifact
			for _, kind := range []ecosystem.Type{ecosystem.GitHubAction, ecosystem.GitLabInclude, ecosystem.TerraformModule, ecosystem.GoModule} {
				artifacts = append(artifacts, dep.Artifact{Type: kind, Name: identity.Key}.Canonical(), dep.Artifact{Type: kind, Name: identity.Name}.Canonical())
			}
			var err error
			if uses, err = d.guard.Uses(ctx, artifacts); err != nil {
				d.world.Gaps = append(d.world.Gaps, "the index could not say who else uses this repository: "+err.Error())
				return
			}
			usesOf[identity.Key] = uses
		}
		d.addUsers(gone, slices.DeleteFunc(slices.Clone(uses), func(use dep.Use) bool { return use.Repository == identity.Name || !gone.serves(use) }))
	}
}

func (gone departure) serves(use dep.Use) bool {
	if gone.ref != "" {
		return use.Spec == gone.ref
	}
	return cmp.Or(use.Subpath, ".") == gone.folder
}

func (d *describer) addUsers(gone departure, uses []dep.Use) {
	var loss report.Loss
	users := map[string]bool{}
	for _, use := range uses {
		users[use.Repository], loss.Items = true, append(loss.Items, fmt.Sprintf("%s %s:%d", use.Repository, use.File, use.Span.Line))
	}
	severity, harm := report.Medium, "moves "+gone.ref
	if gone.breaks {
		severity, harm, loss.Safer = report.Critical, "deletes "+gone.ref, "move those repositories off it first"
	} else if gone.ref == "" {
		harm = "removes the module " + gone.folder
	}
	if len(users) > 0 {
		d.add(report.RuleUsedElsewhere, severity, gone.step, harm+", which "+report.Count(len(users), "other repository uses", "other repositories use"), loss)
	}
}

func (d *describer) departures() (departures []departure) {
	const most = 50
	for _, ref := range d.Refs {
		if name, ok := strings.CutPrefix(ref.Ref, world.OnRemote); ok {
			_, name, _ = strings.Cut(name, "/")
			departures = append(departures, departure{ref.Repo.Checkout, ref.Step, strings.TrimPrefix(name, world.Tags), "", ref.Deleted})
		}
	}
	for _, file := range d.Files {
		name := filepath.Base(file.Path)
		isModule := name == "action.yml" || name == "action.yaml" || name == "main.tf"
		if isWorkflow := filepath.Base(filepath.Dir(file.Path)) == "workflows"; (isModule || isWorkflow) && file.Tree != nil && d.world.Find(file.Path) == nil {
			folder, _ := filepath.Rel(file.Tree.Own.Dir, file.Path) // The file is in that checkout.
			if isModule {
				folder = filepath.Dir(folder)
			}
			departures = append(departures, departure{checkout: file.Tree.Own, step: file.Step, folder: filepath.ToSlash(folder)})
		}
	}
	return departures[:min(len(departures), most)]
}
