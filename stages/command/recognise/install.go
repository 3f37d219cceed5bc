package recognise

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// Install is a command that fetches packages. With no packages, it fetches what the folder's manifests name.
type Install struct {
	Type ecosystem.Type
	// Dir is absolute.
	Dir      string
	Packages []dep.Reference
	// Requirements is the name of the file in Dir that lists the packages; empty when the command names none.
	Requirements string
	// Incidental says that the line does not ask for the packages to join a manifest:
	// they are fetched only to be run, or a script installs them.
	Incidental bool
}

// Installs lists what a line would fetch, whichever way its conditions go. It follows launchers,
// package scripts, makefiles and shell scripts as Follow does.
func Installs(ctx context.Context, text, dir, home string) []Install {
	log := &installLog{start: dir}
	shell.Line{
		Text: text, Dir: dir, World: world.New(ctx, home, nil), Getenv: func(string) string { return "" },
		Program: func(s *shell.Shell, command shell.Command) shell.Status {
			return installer{call{Shell: s, Command: command}, log}.run()
		},
	}.Explore()
	return log.installs
}

type installLog struct {
	// start is the line's folder, which stands in for one that cannot be known.
	start    string
	installs []Install
}

// installer is a call that is looked at for what it fetches.
type installer struct {
	call
	log *installLog
}

func (i installer) run() shell.Status {
	name := strings.TrimRight(i.Name, "0123456789.")
	if read := installReader(name); read != nil {
		read(i)
	}
	switch {
	case shell.OneOf(name, "python pypy py") && slices.Contains(i.Args, "-m"):
		words := i.Args[slices.Index(i.Args, "-m")+1:]
		return i.launch(i.startOf(words), words)
	case startsCommands(name) && (name != "bun" || !i.has("-e")):
		return launcher(name)(i.call)
	case strings.Contains(i.Program, "/"):
		return i.executable()
	default:
		return i.Unfollowed()
	}
}

// startsCommands picks out the launchers that run shell commands on this machine.
func startsCommands(name string) bool {
	return launcher(name) != nil && !shell.OneOf(name, "python pypy node nodejs tsx ts-node deno ruby perl php ssh blastradius")
}

func installReader(name string) func(installer) {
	return map[string]func(installer){
		"npm": installer.node, "pnpm": installer.node, "yarn": installer.node, "bun": installer.node,
		"npx": installer.npx, "pnpx": installer.npx, "bunx": installer.npx, "deno": installer.deno,
		"pip": installer.pip, "pipx": installer.pipx, "uv": installer.uv, "uvx": installer.uvx,
		"poetry": installer.pythonProject, "pdm": installer.pythonProject, "pipenv": installer.pythonProject, "rye": installer.pythonProject,
		"mvn": installer.maven, "mvnw": installer.maven, "mvnd": installer.maven, "gradle": installer.gradle, "gradlew": installer.gradle,
		"go": installer.goTool, "cargo": installer.cargo,
		"dotnet": installer.dotnet, "nuget": installer.nuget, "gem": installer.gem, "bundle": installer.bundle, "bundler": installer.bundle,
		"composer": installer.composer, "dart": installer.pub, "flutter": installer.pub, "mix": installer.mix, "swift": installer.swift,
	}[name]
}

// from is the same command, working in another folder.
func (i installer) from(dir string) installer {
	i.call = i.in(dir)
	return i
}

// over is the same program with other arguments.
func (i installer) over(args []string) installer {
	i.call = i.with(args)
	return i
}

// adds notes packages that the command installs.
func (i installer) adds(kind ecosystem.Type, packages []dep.Reference) {
	if len(packages) > 0 {
		i.note(Install{Type: kind, Packages: packages, Incidental: i.InFile()})
	}
}

// borrows notes packages that the command fetches only to run them.
func (i installer) borrows(kind ecosystem.Type, packages []dep.Reference) {
	if len(packages) > 0 {
		i.note(Install{Type: kind, Packages: packages, Incidental: true})
	}
}

// syncs notes that the command installs what the folder's manifests name.
func (i installer) syncs(kind ecosystem.Type) { i.note(Install{Type: kind}) }

func (i installer) note(found Install) {
	found.Dir = filepath.Clean(i.Dir)
	if !world.Known(i.Dir) {
		found.Dir = i.log.start
	}
	same := func(other Install) bool {
		return other.Type == found.Type && other.Dir == found.Dir && other.Requirements == found.Requirements &&
			other.Incidental == found.Incidental && slices.Equal(other.Packages, found.Packages)
	}
	if !slices.ContainsFunc(i.log.installs, same) {
		i.log.installs = append(i.log.installs, found)
	}
}

// packagesIn reads the words that name a registry's package. A version that cannot be known is left out.
func packagesIn(words []string, read func(string) (dep.Reference, bool)) []dep.Reference {
	var packages []dep.Reference
	for _, word := range words {
		ref, ok := read(word)
		if !ok || ref.Name == "" || !world.Known(ref.Name) {
			continue
		}
		if !world.Known(ref.Spec) {
			ref.Spec = ""
		}
		packages = append(packages, ref)
	}
	return packages
}

// named reads NAME, or NAME and a version after a separator. A version that an option gives wins.
func named(kind ecosystem.Type, words []string, separators, version string) []dep.Reference {
	return packagesIn(words, func(word string) (dep.Reference, bool) {
		ref := dep.Reference{Artifact: dep.Artifact{Type: kind, Name: word}, Spec: version}
		if at := strings.IndexAny(word, separators); at > 0 {
			ref.Name, ref.Spec = word[:at], cmp.Or(version, word[at+1:])
		}
		return ref, ecosystem.Of(kind).CanName(ref.Name)
	})
}

// syncFolders notes the words that name a folder, whose own dependencies are installed with it.
func (i installer) syncFolders(kind ecosystem.Type, words []string) {
	for _, word := range words {
		isPath := strings.HasPrefix(word, ".") || strings.Contains(word, "/")
		if isPath && i.Follow(i.Path(word)).IsDir() {
			i.from(word).syncs(kind)
		}
	}
}

func firstOperand(o shell.Options) []string { return o.Operands[:min(len(o.Operands), 1)] }
