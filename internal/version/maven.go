package version

import (
	"cmp"
	"strings"
)

// Maven is the order of Maven 3.8.7, with its ranges and Gradle's dynamic versions. A bare version is taken as exact.
// See https://maven.apache.org/pom.html#version-order-specification.
func Maven() *Scheme {
	return withOrder(&Scheme{parse: parseMaven, read: readMaven, branches: splitIntervals, isLabel: isMavenLabel}, nil)
}

func isMavenLabel(spec string) bool {
	return spec == "LATEST" || spec == "RELEASE" || strings.HasPrefix(spec, "latest.")
}

// splitIntervals splits a union such as (,1.0],[1.2,).
func splitIntervals(text string) []string {
	text = strings.ReplaceAll(text, " ", "")
	for _, joint := range []string{"],[", "],(", "),[", "),("} {
		text = strings.ReplaceAll(text, joint, joint[:1]+" "+joint[2:])
	}
	return strings.Split(text, " ")
}

func readMaven(text string) (branch, bool) {
	text = strings.TrimSuffix(text, "!!")
	if prefix, isWild := cutWildcard(text); isWild && strings.HasSuffix(text, "+") {
		return startingWith(prefix), true
	}
	switch {
	case text == "+":
		return nil, true
	case strings.ContainsAny(text, "[]()"):
		return readBrackets(text)
	default:
		_, isVersion := parseMaven(text)
		return branch{{"=", text}}, isVersion && !isMavenLabel(text)
	}
}

// mavenPart is a number, a qualifier, or the start of a nested list, which a hyphen opens and which runs to the end.
type mavenPart struct {
	kind mavenKind
	text string
}

// mavenKind is in the order in which parts of different kinds compare.
type mavenKind uint8

const (
	mavenQualifier mavenKind = iota
	mavenList
	mavenNumber
)

type mavenVersion []mavenPart

func parseMaven(text string) (point, bool) {
	if text == "" || len(text) > maxSpecLength || strings.ContainsAny(text, " ,[]()${}") {
		return nil, false
	}
	text = strings.ToLower(text)
	var parts mavenVersion
	for text != "" {
		length := strings.IndexAny(text+".", digits+".-")
		if isNumeral(text[:1]) {
			length = len(text) - len(strings.TrimLeft(text, digits))
		}
		word, rest := text[:length], text[length:]
		parts, text = parts.add(word, rest), rest
		if !strings.HasPrefix(rest, ".") && rest != "" {
			parts = parts.trimmed(false).withList()
		}
		if strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "-") {
			text = rest[1:]
		}
	}
	return parts.trimmed(true), true
}

func (v mavenVersion) add(word, rest string) mavenVersion {
	if word == "" || isNumeral(word) {
		return append(v, mavenPart{mavenNumber, strings.TrimLeft(word, "0")})
	}
	hasSerial := rest != "" && isNumeral(rest[:1])
	// A qualifier after a dot counts as one after a hyphen, unless another dot or hyphen follows it.
	if (hasSerial || rest == "") && len(v) > 0 && v[len(v)-1].kind != mavenList {
		v = v.trimmed(false).withList()
	}
	return append(v, mavenPart{mavenQualifier, qualifierRank(word, hasSerial)})
}

func (v mavenVersion) withList() mavenVersion { return append(v, mavenPart{kind: mavenList}) }

// trimmed drops the zeros and release qualifiers at the end of the last list, and if asked the lists that this empties.
func (v mavenVersion) trimmed(withLists bool) mavenVersion {
	for len(v) > 0 {
		last := v[len(v)-1]
		if last.compareToPadding() != 0 || last.kind == mavenList && !withLists {
			break
		}
		v = v[:len(v)-1]
	}
	return v
}

const releaseRank = "5"

// qualifierRank gives a text that sorts as the qualifier does. One that Maven does not know follows all that it does.
func qualifierRank(word string, hasSerial bool) string {
	switch {
	case word == "alpha" || word == "a" && hasSerial:
		return "0"
	case word == "beta" || word == "b" && hasSerial:
		return "1"
	case word == "milestone" || word == "m" && hasSerial:
		return "2"
	case word == "rc" || word == "cr":
		return "3"
	case word == "snapshot":
		return "4"
	case word == "ga" || word == "final" || word == "release":
		return releaseRank
	case word == "sp":
		return "6"
	default:
		return "7" + word
	}
}

func (p mavenPart) compareToPadding() int {
	if p.kind == mavenQualifier {
		return strings.Compare(p.text, releaseRank)
	}
	return min(len(p.text), 1)
}

func (v mavenVersion) compareTo(other point) int {
	w := other.(mavenVersion)
	for i := range max(len(v), len(w)) {
		var order int
		switch {
		case i >= len(w):
			order = v[i].compareToPadding()
		case i >= len(v):
			order = -w[i].compareToPadding()
		case v[i].kind != w[i].kind:
			order = cmp.Compare(v[i].kind, w[i].kind)
		case v[i].kind == mavenNumber:
			order = compareNumerals(v[i].text, w[i].text)
		default:
			order = strings.Compare(v[i].text, w[i].text)
		}
		if order != 0 {
			return order
		}
	}
	return 0
}
