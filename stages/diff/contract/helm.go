package contract

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/version"
)

// helmKind covers charts, whose members are the keys of their values.
func helmKind() Kind {
	return Kind{
		Type:            ecosystem.HelmChart,
		NamedByManifest: true,
		defines:         definesChart,
		mayDefine:       isChartFile,
		carries:         carriesOwnFiles,
		nouns:           map[dep.MemberKind]string{dep.Input: "value", dep.Entry: "chart"},
		isRemoved:       isValueRemoved,
		isRetyped:       isValueRetyped,
		inherits:        inheritedValue,
		breaks:          breaksRelease,
		mayRead:         mayPassValues,
		readsAre:        dep.Input,
		nested:          true,
	}
}

func isChartFile(file string) bool {
	name := path.Base(file)
	return name == "values.yaml" || name == "Chart.yaml"
}

func definesChart(u Unit, file string) bool {
	name, inside := relative(u.Root(), file)
	return inside && (name == "Chart.yaml" || name == "values.yaml" || strings.HasPrefix(name, "templates/"))
}

func mayPassValues(file, caller string) bool {
	return dep.IsYAML(caller) && dep.IsYAML(file) && path.Dir(file) == path.Dir(caller)
}

// isValueRemoved reports a section that is gone once, and not key by key.
func isValueRemoved(key memberKey, before, after Interface) bool {
	if takesValue(after, key) {
		return false
	}
	for end := strings.LastIndexByte(key.name, '.'); end > 0; end = strings.LastIndexByte(key.name[:end], '.') {
		parent := memberKey{key.kind, key.name[:end]}
		if _, ok := before.members[parent]; ok {
			isParentRetyped := after.has(parent.kind, parent.name) && isRetyped(parent, before, after)
			return takesValue(after, parent) && !isParentRetyped
		}
	}
	return true
}

// takesValue looks beyond values.yaml, because a chart takes more than that file lists.
func takesValue(chart Interface, key memberKey) bool {
	if _, ok := chart.members[key]; ok {
		return true
	}
	for other, member := range chart.members {
		if member.Open && isUnder(key.name, other.name) || other.kind == dep.Passed && isUnder(other.name, key.name) {
			return true
		}
	}
	return false
}

// isValueRetyped needs a default of another kind at both revisions, and templates that do not check the value's type.
func isValueRetyped(key memberKey, before, after Interface) bool {
	read := after.members[memberKey{dep.Passed, key.name}]
	return before.members[key].Type.Shape != dep.AnyShape && !strings.Contains(read.Spec, dep.AnyForm)
}

// inheritedValue puts a local subchart's values under its section of the parent's. Global values stay at the top.
func inheritedValue(member dep.Member, call dep.Call) (dep.Member, bool) {
	if !isUnder(member.Name, "global") {
		member.Name = call.Label + "." + member.Name
	}
	return member, member.Kind != dep.Entry
}

func breaksRelease(s Site, change Change) (version.Answer, []dep.Mention) {
	isSwitchedOn := slices.ContainsFunc(s.Call.Names, func(m dep.Mention) bool { return m.Name == dep.SwitchesOn })
	if s.Call.Disabled && !isSwitchedOn {
		return version.No, nil
	}
	if change.Effect == Retyped {
		// Templates skip an empty value, whatever its type.
		s.Call.Names = slices.DeleteFunc(slices.Clone(s.Call.Names), func(m dep.Mention) bool {
			return m.Name == change.Name && (m.Shape == dep.EmptyListShape || m.Shape == dep.EmptyMapShape)
		})
	}
	answer, used := s.breaksByName(change)
	if change.Effect != Removed {
		return answer, used
	}
	// A key that is gone from a table of import-values is gone from the parent's values too.
	for _, imported := range s.Call.Names {
		if imported.Kind == dep.Output && imported.Name != change.Name && isUnder(change.Name, imported.Name) {
			imported.File = s.File
			answer, used = version.Yes, append(used, imported)
		}
	}
	if answer == version.No && !s.Call.Detailed && s.Call.Label != "" {
		return version.Unknown, nil // It was stored without its import-values.
	}
	return answer, used
}
