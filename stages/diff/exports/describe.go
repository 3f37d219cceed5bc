package exports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/source"
)

// Describe gives a change as findings show it. The caller fills in the artifact.
func (c *Comparison) Describe(change Change) report.Break {
	described := report.Break{Subpath: c.subpathOf(change.Module), Name: cmp.Or(change.Name, change.Module)}
	switch change.Effect {
	case ModuleRemoved:
		noun := map[ecosystem.Type]string{ecosystem.GoModule: "package", ecosystem.PythonPackage: "module"}[c.After.Type]
		if noun == "" {
			noun = map[bool]string{true: "package", false: "subpath"}[described.Subpath == ""]
		}
		described.Kind, described.Summary = noun+"-removed", "the "+noun+" is removed"
		described.Successor = c.movedModule(change.Module)
	case NameRemoved:
		described.Kind, described.Summary = "export-removed", "export "+change.Name+" is removed"
		described.Successor = cmp.Or(c.movedName(change), c.renamed(change))
	case ValueRemoved:
		described.Kind, described.Summary = "export-removed", "export "+change.Name+" is now only a type"
	case PackageRenamed:
		described.Kind, described.Summary = "package-renamed", "the package is renamed"
		described.Successor = c.After.module(change.Module, true).Package
	default:
		described.Kind, described.Summary = "signature-changed", change.Name+" "+describeSignature(change.was, change.now)
	}
	if described.Successor != "" {
		described.Summary += " (see " + described.Successor + ")"
	}
	return described
}

// subpathOf is a module's path within the package, with "/" in every language.
func (c *Comparison) subpathOf(specifier string) string {
	if c.After.Type != ecosystem.PythonPackage {
		rest, _ := cutSpecifier(specifier, ImportName(c.After.Artifact), "/")
		return rest
	}
	if top, rest, _ := strings.Cut(specifier, "."); IsNamesake(c.After.Name, top) {
		specifier = rest
	}
	return strings.ReplaceAll(specifier, ".", "/")
}

// IsNamesake reports whether a top-level Python module is named for a distribution.
func IsNamesake(distribution, module string) bool {
	canonical := ecosystem.Of(ecosystem.PythonPackage).Canonical
	return canonical(distribution) == canonical(module)
}

func describeSignature(was, now *source.Signature) string {
	if was == nil {
		return "now takes " + describeCount(now)
	}
	var parts []string
	if now.Least > was.Least || now.Most != was.Most && now.Most != source.Unlimited {
		parts = append(parts, fmt.Sprintf("now takes %s, where it took %s", describeCount(now), countRange(was)))
	}
	if lost := now.LostKeywords(was); len(lost) > 0 {
		parts = append(parts, "no longer takes "+strings.Join(lost, "=, ")+"=")
	}
	if required := now.NewlyRequired(was); len(required) > 0 {
		parts = append(parts, "now requires "+strings.Join(required, "=, ")+"=")
	}
	if len(parts) == 0 && now.Reorders(was) {
		return "takes its arguments in another order"
	}
	return cmp.Or(strings.Join(parts, ", and "), "no longer takes any keyword")
}

func describeCount(s *source.Signature) string {
	if s.Least == 1 && s.Most == 1 {
		return "1 argument"
	}
	return countRange(s) + " arguments"
}

func countRange(s *source.Signature) string {
	switch s.Most {
	case s.Least:
		return fmt.Sprint(s.Least)
	case source.Unlimited:
		return fmt.Sprint(s.Least, " or more")
	default:
		return fmt.Sprint(s.Least, " to ", s.Most)
	}
}

// publicNames lists what a module of one version offers. It is empty for a module or version that is not there.
func publicNames(p *Package, specifier string) []string {
	if p == nil || p.Type == ecosystem.PythonPackage && isPrivateModule(specifier) {
		return nil
	}
	m := p.module(specifier, true)
	if m == nil {
		return nil
	}
	return slices.DeleteFunc(m.names(), func(name string) bool { return name == "default" || m.table().owners[name].Names[name].Private })
}

