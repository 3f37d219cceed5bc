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
	kind    Kind
	members map[memberKey]dep.Member
}

type memberKey struct {
	kind dep.MemberKind
	name string
}

// keyOf folds case where the platform does.
func (k Kind) keyOf(kind dep.MemberKind, name string) memberKey {
	if k.foldsCase {
		name = strings.ToLower(name)
	}
	return memberKey{kind, name}
}

// NewInterface merges the members that a unit's files repeat, as Terraform's override files do.
func NewInterface(t ecosystem.Type, members []dep.Member) Interface {
	merged := Interface{KindOf(t), map[memberKey]dep.Member{}}
	for _, member := range members {
		key := merged.kind.keyOf(member.Kind, member.Name)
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
		if isRemoved(key, before, after) {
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

func isRemoved(key memberKey, before, after Interface) bool {
	_, isKept := after.members[key]
	if isKept || !key.kind.IsOffered() {
		return false
	}
	return before.kind.isRemoved == nil || before.kind.isRemoved(key, before, after)
}

// isUnder reports whether a dotted path is another, or lies below it.
func isUnder(name, above string) bool {
	rest, ok := strings.CutPrefix(name, above)
	return ok && (rest == "" || rest[0] == '.')
}

// Label words a change as its platform would, such as "variable-removed".
func (c Change) Label(u Unit) string {
	noun := cmp.Or(KindOf(u.Type).nouns[c.Kind], c.Kind.String())
	return noun + [...]string{Removed: "-removed", Required: "-required", Constrained: "-constraint"}[c.Effect]
}
