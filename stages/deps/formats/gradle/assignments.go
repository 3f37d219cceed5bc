package gradle

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
	"github.com/blastradius/blastradius/stages/deps/formats/script"
)

// maxScripts stops scripts that apply each other, and maxNameParts maps within maps.
const (
	maxScripts   = 200
	maxNameParts = 6
)

// kotlinVersion is the name under which the version of Kotlin's plugin is kept.
const kotlinVersion = "kotlin plugin"

// kotlinPlugins starts the id of each plugin that is released with Kotlin.
const kotlinPlugins = "org.jetbrains.kotlin."

// variablesOf reads the properties and the scripts of each folder from the top down, so that the nearest value wins.
func variablesOf(source dep.Source, own script.Code) variables {
	r := variableReader{source: source, values: variables{}, seen: map[string]bool{source.Path: true}}
	folders := slices.Collect(manifest.FoldersAbove(source.Path))
	for _, folder := range slices.Backward(folders) {
		r.readProperties(path.Join(folder, "gradle.properties"))
		r.readCatalog(path.Join(folder, "gradle/libs.versions.toml"))
		r.readScript(path.Join(folder, "build.gradle"))
		r.readScript(path.Join(folder, "build.gradle.kts"))
	}
	r.readCode(own, source.Path)
	return r.values
}

type variableReader struct {
	source dep.Source
	values variables
	seen   map[string]bool
}

func (r variableReader) readProperties(file string) {
	text, _ := r.source.Read(file) // Without it, its properties are unknown and reported where they are used.
	for line := range strings.Lines(text) {
		if at := strings.IndexAny(line, "=:"); at > 0 && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			r.values[strings.TrimSpace(line[:at])] = strings.TrimSpace(line[at+1:])
		}
	}
}

func (r variableReader) readScript(file string) {
	if r.seen[file] || len(r.seen) > maxScripts {
		return
	}
	r.seen[file] = true
	if text, err := r.source.Read(file); err == nil && len(text) <= manifest.MaxManifest {
		r.readCode(lex(text), file)
	}
}

func (r variableReader) readCode(code script.Code, file string) {
	assigned := map[string]bool{}
	for i := range code {
		if applied, ok := appliedScript(code.From(i)); ok {
			r.readApplied(file, applied)
		} else if name, value := assignment(code, i); name != "" {
			r.assign(name, value, assigned)
		}
	}
}

// appliedScript reads `apply from: "FILE"`, in either language.
func appliedScript(code script.Code) (string, bool) {
	if !code.At(0).Is("apply") || !code.At(1).Is("from") && !code.At(2).Is("from") {
		return "", false
	}
	line := untilEnd(code)
	at := slices.IndexFunc(line, isText)
	return line.At(at).Text, at >= 0
}

// readApplied looks in each folder above, since any may be the root project's.
func (r variableReader) readApplied(file, applied string) {
	if first, rest, _ := strings.Cut(applied, "/"); strings.Contains(first, "$") {
		applied = rest
	}
	for folder := range manifest.FoldersAbove(file) {
		r.readScript(path.Join(folder, applied))
	}
}

// assignment finds a name at a position, and the code of the value that it is given there.
func assignment(code script.Code, i int) (name string, value script.Code) {
	rest := code.From(i + 1)
	switch at := code[i]; {
	case at.Kind == script.Word && rest.At(0).Is("=") && !rest.At(1).Is("=", "~"):
		if code.At(i-1).Is("(", ",") {
			return "", nil // A named argument.
		}
		return withoutOwner(dottedBefore(code, i)), rest.From(1)
	case at.Kind == script.Word && code.At(i-1).Is("val", "var") && rest.StartsWith(":", "String", "="):
		return at.Text, rest.From(3)
	case at.Kind == script.Word && rest.StartsWith("by", "extra", "("):
		return at.Text, rest.From(3)
	case at.Kind == script.String && code.At(i-2).Is("ext", "extra") && rest.StartsWith("]", "="):
		return at.Text, rest.From(2)
	case at.Kind == script.String && code.At(i-2).Is("set") && rest.At(0).Is(","):
		return at.Text, rest.From(1)
	case at.Is("kotlin") && rest.At(0).Is("(") && rest.From(2).StartsWith(")", "version"):
		return kotlinVersion, rest.From(4)
	case at.Kind == script.String && strings.HasPrefix(at.Text, kotlinPlugins) && rest.At(0).Is("version"):
		return kotlinVersion, rest.From(1)
	case at.Kind == script.String && strings.HasPrefix(at.Text, kotlinPlugins) && rest.StartsWith(")", "version"):
		return kotlinVersion, rest.From(2)
	default:
		return "", nil
	}
}

func dottedBefore(code script.Code, end int) string {
	name := code[end].Text
	for parts := 1; parts < maxNameParts && code.At(end-1).Is(".") && code.At(end-2).Kind == script.Word; parts++ {
		end -= 2
		name = code[end].Text + "." + name
	}
	return name
}

// assign makes a variable unknown if one script gives it two values, since only running it would tell which holds.
func (r variableReader) assign(name string, value script.Code, assigned map[string]bool) {
	if value.At(0).Is("[") && strings.Count(name, ".") < maxNameParts {
		inside, _ := value.Inside()
		for _, entry := range inside.Arguments() {
			if entry.At(1).Is(":") {
				r.assign(name+"."+entry[0].Text, entry.From(2), assigned)
			}
		}
		return
	}
	value = untilEnd(value)
	if at := slices.IndexFunc(value, func(l script.Lexeme) bool { return l.Is("apply") }); name == kotlinVersion && at >= 0 {
		value = value[:at]
	}
	text := r.values.evaluate(value).Text
	if assigned[name] && r.values[name] != text {
		text = dep.UnknownVersion
	}
	r.values[name], assigned[name] = text, true
}

// untilEnd is the code up to the end of its statement, or of the brackets around it.
func untilEnd(code script.Code) script.Code {
	const longest = 1000
	depth := 0
	for i, lexeme := range code[:min(len(code), longest)] {
		continues := code.At(i-1).Is(",", "+") || code.At(i+1).Is("+")
		if depth == 0 && (lexeme.Is(";", "{") || lexeme.Is("\n") && !continues || lexeme.Nesting() < 0) {
			return code[:i]
		}
		depth += lexeme.Nesting()
	}
	return code[:min(len(code), longest)]
}
