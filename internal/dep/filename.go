package dep

import (
	"path"
	"slices"
	"strings"
)

// IsYAML goes by the ending.
func IsYAML(file string) bool {
	return strings.HasSuffix(file, ".yaml") || strings.HasSuffix(file, ".yml")
}

// IsTerraform takes OpenTofu's files too, in either syntax.
func IsTerraform(file string) bool {
	file = strings.TrimSuffix(file, ".json")
	return strings.HasSuffix(file, ".tf") || strings.HasSuffix(file, ".tofu")
}

// IsDockerfile leaves out the documents and programs that are about one.
func IsDockerfile(file string) bool {
	base := path.Base(file)
	if !strings.Contains(base, "erfile") && !strings.Contains(base, "erFile") && !strings.Contains(base, "ERFILE") {
		return false
	}
	name := strings.ToLower(base)
	switch extension := path.Ext(name); extension {
	case ".dockerignore", ".md", ".mdx", ".rst", ".txt", ".html", ".json", ".yaml", ".yml", ".toml", ".xml", ".lock",
		".pyc", ".tf", ".hcl", ".rego", ".snap", ".svg", ".png", ".bak", ".orig":
		return false
	default:
		if IsProgram(name) {
			return base == "Dockerfile"+extension
		}
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	return slices.Contains(words, "dockerfile") || slices.Contains(words, "containerfile")
}

// IsProgram knows the endings of source code. Dockerfile.go may be a program, or the image for one.
func IsProgram(file string) bool {
	switch path.Ext(file) {
	case ".go", ".py", ".js", ".mjs", ".ts", ".tsx", ".rb", ".rs", ".java", ".kt", ".cs", ".php", ".c", ".h", ".cpp",
		".sh", ".ps1", ".bats", ".lua", ".vim", ".nix":
		return true
	default:
		return false
	}
}
