package recognise

import (
	"path/filepath"
	"strings"
	"unicode"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/shell"
)

// pipValued are the options of pip and pipx that take a value. uv has most of them too.
const pipValued = "-r --requirement --requirements -c --constraint --constraints -e --editable -i --index-url --extra-index-url " +
	"-f --find-links -t --target -d --dest -w --wheel-dir --prefix --root --src --python --python-version --platform --implementation --abi " +
	"--group --only-binary --no-binary --upgrade-strategy -C --config-settings --report --progress-bar --root-user-action --log --proxy " +
	"--retries --timeout --exists-action --trusted-host --cert --client-cert --cache-dir --keyring-provider --use-feature --use-deprecated " +
	"--spec --pip-args --suffix --preinstall"

// uvValued are the options of uv and uvx that take a value.
const uvValued = "-r --requirement --requirements -c --constraint --constraints -e --editable -i --index-url --extra-index-url " +
	"-f --find-links -t --target --prefix -p --python --python-version --python-platform --python-preference --only-binary --no-binary " +
	"--project --directory --package --config-file --cache-dir --color --index --default-index --index-strategy --keyring-provider " +
	"--allow-insecure-host --extra --no-extra --group --no-group --only-group --optional -P --upgrade-package --reinstall-package " +
	"--refresh-package --resolution --prerelease --exclude-newer --link-mode -C --config-setting --override --overrides --bounds " +
	"--rev --tag --branch --marker --from -w --with --with-editable --with-requirements --env-file --torch-backend"

func (i installer) pip() {
	if o := i.options(pipValued); shell.OneOf(o.Operand(0), "install download wheel") {
		i.pythonInstall(o, o.From(1))
	}
}

// pythonInstall notes the packages and folders that the words name, and those behind -r and -e.
func (i installer) pythonInstall(o shell.Options, words []string) {
	i.adds(ecosystem.PythonPackage, packagesIn(words, pythonPackage))
	i.requirementFiles(o.Values("-r --requirement --requirements"))
	for _, word := range append(o.Values("-e --editable"), words...) {
		folder, _, _ := strings.Cut(word, "[") // Extras follow a folder as they do a name.
		i.syncFolders(ecosystem.PythonPackage, []string{folder})
	}
}

func (i installer) requirementFiles(files []string) {
	for _, file := range files {
		i.from(filepath.Dir(file)).note(Install{Type: ecosystem.PythonPackage, Requirements: filepath.Base(file)})
	}
}

func (i installer) pipx() {
	lead := shell.Leading(i.Args, pipValued)
	o := i.options(pipValued)
	switch lead.Operand(0) {
	case "install":
		i.pythonInstall(o, append(o.Values("--preinstall"), o.From(1)...))
	case "inject":
		i.pythonInstall(o, o.From(2))
	case "run":
		i.pythonTool(shell.Leading(lead.From(1), pipValued), "--spec")
	case "runpip":
		i.over(lead.From(2)).pip()
	}
}

func (i installer) uvx() { i.pythonTool(shell.Leading(i.Args, uvValued), "--from") }

// pythonTool runs its first operand, which is also the package unless an option names another.
func (i installer) pythonTool(o shell.Options, packageOption string) {
	words := o.Values(packageOption)
	if len(words) == 0 {
		words = firstOperand(o)
	}
	i.borrows(ecosystem.PythonPackage, packagesIn(words, pythonPackage))
	i.uvExtras(o)
}

// uvExtras notes what --with brings. A comma there separates packages, unless it continues a range or a list of extras.
func (i installer) uvExtras(o shell.Options) {
	var words []string
	for _, value := range o.Values("-w --with") {
		for part := range strings.SplitSeq(value, ",") {
			last := len(words) - 1
			inExtras := last >= 0 && strings.Count(words[last], "[") > strings.Count(words[last], "]")
			if inExtras || last >= 0 && strings.IndexAny(part, "<>=!~") == 0 {
				words[last] += "," + part
			} else {
				words = append(words, part)
			}
		}
	}
	i.borrows(ecosystem.PythonPackage, packagesIn(words, pythonPackage))
	i.requirementFiles(o.Values("--with-requirements"))
}

func (i installer) uv() {
	lead, o := shell.Leading(i.Args, uvValued), i.options(uvValued)
	verb := o.Operand(0)
	if verb == "pip" || verb == "tool" {
		verb += " " + o.Operand(1)
	}
	if verb == "run" || verb == "tool run" {
		// What follows the program is its own arguments.
		o = shell.Leading(without(without(i.Args, lead.Operand(0)), strings.TrimPrefix(verb, lead.Operand(0)+" ")), uvValued)
	}
	i = i.from(o.Value("--directory"))
	project := i.from(o.Value("--project"))
	switch verb {
	case "add":
		project.adds(ecosystem.PythonPackage, packagesIn(o.From(1), pythonPackage))
		i.pythonInstall(o, nil)
	case "sync":
		project.syncs(ecosystem.PythonPackage)
	case "run":
		i.uvExtras(o)
		if !o.Has("--no-sync --no-project") {
			project.syncs(ecosystem.PythonPackage)
		}
	case "pip install":
		i.pythonInstall(o, o.From(2))
	case "pip sync":
		i.requirementFiles(o.From(2))
	case "tool install":
		i.pythonInstall(o, append(o.Values("--from"), o.From(2)...))
		i.uvExtras(o)
	case "tool run":
		i.pythonTool(o, "--from")
	}
}

// pythonProject is Poetry, PDM, Pipenv and Rye.
func (i installer) pythonProject() {
	valued := "-C --directory -P --project -G --group -E --extras --with --without --only --source --python --platform --markers " +
		"-L --lockfile -r --requirements -i --index --categories --pypi-mirror --features --pyproject"
	folders := "-C --directory -P --project"
	if i.Name == "pdm" {
		valued, folders = valued+" -p -c --config --venv", "-p --project"
	}
	o := i.options(valued)
	i = i.from(o.Value(folders))
	verb, words := o.Operand(0), o.From(1)
	if verb == "self" {
		verb, words = o.Operand(1), o.From(2)
	}
	switch {
	case verb == "add" || verb == "install" && (len(words) > 0 || o.Has("-r --requirements")):
		i.pythonInstall(o, words)
	case shell.OneOf(verb, "install sync") || verb == "update" && len(words) == 0:
		i.syncs(ecosystem.PythonPackage)
	}
}

// pythonPackage reads NAME[EXTRAS], and then a specifier, or @VERSION as Poetry and uvx write it.
// It is not ok for a folder, an archive or an address.
func pythonPackage(word string) (dep.Reference, bool) {
	word, _, _ = strings.Cut(strings.TrimSpace(word), ";")
	rest := strings.TrimLeftFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_.", r) })
	name := strings.TrimSuffix(word, rest)
	if _, afterExtras, ok := strings.Cut(rest, "]"); ok {
		rest = afterExtras
	}
	spec := strings.Trim(rest, " @()")
	if spec == "latest" {
		spec = ""
	}
	isFile := strings.HasPrefix(name, ".") || shell.OneOf(filepath.Ext(name), ".whl .gz .zip .py")
	ref := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.PythonPackage, Name: name}.Canonical(), Spec: spec}
	return ref, !isFile && !strings.ContainsAny(spec, "/:") && !strings.HasPrefix(rest, unknown)
}
