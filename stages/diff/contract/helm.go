package contract

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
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
	name, inside := relative(u.root(), file)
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
			return takesValue(after, parent)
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
