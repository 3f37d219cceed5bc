package gradle

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
	"github.com/blastradius/blastradius/stages/deps/formats/script"
)

// scriptReader finds the declarations in the dependencies blocks of one script.
type scriptReader struct {
	source    dep.Source
	facts     *dep.Facts
	variables variables
	// computed are the lines of the declarations that could not be read.
	computed []int
	catalogs map[string]bool
}

// block is an open pair of braces.
type block struct {
	// declares says that its statements are declarations, and ignored that nothing in it is one.
	declares, ignored bool
	// The rest say that it is inside the block of some tests, of resolutionStrategy, or of versionCatalogs.
	forTests, resolves, catalogs bool
}

func parseScript(source dep.Source, facts *dep.Facts) error {
	code := lex(source.Text)
	if strings.HasPrefix(path.Base(source.Path), "settings.gradle") {
		facts.Project = &dep.Project{Members: []string{"**"}}
	}
	isDeclaring := func(l script.Lexeme) bool { return l.Is("dependencies", "force", "library") }
	if slices.ContainsFunc(code, isDeclaring) {
		r := scriptReader{source: source, facts: facts, variables: variablesOf(source, code), catalogs: map[string]bool{}}
		r.walk(code)
		r.reportComputed()
		r.reportCatalogUse()
	}
	if namesPlugin(code) {
		manifest.ReportBuildPlugins(facts)
	}
	return code.CheckBrackets()
}

// namesPlugin reports whether a plugins block fetches one. Those that come with Gradle have no version.
func namesPlugin(code script.Code) bool {
	for i := range code {
		if !code.From(i).StartsWith("plugins", "{") {
			continue
		}
		inside, _ := code.From(i + 1).Inside()
		if slices.ContainsFunc(inside, func(l script.Lexeme) bool { return l.Is("version", "alias") }) {
			return true
		}
	}
	return false
}

func (r *scriptReader) walk(code script.Code) {
	open := []block{{}}
	// opener is the statement that the next brace belongs to.
	var opener script.Code
	for i := 0; i < len(code); i++ {
		lexeme, current := code[i], open[len(open)-1]
		switch {
		case lexeme.Is("{"):
			open = append(open, current.inner(opener))
		case lexeme.Is("}"):
			open = open[:max(len(open)-1, 1)]
		case lexeme.Is("\n", ";"):
		case i == 0 || code[i-1].Is("\n", ";", "{", "}"):
			opener = untilEnd(code.From(i))
			if current.declares {
				r.statement(opener, code.From(i+len(opener)), current)
				i += max(len(opener)-1, 0)
			} else {
				r.looseStatement(opener, current)
			}
		}
	}
}

// looseStatement reads what names a package outside a dependencies block: an added or forced one, or a library of a catalog.
func (r *scriptReader) looseStatement(code script.Code, within block) {
	for i, lexeme := range code {
		switch {
		case isDependencies(lexeme) && code.From(i+1).StartsWith(".", "add"):
			r.statement(code.From(i+2), nil, within)
		case lexeme.Is("force") && (i == 0 && within.resolves || code.At(i-2).Is("resolutionStrategy")):
			r.statement(code.From(i), nil, within)
		case i == 0 && within.catalogs && code.StartsWith("library", "("):
			inside, _ := code.From(1).Inside()
			if arguments := inside.Arguments(); len(arguments) > 1 {
				r.addAll(r.requests(arguments[1:]), lexeme.Line, code.From(len(inside)+3), dep.Reference{Catalog: true})
			}
		}
	}
}

func isDependencies(lexeme script.Lexeme) bool { return lexeme.Is("dependencies") }

