package contract

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/version"
)

// Effect is what happened to a member.
type Effect uint8

// The effects that can break a caller.
const (
	Removed Effect = iota
	Required
	// Constrained is a provider's constraint that changed.
	Constrained
	// Retyped is an input whose type no longer takes all that it did.
	Retyped
	// BrokenInside is a unit whose own call of a local part no longer works.
	BrokenInside
)

// Change is one difference that can break a caller. A removed member keeps its file and line from the old revision.
type Change struct {
	dep.Member
	Effect Effect
	// Was is a provider's earlier constraint.
	Was     string
	WasType dep.ValueType
	// RenamedTo is the new member that evidently takes the place of a removed one.
	RenamedTo string
	// after is the whole new interface.
	after Interface
	// part and cause say what broke inside a unit.
	part  string
	cause *Change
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
			member = mergeMembers(first, member)
		}
		merged.members[key] = member
	}
	return merged
}

func mergeMembers(first, second dep.Member) dep.Member {
	if first.Kind == dep.Permission {
		return slices.MaxFunc([]dep.Member{first, second}, func(a, b dep.Member) int { return accessOf(a.Spec) - accessOf(b.Spec) })
	}
	first.Required = first.Required && second.Required
	first.Open = first.Open || second.Open
	if first.Spec != second.Spec {
		first.Spec = strings.Trim(first.Spec+", "+second.Spec, ", ")
	}
	overrides := strings.Contains(second.File, "override.") && second.Type.Shape != dep.AnyShape
	if first.Type.Shape == dep.AnyShape || overrides {
		first.Type = second.Type
	}
	return first
}

// Exists reports whether there is anything to call.
func (i Interface) Exists() bool { return i.has(dep.Entry, "") }

func (i Interface) has(kind dep.MemberKind, name string) bool {
	_, ok := i.members[memberKey{kind, name}]
	return ok
}

// Equal ignores the members' files and lines.
func (i Interface) Equal(other Interface) bool {
	return maps.EqualFunc(i.members, other.members, func(a, b dep.Member) bool {
		return a.Required == b.Required && a.Spec == b.Spec && reflect.DeepEqual(a.Type, b.Type)
	})
}

// Compare lists the changes that can break a caller, sorted by file and line.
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
			changes = append(changes, Change{Member: member, Effect: Removed, RenamedTo: renamedTo(member, before, after), after: after})
		}
	}
	for key, member := range after.members {
		earlier, existed := before.members[key]
		isRequired := member.Required && !earlier.Required && key.kind != dep.Output
		if isRequired || key.kind == dep.Permission && needsMore(member, before) {
			changes = append(changes, Change{Member: member, Effect: Required})
		}
		if key.kind == dep.Provider && member.Spec != earlier.Spec {
			changes = append(changes, Change{Member: member, Effect: Constrained, Was: earlier.Spec})
		}
		if existed && isRetyped(key, before, after) {
			changes = append(changes, Change{Member: member, Effect: Retyped, WasType: earlier.Type})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Or(byPlace(a.Member, b.Member), cmp.Compare(a.Effect, b.Effect)) })
	return changes
}

// renamedTo finds the one new member that has the description of a removed one.
func renamedTo(removed dep.Member, before, after Interface) string {
	if removed.Purpose == 0 {
		return ""
	}
	var names []string
	for key, member := range after.members {
		if member.Kind == removed.Kind && member.Purpose == removed.Purpose && !before.has(key.kind, key.name) {
			names = append(names, member.Name)
		}
	}
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

func byPlace(a, b dep.Member) int {
	return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Name, b.Name))
}

func isRetyped(key memberKey, before, after Interface) bool {
	was, now := before.members[key].Type, after.members[key].Type
	if key.kind != dep.Input || converts(was, now) == version.Yes {
		return false
	}
	return after.kind.isRetyped == nil || after.kind.isRetyped(key, before, after)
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

// Label names a change in its platform's terms, such as "variable-removed".
func (c Change) Label(u Unit) string {
	noun := cmp.Or(KindOf(u.Type).nouns[c.Kind], c.Kind.String())
	return noun + [...]string{Removed: "-removed", Required: "-required", Constrained: "-constraint", Retyped: "-type", BrokenInside: "-broken"}[c.Effect]
}
