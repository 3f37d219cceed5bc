package contract

import (
	"cmp"
	"fmt"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/version"
)

// converts says whether the values of one type are accepted as another: all of them, none, or it depends on the value.
// The rules are Terraform's, of which those for CI inputs and chart values are a part.
func converts(was, now dep.ValueType) version.Answer {
	switch {
	case now.Shape == dep.AnyShape:
		return version.Yes
	case was.Shape == dep.AnyShape:
		return version.Unknown
	case was.Shape == dep.StringShape && (now.Shape == dep.NumberShape || now.Shape == dep.BoolShape):
		return version.Unknown
	case !acceptsShape(now, was.Shape):
		return version.No
	case len(now.Attributes) > 0:
		return convertsToObject(was, now)
	case now.Element == nil:
		return version.Yes
	case len(was.Attributes) == 0:
		return converts(elementOf(was), *now.Element)
	}
	answer := version.Yes
	for _, attribute := range was.Attributes {
		answer = worse(answer, convertsAttribute(attribute, *now.Element))
	}
	return answer
}

func convertsToObject(was, now dep.ValueType) version.Answer {
	answer := version.Yes
	for name, attribute := range now.Attributes {
		answer = worse(answer, fillsAttribute(was, name, attribute))
	}
	return answer
}

// fillsAttribute says whether the values of a map or an object have what one attribute of a new type needs.
func fillsAttribute(was dep.ValueType, name string, now dep.ValueType) version.Answer {
	earlier, existed := was.Attributes[name]
	switch {
	case len(was.Attributes) == 0:
		return version.Unknown // A map may have any keys.
	case !existed && now.Optional:
		return version.Yes
	case !existed:
		return version.No
	case earlier.Optional && !now.Optional:
		return version.Unknown
	default:
		return convertsAttribute(earlier, now)
	}
}

// convertsAttribute allows for an optional attribute, which a caller may not set at all.
func convertsAttribute(was, now dep.ValueType) version.Answer {
	answer := converts(was, now)
	if answer == version.No && was.Optional {
		return version.Unknown
	}
	return answer
}

func elementOf(t dep.ValueType) dep.ValueType { return *cmp.Or(t.Element, new(dep.ValueType)) }

func worse(a, b version.Answer) version.Answer {
	if a == version.No || b == version.Yes {
		return a
	}
	return b
}

// acceptsShape looks at the outside of a value only.
func acceptsShape(t dep.ValueType, shape dep.Shape) bool {
	switch shape {
	case dep.EmptyListShape:
		return t.Shape == dep.ListShape
	case dep.EmptyMapShape:
		return t.Shape == dep.MapShape && convertsToObject(dep.ValueType{Attributes: map[string]dep.ValueType{"": {}}}, t) == version.Yes
	case dep.NumberShape, dep.BoolShape:
		return t.Shape == shape || t.Shape == dep.StringShape
	default:
		return t.Shape == shape || shape == dep.NullShape
	}
}

// breaksByType judges an input whose type changed by the shapes of what the site passes.
func (s Site) breaksByType(change Change) (version.Answer, []dep.Mention) {
	answer := version.No
	if s.Call.Hidden && len(s.mentions(change.Member)) == 0 {
		answer = version.Unknown
	}
	var rejected []dep.Mention
	for _, passed := range s.mentions(change.Member) {
		if passed.Kind != dep.Input {
			continue
		}
		switch s.isAccepted(passed, change) {
		case version.No:
			rejected = append(rejected, passed)
		case version.Unknown:
			answer = version.Unknown
		case version.Yes:
		}
	}
	if len(rejected) > 0 {
		return version.Yes, rejected
	}
	return answer, nil
}

func (s Site) isAccepted(passed dep.Mention, change Change) version.Answer {
	shape := passed.Shape
	if len(passed.Name) > len(change.Name) {
		shape = dep.MapShape // It sets a key below the value.
	}
	hasContent := shape == dep.ListShape || shape == dep.MapShape
	isContentTyped := len(change.Type.Attributes) > 0 || elementOf(change.Type).Shape != dep.AnyShape
	switch {
	case shape == dep.AnyShape:
	case !acceptsShape(change.Type, shape):
		return version.No
	case !hasContent || !isContentTyped:
		return version.Yes
	case change.WasType.Shape != shape:
		return version.Unknown
	}
	// The rest of the value is not known, but it had the old type, unless the site was edited for the new one.
	if s.IsUpgraded {
		return version.Unknown
	}
	return converts(change.WasType, change.Type)
}

// describeTypes says how a type changed, and names the attribute where the outline stays the same.
func describeTypes(was, now dep.ValueType) string {
	if was.Brief() != now.Brief() {
		return fmt.Sprintf("changes type from %s to %s", was.Brief(), now.Brief())
	}
	for now.Element != nil {
		was, now = elementOf(was), *now.Element
	}
	worst := converts(was, now)
	for _, name := range now.AttributeNames() {
		attribute := now.Attributes[name]
		if fillsAttribute(was, name, attribute) != worst {
			continue
		}
		if earlier, existed := was.Attributes[name]; !existed || earlier.Optional && !attribute.Optional {
			return "now requires the attribute " + name
		}
		return "changes the type of its attribute " + name
	}
	return "changes type"
}
