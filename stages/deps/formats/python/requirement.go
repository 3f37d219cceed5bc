package python

import (
	"cmp"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// pythonReference names a package as PyPI does, and keeps another spelling as the alias.
func pythonReference(written string, scope dep.Scope) dep.Reference {
	ref := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.PythonPackage, Name: written}.Canonical(), Scope: scope}
	if ref.Name != written {
		ref.Alias = written
	}
	return ref
}

// parsePEP508 reads "name[extras] >=1 ; marker" and "name @ URL". See https://peps.python.org/pep-0508/.
func parsePEP508(text string, scope dep.Scope) (ref dep.Reference, ok bool) {
	text = strings.TrimSpace(text)
	rest := strings.TrimLeft(text, pythonNameBytes)
	name := text[:len(text)-len(rest)]
	if name == "" || strings.Trim(name, "-_.") != name {
		return ref, false
	}
	ref = pythonReference(name, scope)
	rest = strings.TrimSpace(rest)
	if strings.HasPrefix(rest, "[") {
		_, rest, ok = strings.Cut(rest, "]")
		if !ok {
			return ref, false
		}
	}
	if address, direct := strings.CutPrefix(strings.TrimSpace(rest), "@"); direct {
		ref.Spec, ref.Origin = pythonAddress(address)
		return withRelease(ref, ref.Spec), ref.Spec != ""
	}
	rest, _, _ = strings.Cut(rest, ";")
	ref.Spec = strings.Trim(rest, "() \t")
	return ref, ref.Spec == "" || isPEP440Range(ref.Spec)
}

const pythonNameBytes = manifest.NameBytes + "."

// isPEP440Range checks the shape alone: each clause is an operator and a word.
func isPEP440Range(spec string) bool {
	for clause := range strings.SplitSeq(strings.TrimSuffix(spec, ","), ",") {
		clause = strings.TrimSpace(clause)
		operand := strings.TrimLeft(clause, "<>=!~")
		switch clause[:len(clause)-len(operand)] {
		case "==", "===", "!=", "~=", "<", "<=", ">", ">=":
		default:
			return false
		}
		operand = strings.TrimSpace(operand)
		if operand == "" || strings.Trim(operand, pythonNameBytes+"*+!") != "" {
			return false
		}
	}
	return true
}

// pythonAddress takes the URL or path that starts the text.
func pythonAddress(text string) (string, dep.Origin) {
	address, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	address = dep.WithoutCredentials(strings.TrimSuffix(address, ";"))
	if strings.HasPrefix(address, "git") {
		return address, dep.Git
	}
	return address, dep.URL
}

// requirementTokens gives the places of the name and spec that parsePEP508 has read from a token.
func requirementTokens(written tree.Token, ref dep.Reference) (name, spec tree.Token) {
	written = written.TrimSpace()
	name = written.Prefix(cmp.Or(ref.Alias, ref.Name))
	rest := written.From(len(name.Text)).TrimSpace()
	if strings.HasPrefix(rest.Text, "[") {
		_, rest, _ = rest.Cut("]")
	}
	return name, rest.Trim("@( \t").Prefix(ref.Spec)
}

// addRequirement records one PEP 508 requirement, unless it is a folder, whose own manifest is read.
func addRequirement(facts *dep.Facts, written tree.Token, scope dep.Scope) {
	if ref, ok := parsePEP508(written.Text, scope); !ok {
		rejectRequirement(facts, written.Line, written.Text)
	} else if !isPythonFolder(ref) {
		name, spec := requirementTokens(written, ref)
		facts.Add(name, spec, ref)
	}
}

// isPythonFolder reports whether a reference points at a folder on this disk.
func isPythonFolder(ref dep.Reference) bool {
	_, isArchive := cutArchiveEnding(ref.Spec)
	isRemote := strings.HasPrefix(ref.Spec, "git+git@") || strings.HasPrefix(ref.Spec, "$")
	return ref.Origin != dep.Registry && !isArchive && !isRemote && (!strings.Contains(ref.Spec, "://") || strings.Contains(ref.Spec, "file://"))
}

const notARequirement = "this is not a requirement that pip accepts, such as name==1.2.3"

// rejectRequirement quotes nothing, because a line that is not understood may hold credentials.
func rejectRequirement(facts *dep.Facts, line int, text string) {
	if manifest.Mentions(text, "${", "{{", "{%", yamldoc.Masked) {
		facts.Unreadable(line, "a variable or template decides this requirement")
	} else {
		facts.Unreadable(line, notARequirement)
	}
}
