package imports

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/internal/text"
)

// NoteScripts says where JavaScript or Python code imports the package of each finding, or the direct dependency that brings it in.
// Finding no import proves nothing, since tools and plugins are loaded by name.
func NoteScripts(code Code, files func() []string, settings dep.Settings, findings []report.Finding) {
	places := map[dep.Artifact][]report.Location{}
	for _, finding := range findings {
		for _, name := range namesToImport(finding) {
			places[importName(ecosystem.Type(finding.Artifact().Type), name)] = nil
		}
	}
	if len(places) == 0 {
		return
	}
	for _, file := range files() {
		addImports(places, code, file)
	}
	// A pin's findings are together, and have one answer.
	var last *report.Exposure
	var best report.Import
	for i, finding := range findings {
		if exposure := finding.Vulnerability().Exposure; exposure != last {
			last, best = exposure, bestImport(finding, places, settings)
		}
		if best.At.File != "" {
			code.note(&findings[i], best)
		}
	}
}

// bestImport is the zero value where there is none.
func bestImport(finding report.Finding, places map[dep.Artifact][]report.Location, settings dep.Settings) (best report.Import) {
	for position, name := range namesToImport(finding) {
		for _, at := range places[importName(ecosystem.Type(finding.Artifact().Type), name)] {
			found := report.Import{By: report.Imported, At: at}
			if position > 0 {
				found.By, found.Through = report.ParentImported, name
			}
			if found.By <= best.By || !isWithinProject(at.File, finding) {
				continue
			}
			if settings.ScopeOfPath(at.File) != report.Production || isTestFile(at.File) {
				found.By = report.TestsImport
			}
			if found.By > best.By {
				best = found
			}
		}
	}
	return best
}

// namesToImport gives the package, and then the direct dependencies that lead to it.
func namesToImport(finding report.Finding) []string {
	flaw := finding.Vulnerability()
	if kind := ecosystem.Type(flaw.Artifact.Type); kind != ecosystem.NPMPackage && kind != ecosystem.PythonPackage {
		return nil
	}
	// An import of the name gets the direct dependency, which is another copy than one that only a lockfile has.
	names := []string{""}
	if len(finding.Reach) > 0 || flaw.Artifact.Type == string(ecosystem.PythonPackage) {
		names[0] = flaw.Artifact.Name
	}
	return append(names, flaw.Parents()...)
}

// isWithinProject reports whether a file lies beside or below a manifest that has the finding's package.
func isWithinProject(file string, finding report.Finding) bool {
	isBelow := func(manifest string) bool {
		folder := strings.TrimSuffix(path.Dir(manifest), "requirements")
		return folder == "." || strings.HasPrefix(file, strings.TrimSuffix(folder, "/")+"/") || folder == ""
	}
	return isBelow(finding.At.File) || slices.ContainsFunc(finding.Reach, func(user report.Impact) bool { return isBelow(user.At.File) })
}

func isTestFile(file string) bool {
	name := path.Base(file)
	return name == "conftest.py" || slices.ContainsFunc([]string{".spec.", ".stories.", ".config.", ".cy."}, func(mark string) bool { return strings.Contains(name, mark) })
}

// addImports notes a file's first import of each wanted package. It scans only a file that spells one of their names.
func addImports(places map[dep.Artifact][]report.Location, code Code, file string) {
	kind := source.TypeOf(file)
	content, err := text.Read(code.Files, file)
	if err != nil || !mentionsAny(content, kind, places) {
		return
	}
	found, _ := source.ImportsOf(file, content) // A file that cannot be scanned only loses its findings some rank.
	for _, imported := range found {
		key := dep.Artifact{Type: kind, Name: packageOf(kind, imported.Specifier)}
		earlier, isWanted := places[key]
		if isWanted && key.Name != "" && (len(earlier) == 0 || earlier[len(earlier)-1].File != file) {
			places[key] = append(earlier, report.Location{File: file, Line: imported.Line})
		}
	}
}

// mentionsAny looks only at the lines that can hold an import.
func mentionsAny(content string, kind ecosystem.Type, places map[dep.Artifact][]report.Location) bool {
	for line := range strings.Lines(content) {
		if !strings.Contains(line, "from") && !strings.Contains(line, "import") && !strings.Contains(line, "require") {
			continue
		}
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t\n,;()'\"`", r) }) {
			if _, isWanted := places[dep.Artifact{Type: kind, Name: packageOf(kind, word)}]; isWanted {
				return true
			}
		}
	}
	return false
}

// packageOf cuts a specifier to the name that importName gives.
func packageOf(kind ecosystem.Type, specifier string) string {
	if kind == ecosystem.PythonPackage {
		top, _, _ := strings.Cut(specifier, ".")
		return strings.ToLower(top)
	}
	first, rest, _ := strings.Cut(specifier, "/")
	if !strings.HasPrefix(first, "@") {
		return first
	}
	second, _, _ := strings.Cut(rest, "/")
	return specifier[:min(len(specifier), len(first)+1+len(second))]
}

// importName is what code calls a package. A Python distribution need not be named after its module.
func importName(kind ecosystem.Type, name string) dep.Artifact {
	if kind != ecosystem.PythonPackage {
		return dep.Artifact{Type: kind, Name: name}
	}
	name = dep.Artifact{Type: kind, Name: name}.Canonical().Name
	module, isIrregular := map[string]string{
		"pyyaml": "yaml", "pillow": "pil", "beautifulsoup4": "bs4", "scikit-learn": "sklearn", "pyjwt": "jwt", "pyopenssl": "openssl",
		"opencv-python": "cv2", "gitpython": "git", "pycryptodome": "crypto", "djangorestframework": "rest_framework", "grpcio": "grpc",
	}[name]
	if !isIrregular {
		module = strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(name, "python-"), "-binary"), "-", "_")
	}
	return dep.Artifact{Type: kind, Name: module}
}
