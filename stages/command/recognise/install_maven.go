package recognise

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/shell"
)

// maven fetches a project's dependencies for nearly every goal.
func (i installer) maven() {
	const valued = "-f --file -s --settings -gs --global-settings -P --activate-profiles -pl --projects -rf --resume-from " +
		"-T --threads -l --log-file -t --toolchains -b --builder -D --define"
	var goals, artifacts []string
	defined := map[string]string{}
	for at := 0; at < len(i.Args); at++ {
		arg := i.Args[at]
		if shell.OneOf(arg, valued) && at+1 < len(i.Args) {
			at++
			arg = strings.Replace(arg+"="+i.Args[at], "--define=", "-D", 1)
			arg = strings.Replace(arg, "-D=", "-D", 1)
		}
		switch name, value, _ := strings.Cut(arg, "="); {
		case shell.OneOf(name, "-f --file") && strings.HasSuffix(value, ".xml"):
			i = i.from(filepath.Dir(value))
		case shell.OneOf(name, "-f --file"):
			i = i.from(value)
		case strings.HasPrefix(name, "-D"):
			defined[name[len("-D"):]] = value
		case !strings.HasPrefix(arg, "-") && arg != "clean" && !strings.HasPrefix(arg, "help:"):
			goals = append(goals, arg)
		}
	}
	if defined["artifact"] != "" {
		artifacts = []string{defined["artifact"]}
	} else if defined["artifactId"] != "" {
		artifacts = []string{defined["groupId"] + ":" + defined["artifactId"] + ":" + defined["version"]}
	}
	fetchesOne := func(goal string) bool {
		return strings.Contains(goal, "dependency") && (strings.HasSuffix(goal, ":get") || strings.HasSuffix(goal, ":copy"))
	}
	if len(artifacts) > 0 && slices.ContainsFunc(goals, fetchesOne) {
		i.borrows(ecosystem.MavenPackage, packagesIn(artifacts, mavenPackage))
	} else if len(goals) > 0 {
		i.syncs(ecosystem.MavenPackage)
	}
}

// mavenPackage reads GROUP:ARTIFACT:VERSION, which a type and a classifier may follow.
func mavenPackage(word string) (dep.Reference, bool) {
	parts := append(strings.Split(word, ":"), "", "")
	at := dep.Coordinates{Group: parts[0], Artifact: parts[1], Version: parts[2]}
	return dep.Reference{Artifact: at.Package(), Spec: at.Version}, at.HasName()
}

func (i installer) gradle() {
	const valued = "-p --project-dir -x --exclude-task -g --gradle-user-home -I --init-script -P -D --console --warning-mode --tests --configuration"
	o := shell.Parse(i.Args, valued)
	needsDependencies := func(task string) bool { return !shell.OneOf(task, "clean help tasks projects properties wrapper init") }
	if slices.ContainsFunc(o.Operands, needsDependencies) {
		i.from(o.Value("-p --project-dir")).syncs(ecosystem.MavenPackage)
	}
}