// inner is the block that a statement opens.
func (b block) inner(statement script.Code) block {
	isForTests := func(l script.Lexeme) bool {
		return l.Text == "test" || l.Text == "testing" || strings.HasSuffix(l.Text, "Test")
	}
	b.forTests = b.forTests || !b.declares && !isControl(statement) && slices.ContainsFunc(statement, isForTests)
	b.resolves = b.resolves || statement.At(len(statement)-1).Is("resolutionStrategy")
	b.catalogs = b.catalogs || statement.At(0).Is("versionCatalogs")
	switch {
	case b.ignored:
	case statement.At(0).Is("constraints", "dependencyManagement", "shadowJar", "components", "modules", "attributesSchema", "pom"):
		b.ignored, b.declares = true, false
	case isDependencies(statement.At(len(statement) - 1)):
		b.declares = true
	case b.declares && !isControl(statement):
		b.ignored, b.declares = true, false // What configures one dependency.
	}
	return b
}

// isControl knows a statement whose block holds more declarations.
func isControl(statement script.Code) bool {
	return statement.At(0).Is("if", "else", "for", "when", "switch", "try", "catch", "while", "with") ||
		statement.At(len(statement)-1).Is("each", "forEach", "let", "with", "apply", "run", "also", ">")
}

// statement reads `configuration ARGUMENTS`. After is the code that follows it.
func (r *scriptReader) statement(code, after script.Code, within block) {
	code = withoutCondition(code)
	configuration, rest := code.At(0), code.From(1)
	isCall := rest.At(0).Is("(", "[") || rest.At(0).Kind != script.Mark && rest.At(0).Kind != script.End
	if configuration.Kind == script.Mark || !isCall || isOtherStatement(configuration) || isControl(code) {
		return
	}
	if rest.At(0).Is("(") {
		rest, _ = rest.Inside()
	}
	arguments := rest.Arguments()
	if configuration.Is("add") && len(arguments) > 1 {
		configuration, arguments = arguments[0].At(0), arguments[1:]
	}
	scope := scopeOf(configuration.Text)
	if within.forTests {
		scope = dep.Development
	}
	if len(arguments) == 0 {
		r.computed = append(r.computed, configuration.Line) // A function of the build's own may add any dependency.
	}
	r.addAll(r.requests(arguments), configuration.Line, after, dep.Reference{Scope: scope})
}

// addAll records the requests of the declaration on a line. The code after it may give their version.
func (r *scriptReader) addAll(requests []request, line int, after script.Code, ref dep.Reference) {
	for _, found := range requests {
		if !found.HasName() {
			r.computed = append(r.computed, line)
			continue
		}
		if version := r.versionAfter(after); version.Text != "" {
			found.Version, found.version = version.Text, version
		}
		found.add(r.facts, ref)
	}
}

// withoutCondition drops the `if (…)`, `else` or `case ->` before a declaration on the same line.
func withoutCondition(code script.Code) script.Code {
	for i := 0; i < len(code) && !code[i].Is("{"); i++ {
		if code.From(i).StartsWith("-", ">") {
			return code.From(i + 2)
		}
	}
	if code.At(0).Is("else") {
		code = code.From(1)
	}
	if code.StartsWith("if", "(") {
		condition, _ := code.From(1).Inside()
		return code.From(len(condition) + 3)
	}
	return code
}

func isOtherStatement(first script.Lexeme) bool {
	return first.Is("def", "val", "var", "String", "final", "case", "return", "throw", "assert",
		"println", "dependsOn", "exclude", "include", "registerTransform", "components", "modules", "constraints")
}

func (r *scriptReader) reportComputed() {
	if len(r.computed) == 0 {
		return
	}
	subject := report.Count(len(r.computed), "dependency is", "dependencies are")
	r.facts.UnreadableUnlessLocked(r.computed[0], subject+" named only when Gradle runs: lock the dependencies, and run `gradle dependencies --write-locks`")
}

// reportCatalogUse keeps a project that has no references of its own from passing for locked.
func (r *scriptReader) reportCatalogUse() {
	if slices.Contains(slices.Collect(maps.Values(r.catalogs)), true) {
		r.facts.Gaps = append(r.facts.Gaps, dep.Gap{Kind: report.GapUnlocked, Reason: "no lockfile covers it", UnlessLocked: true})
	}
}
