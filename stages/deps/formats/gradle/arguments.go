package gradle

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
	"github.com/blastradius/blastradius/stages/deps/formats/script"
)

// requests reads the arguments of a declaration. It gives one without a name for each that cannot be read.
func (r *scriptReader) requests(arguments []script.Code) []request {
	if named := namedArguments(arguments); named["name"] != nil {
		if r.variables.evaluate(named["group"]).Text == "" {
			return nil // A file in a flat folder.
		}
		return []request{r.fromParts(named["group"], named["name"], named["version"])}
	}
	if len(arguments) > 1 && isText(arguments[0].At(0)) && !strings.Contains(r.variables.evaluate(arguments[0]).Text, ":") {
		parts := slices.Concat(arguments, []script.Code{nil})
		return []request{r.fromParts(parts[0], parts[1], parts[2])}
	}
	var found []request
	for _, argument := range arguments {
		found = append(found, r.argument(argument)...)
	}
	return found
}

func namedArguments(arguments []script.Code) map[string]script.Code {
	named := map[string]script.Code{}
	for _, argument := range arguments {
		if argument.At(1).Is(":", "=") {
			named[argument[0].Text] = argument.From(2)
		}
	}
	return named
}

func (r *scriptReader) fromParts(group, artifact, version script.Code) request {
	found := request{name: r.variables.evaluate(artifact), version: r.variables.evaluate(version)}
	found.Coordinates = dep.Coordinates{Group: r.variables.evaluate(group).Text, Artifact: found.name.Text, Version: found.version.Text}
	return found
}

func (r *scriptReader) argument(code script.Code) []request {
	if code.StartsWith("rootProject", ".") || code.StartsWith("project", ".") || code.StartsWith("dependencies", ".") {
		code = code.From(2)
	}
	first := code.At(0)
	inside, _ := code.From(1).Inside()
	switch {
	case first.Is("[", "("):
		inside, _ = code.Inside()
		return r.requests(inside.Arguments())
	case first.Is("platform", "enforcedPlatform", "testFixtures", "create", "listOf") && code.At(1).Is("("):
		return r.requests(inside.Arguments())
	case first.Is("variantOf"):
		return r.argument(inside)
	case first.Is("kotlin") && code.At(1).Is("("):
		return []request{r.kotlinModule(inside.Arguments())}
	case isLocal(first) || first.Kind == script.End || first.Is("{") || code.At(1).Is(".") && r.isCatalog(first.Text):
		return nil
	}
	return []request{parseNotation(r.variables.evaluate(code))}
}

// isLocal knows what names another project, files, or a part of Gradle itself.
func isLocal(first script.Lexeme) bool {
	return first.Is("project", "projects", "rootProject", "files", "fileTree", "file", "sourceSets", "configurations", "tasks", "layout",
		"gradleApi", "gradleTestKit", "gradleKotlinDsl", "localGroovy", "embeddedKotlin")
}

// isCatalog reports whether a catalog of this name is in its usual place, where it is read in its own right.
func (r *scriptReader) isCatalog(name string) bool {
	if _, asked := r.catalogs[name]; !asked && name == manifest.LeadingName(name) {
		r.catalogs[name] = false
		for folder := range manifest.FoldersAbove(r.source.Path) {
			if _, err := r.source.Read(path.Join(folder, "gradle", name+".versions.toml")); err == nil {
				r.catalogs[name] = true
				break
			}
		}
	}
	return r.catalogs[name]
}

// kotlinModule reads kotlin("stdlib"), which has the version of Kotlin's plugin unless it gives one.
func (r *scriptReader) kotlinModule(arguments []script.Code) request {
	arguments = append(arguments, nil, nil)
	module, version := r.variables.evaluate(arguments[0]), r.variables.evaluate(arguments[1])
	at := dep.Coordinates{Group: "org.jetbrains.kotlin", Artifact: "kotlin-" + module.Text, Version: cmp.Or(version.Text, r.variables[kotlinVersion])}
	return request{Coordinates: at, name: tree.Token{Line: module.Line}, version: version}
}

// versionAfter reads { version { strictly "1.2" } } or .version("1.2") after a declaration.
func (r *scriptReader) versionAfter(after script.Code) tree.Token {
	if after.StartsWith(".", "version", "(") {
		return r.variables.evaluate(untilEnd(after.From(3)))
	}
	if !after.At(0).Is("{") {
		return tree.Token{}
	}
	inside, _ := after.Inside()
	return chosenVersion(func(name string) tree.Token {
		at := slices.IndexFunc(inside, func(l script.Lexeme) bool { return l.Is(name) })
		if at < 0 {
			return tree.Token{}
		}
		value := inside.From(at + 1)
		if value.At(0).Is("(", "=") {
			value = value.From(1)
		}
		return r.variables.evaluate(untilEnd(value))
	})
}
