package formats

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// cutJinjaEnding gives the path of the file that a template is rendered to.
func cutJinjaEnding(file string) (rendered string, isTemplate bool) {
	for _, ending := range []string{".j2", ".jinja", ".jinja2"} {
		rendered, isTemplate = strings.CutSuffix(file, ending)
		if isTemplate {
			break
		}
	}
	return rendered, isTemplate
}

// jinjaFormat reads templates of another format's files: what is literal gives references, and the rest gaps.
func jinjaFormat(plain dep.Format) dep.Format {
	format := plain
	format.Name += " in jinja"
	format.Match = func(file string) bool {
		rendered, isTemplate := cutJinjaEnding(file)
		return isTemplate && plain.Match(rendered)
	}
	format.Parse = func(source dep.Source, facts *dep.Facts) error {
		source.Path, _ = cutJinjaEnding(source.Path)
		source.Text = maskJinja(source.Text, facts)
		rendered := dep.Facts{Locator: facts.Locator}
		err := plain.Parse(source, &rendered)
		keepLiteral(rendered, facts)
		return err
	}
	format.Parse = manifest.WithinBytes(manifest.MaxManifest, format.Parse)
	return format
}

// keepLiteral takes references and gaps alone, since a template declares, locks and publishes nothing until it is rendered.
func keepLiteral(rendered dep.Facts, facts *dep.Facts) {
	facts.Gaps = append(facts.Gaps, rendered.Gaps...)
	for _, override := range rendered.Overrides {
		if override.With.Name != "" && override.With.Type != ecosystem.DockerImage {
			rendered.References = append(rendered.References, override.With)
		}
	}
	if lock := rendered.Lock; lock != nil && len(lock.Packages) > len(rendered.References) {
		facts.Unreadable(0, "the indirect dependencies in a template are not examined")
	}
	for _, ref := range rendered.References {
		const reason = "a dependency's name or version is built by a template, which is not rendered"
		switch {
		case !strings.Contains(ref.Name+ref.Spec, "template__") && !strings.Contains(ref.Name, "-template-"):
			facts.References = append(facts.References, ref)
		case ref.Type.OSV() != "":
			facts.Unreadable(ref.Span.Line, reason)
		default:
			facts.Unresolved(ref.Span.Line, reason)
		}
	}
}

// maskJinja drops statements and comments, and masks expressions. Lines keep their numbers, and every branch of a condition stays.
func maskJinja(text string, facts *dep.Facts) string {
	var out strings.Builder
	line, closers := 1, map[string]string{"{": "}}", "%": "%}", "#": "#}"}
	for {
		before, rest, found := strings.Cut(text, "{")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		closer := closers[rest[:min(1, len(rest))]]
		// ${{ }} belongs to GitHub, and ${#name} to the shell.
		if closer == "" || closer != "%}" && strings.HasSuffix(before, "$") {
			out.WriteString("{")
			line, text = line+strings.Count(before, "\n"), rest
			continue
		}
		inside, after, closed := strings.Cut(rest[1:], closer)
		if !closed {
			return out.String() + "{" + rest
		}
		line += strings.Count(before, "\n")
		verb, _, _ := strings.Cut(strings.TrimLeft(inside, "-+ "), " ")
		if closer == "}}" {
			out.WriteString(yamldoc.Masked)
		} else if closer == "%}" && slices.Contains([]string{"include", "extends"}, verb) {
			facts.Unresolved(line, "another template is included here, and is not rendered")
		}
		breaks := strings.Count(inside, "\n")
		out.WriteString(strings.Repeat("\n", breaks))
		line, text = line+breaks, after
	}
}