// newHomes lists the modules that have a name now and did not before, shortest first.
func (c *Comparison) newHomes(name string) []string {
	if c.homes == nil {
		c.homes = map[string][]string{}
		for _, specifier := range c.After.specifiers(c.Changed) {
			had := publicNames(c.Before, specifier)
			for _, own := range publicNames(c.After, specifier) {
				if _, wasThere := slices.BinarySearch(had, own); !wasThere {
					c.homes[own] = append(c.homes[own], specifier)
				}
			}
		}
	}
	return slices.SortedStableFunc(slices.Values(c.homes[name]), func(a, b string) int { return len(a) - len(b) })
}

// movedName gives the module that has gained a removed name.
func (c *Comparison) movedName(change Change) string {
	if homes := c.newHomes(change.Name); len(homes) > 0 && c.Before != nil {
		return change.Name + " in " + homes[0]
	}
	return ""
}

// movedModule gives the module that has gained most of a removed one's names.
func (c *Comparison) movedModule(specifier string) string {
	names := publicNames(c.Before, specifier)
	gained := map[string]int{}
	for _, name := range names {
		isFunction := func(p *Package, specifier string) bool { return p.module(specifier, true).find(name).signature != nil }
		for _, home := range c.newHomes(name) {
			if isFunction(c.Before, specifier) != isFunction(c.After, home) {
				continue // It only shares the name.
			}
			gained[home]++
			if 2*gained[home] > len(names) {
				return home
			}
		}
	}
	return ""
}

// turnover is the public names that a module has gained and lost.
type turnover struct{ added, removed []namedSymbol }

type namedSymbol struct {
	name string
	symbol
}

func (c *Comparison) turnoverOf(specifier string) turnover {
	if known, ok := c.turnovers[specifier]; ok {
		return known
	}
	had, has := publicNames(c.Before, specifier), publicNames(c.After, specifier)
	declared := func(p *Package, names []string) []namedSymbol {
		return lists.Map(names, func(name string) namedSymbol { return namedSymbol{name, p.module(specifier, true).find(name)} })
	}
	if c.turnovers == nil {
		c.turnovers = map[string]turnover{}
	}
	c.turnovers[specifier] = turnover{declared(c.After, without(has, had)), declared(c.Before, without(had, has))}
	return c.turnovers[specifier]
}

// renamed gives the new name of the module that differs only in case or underscores, or that alone replaces the removed one in its file.
func (c *Comparison) renamed(change Change) string {
	if c.Before == nil {
		return ""
	}
	names := c.turnoverOf(change.Module)
	for _, added := range names.added {
		if strings.EqualFold(strings.ReplaceAll(added.name, "_", ""), strings.ReplaceAll(change.Name, "_", "")) {
			return added.name
		}
	}
	isElsewhere := func(s namedSymbol) bool { return s.file != change.File }
	added, removed := slices.DeleteFunc(slices.Clone(names.added), isElsewhere), slices.DeleteFunc(slices.Clone(names.removed), isElsewhere)
	if len(added) != 1 || len(removed) != 1 || removed[0].name != change.Name {
		return ""
	}
	was, now := removed[0], added[0]
	if was.line != now.line && !sharesWord(was.name, now.name) || (was.signature == nil) != (now.signature == nil) {
		return ""
	}
	return now.name
}

// sharesWord reports whether two names start or end with the same four letters.
func sharesWord(a, b string) bool {
	const length = 4
	a, b = strings.ToLower(a), strings.ToLower(b)
	return len(a) >= length && (strings.HasPrefix(b, a[:length]) || strings.HasSuffix(b, a[len(a)-length:]))
}

// without takes the names of one sorted list out of another.
func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, found := slices.BinarySearch(others, name)
		return found
	})
}
