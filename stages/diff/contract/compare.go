package contract

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// Effect is what happened to a member.
type Effect uint8

// The effects that can break a caller.
const (
	Removed Effect = iota
	Required
	// Constrained is a provider's constraint that changed.
	Constrained
)

// Change is one difference that can break a caller. Its place is that of the member before, if it was removed.
type Change struct {
	dep.Member
	Effect Effect
	// Was is a provider's earlier constraint.
	Was string
}

// Interface is the members of one unit at one revision. One without an Entry does not exist.
type Interface struct {
	kind    ecosystem.Type
	members map[memberKey]dep.Member
}

type memberKey struct {
	kind dep.MemberKind
	name string
}

// keyOf folds case where the platform does.
func keyOf(t ecosystem.Type, kind dep.MemberKind, name string) memberKey {
	if t == ecosystem.GitHubAction {
		name = strings.ToLower(name)
	}
	return memberKey{kind, name}
}

// NewInterface merges the members that a unit's files repeat, as Terraform's override files do.
func NewInterface(t ecosystem.Type, members []dep.Member) Interface {
	merged := Interface{t, map[memberKey]dep.Member{}}
	for _, member := range members {
		key := keyOf(t, member.Kind, member.Name)
		if first, repeated := merged.members[key]; repeated {
			first.Required, first.Open = first.Required && member.Required, first.Open || member.Open
			first.Spec = strings.Trim(first.Spec+", "+member.Spec, ", ")
			member = first
		}
		merged.members[key] = member
	}
	return merged
}

// Exists reports whether there is anything to call.
func (i Interface) Exists() bool {
	_, ok := i.members[memberKey{kind: dep.Entry}]
	return ok
}

// Equal ignores where the members stand.
func (i Interface) Equal(other Interface) bool {
	return maps.EqualFunc(i.members, other.members, func(a, b dep.Member) bool { return a.Required == b.Required && a.Spec == b.Spec })
}

// Compare lists the changes in the order of their places.
func Compare(before, after Interface) []Change {
	switch {
	case !before.Exists():
		return nil
	case !after.Exists():
		return []Change{{Member: before.members[memberKey{kind: dep.Entry}], Effect: Removed}}
	}
	var changes []Change
	for key, member := range before.members {
		if key.kind <= dep.Output && after.lacks(key) && !after.lacksParent(key, before) {
			changes = append(changes, Change{Member: member, Effect: Removed})
		}
	}
	for key, member := range after.members {
		if earlier := before.members[key]; member.Required && !earlier.Required {
			changes = append(changes, Change{Member: member, Effect: Required})
		} else if key.kind == dep.Provider && member.Spec != earlier.Spec {
			changes = append(changes, Change{Member: member, Effect: Constrained, Was: earlier.Spec})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Name, b.Name))
	})
	return changes
}

// lacks allows for a chart, which takes more than its values.yaml lists.
func (i Interface) lacks(key memberKey) bool {
	if _, ok := i.members[key]; ok || i.kind != ecosystem.HelmChart {
		return !ok
	}
	for other, member := range i.members {
		if member.Open && isUnder(key.name, other.name) || other.kind == dep.Passed && isUnder(other.name, key.name) {
			return false
		}
	}
	return true
}

// lacksParent keeps a section of values that is gone from being reported key by key.
func (i Interface) lacksParent(key memberKey, before Interface) bool {
	if i.kind != ecosystem.HelmChart {
		return false
	}
	for end := strings.LastIndexByte(key.name, '.'); end > 0; end = strings.LastIndexByte(key.name[:end], '.') {
		parent := memberKey{key.kind, key.name[:end]}
		if _, ok := before.members[parent]; ok {
			return i.lacks(parent)
		}
	}
	return false
}

// isUnder reports whether a dotted path is another, or lies below it.
func isUnder(name, above string) bool {
	rest, ok := strings.CutPrefix(name, above)
	return ok && (rest == "" || rest[0] == '.')
}

// Label words a change as its platform would, such as "variable-removed".
func (c Change) Label(u Unit) string {
	noun := map[dep.MemberKind]string{dep.Input: "input", dep.Secret: "secret", dep.Output: "output", dep.Provider: "provider", dep.Entry: "file"}[c.Kind]
	switch [2]any{u.Type, c.Kind} {
	case [2]any{ecosystem.TerraformModule, dep.Input}:
		noun = "variable"
	case [2]any{ecosystem.TerraformModule, dep.Entry}:
		noun = "module"
	case [2]any{ecosystem.HelmChart, dep.Input}:
		noun = "value"
	case [2]any{ecosystem.HelmChart, dep.Entry}:
		noun = "chart"
	}
	return noun + [...]string{Removed: "-removed", Required: "-required", Constrained: "-constraint"}[c.Effect]
}
