package formats

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/tomldoc"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// runtimeOfFile is the runtime of a file that holds only versions; empty for any other.
func runtimeOfFile(file string) string {
	switch name := path.Base(file); name {
	case ".nvmrc":
		return "node"
	case ".node-version", ".python-version", ".ruby-version", ".go-version", ".php-version", ".terraform-version":
		return strings.TrimSuffix(name[1:], "-version")
	default:
		return ""
	}
}

func isMiseFile(file string) bool {
	folder, name := path.Split(file)
	if name == "config.toml" {
		return strings.TrimPrefix(path.Base(folder), ".") == "mise"
	}
	return strings.TrimPrefix(name, ".") == "mise.toml"
}

// versionFileFormat reads the files of nvm, pyenv, asdf, mise and their kin.
func versionFileFormat() dep.Format {
	match := func(file string) bool {
		return runtimeOfFile(file) != "" || path.Base(file) == ".tool-versions" || isMiseFile(file)
	}
	return dep.Format{Name: "versions", Version: 2, Types: report.NoType, Match: match, Parse: parseVersionFile}
}

func parseVersionFile(source dep.Source, facts *dep.Facts) error {
	if isMiseFile(source.Path) {
		return parseMise(source, facts)
	}
	for line := range tree.Whole(source.Text).Split("\n") {
		line, _, _ = line.Cut("#")
		words, name := strings.Fields(line.Text), runtimeOfFile(source.Path)
		if name == "" && len(words) > 0 {
			name, words = words[0], words[1:]
		}
		for _, version := range words {
			addRuntime(facts, line.TrimSpace(), name, version)
		}
	}
	return tree.Conflict(source.Text)
}

func parseMise(source dep.Source, facts *dep.Facts) error {
	root, err := tomldoc.Parse(source.Text)
	for _, tool := range root.Get("tools").Entries() {
		for _, entry := range tool.Value.OneOrMany() {
			version := manifest.ScalarOrField(entry, "version")
			addRuntime(facts, version.Token(), strings.TrimPrefix(tool.Key, "core:"), version.Text())
		}
	}
	return err
}

// addRuntime keeps only what looks like a version, since these files may also name folders.
func addRuntime(facts *dep.Facts, at tree.Token, name, version string) {
	version = strings.TrimPrefix(strings.TrimPrefix(version, name+"-"), "lts/")
	switch name {
	case "java":
		name, version, _ = strings.Cut(version, "-")
	case "python":
		version = pythonVersion(version)
	}
	if manifest.IsVersionWord(version) {
		facts.AddRuntime(at, dep.Runtime{Name: name, Version: version})
	}
}

// pythonVersion also reads uv's cpython@3.8 and cpython-3.8.10-linux-x86_64-gnu, and pyenv's 3.8.10/envs/NAME.
func pythonVersion(request string) string {
	if rest, isNamed := strings.CutPrefix(request, "cpython"); isNamed {
		request, _, _ = strings.Cut(strings.TrimLeft(rest, "-@"), "-")
	}
	version, _, _ := strings.Cut(request, "/envs/")
	return version
}
