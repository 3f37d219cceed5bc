package hooks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/npmspec"
	"github.com/blastradius/blastradius/internal/shell"
)

// install is a package manager's command. With no packages, it installs what the folder's manifests name.
type install struct {
	kind     dep.Type
	dir      string
	packages []dep.Reference
	// transient says that the package is fetched and run, and joins no manifest.
	transient bool
}

func (i install) key() string { return fmt.Sprint(i) }

// manager is a program that installs packages.
type manager struct {
	kind dep.Type
	// installs and runs are the words that follow the program in its commands; "" for none.
	installs, runs []string
	// valued are the options whose value is the next word.
	valued string
}

func managerNamed(program string) (manager, bool) {
	const npmValued = "-w --workspace --registry --tag --omit --include --cache --userconfig --loglevel --filter -F --prefix -C --dir --cwd -c --call"
	const pythonValued = "-r --requirement -c --constraint -e --editable -i --index-url --extra-index-url --index -f --find-links " +
		"-t --target --prefix --root -p --python --python-version --platform --group -G --extra -E --extras --optional --source --package --only-binary --no-binary"
	switch strings.TrimRight(program, "0123456789.") {
	case "npm":
		return manager{dep.NPMPackage, []string{"install", "i", "add", "ci"}, []string{"exec"}, npmValued}, true
	case "pnpm", "bun":
		return manager{dep.NPMPackage, []string{"install", "i", "add", "update", "up"}, []string{"dlx", "x"}, npmValued}, true
	case "yarn":
		return manager{dep.NPMPackage, []string{"install", "add", "global add", "up", "upgrade"}, []string{"dlx"}, npmValued}, true
	case "npx", "bunx":
		return manager{dep.NPMPackage, nil, []string{""}, npmValued}, true
	case "pip", "pipx":
		return manager{dep.PythonPackage, []string{"install"}, []string{"run"}, pythonValued}, true
	case "uv", "poetry", "pdm":
		return manager{dep.PythonPackage, []string{"add", "install", "sync", "pip install", "tool install"}, []string{"tool run"}, pythonValued}, true
	case "uvx":
		return manager{dep.PythonPackage, nil, []string{""}, pythonValued}, true
	case "go":
		return manager{dep.GoModule, []string{"get"}, nil, "-C"}, true
	case "cargo":
		return manager{dep.CargoCrate, []string{"add", "install"}, nil, "-F --features -p --package --rename --path --git --branch --tag --rev --version --registry --target"}, true
	default:
		return manager{}, false
	}
}

func installsOf(call shell.Call) []install {
	args := call.Args
	if len(args) > 2 && strings.HasPrefix(args[0], "python") && args[1] == "-m" {
		args = args[2:]
	}
	if len(args) == 0 {
		return nil
	}
	m, ok := managerNamed(args[0])
	if !ok {
		return nil
	}
	words := m.operands(args[1:])
	found := install{kind: m.kind, dir: call.Dir}
	names, ok := afterAny(words, m.installs)
	if !ok {
		// What follows the package is its own arguments.
		names, found.transient = afterAny(words, m.runs)
		names = names[:min(len(names), 1)]
	}
	for _, name := range names {
		if ref, ok := requested(m.kind, name); ok {
			found.packages = append(found.packages, ref)
		}
	}
	if len(found.packages) == 0 && (!ok || len(names) > 0) {
		return nil
	}
	return []install{found}
}

func (m manager) operands(args []string) []string {
	var words []string
	for i := 0; i < len(args); i++ {
		if slices.Contains(strings.Fields(m.valued), args[i]) {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			words = append(words, args[i])
		}
	}
	return words
}

// afterAny cuts the first of the commands that the words start with.
func afterAny(words, commands []string) (rest []string, ok bool) {
	for _, command := range commands {
		if start := strings.Fields(command); slices.Equal(words[:min(len(start), len(words))], start) {
			return words[len(start):], true
		}
	}
	return nil, false
}

// requested reads a package as a command line names it. It is not ok for a folder, an archive or an address.
func requested(kind dep.Type, word string) (dep.Reference, bool) {
	name, spec := npmspec.Split(word)
	ref := dep.Reference{Artifact: dep.Artifact{Type: kind, Name: name}, Spec: spec}
	switch kind {
	case dep.NPMPackage:
		parsed := npmspec.Parse(name, spec)
		ref.Name, ref.Spec, ref.Origin = parsed.Name, parsed.Range, parsed.Origin
		if parsed.Local || strings.Contains(name, "/") && name[0] != '@' {
			return ref, false
		}
	case dep.PythonPackage:
		if end := strings.IndexAny(word, "[=<>!~; "); end >= 0 && spec == "" {
			constraint, _, _ := strings.Cut(word[max(end, strings.IndexByte(word, ']')+1):], ";")
			ref.Name, ref.Spec = word[:end], strings.TrimSpace(constraint)
		}
		ref.Artifact = ref.Canonical()
	}
	isPath := strings.HasPrefix(word, ".") || strings.Contains(name, ":") || strings.HasSuffix(name, ".tgz") || strings.HasSuffix(name, ".whl") ||
		kind != dep.GoModule && kind != dep.NPMPackage && strings.Contains(word, "/")
	return ref, ref.Name != "" && !isPath
}
