package extract

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

func isDockerfile(file string) bool {
	base := path.Base(file)
	if !mentions(base, "erfile", "erFile", "ERFILE") {
		return false
	}
	name := strings.ToLower(base)
	switch extension := path.Ext(name); extension {
	case ".dockerignore", ".md", ".mdx", ".rst", ".txt", ".html", ".json", ".yaml", ".yml", ".toml", ".xml", ".lock",
		".pyc", ".tf", ".hcl", ".rego", ".snap", ".svg", ".png", ".bak", ".orig":
		return false
	default:
		if isProgram(name) {
			return base == "Dockerfile"+extension
		}
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	return slices.Contains(words, "dockerfile") || slices.Contains(words, "containerfile")
}

// isProgram knows the endings of source code. Dockerfile.go may be a program, or the image for one.
func isProgram(file string) bool {
	switch path.Ext(file) {
	case ".go", ".py", ".js", ".mjs", ".ts", ".tsx", ".rb", ".rs", ".java", ".kt", ".cs", ".php", ".c", ".h", ".cpp",
		".sh", ".ps1", ".bats", ".lua", ".vim", ".nix":
		return true
	default:
		return false
	}
}

func mayNameBase(source dep.Source) bool {
	if _, first := firstContent(source.Text); isProgram(source.Path) {
		return strings.HasPrefix(first, "FROM ") || strings.HasPrefix(first, "ARG ")
	}
	return strings.Contains(strings.ToLower(source.Text), "from")
}
