package recognise

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
)

func (c call) terraform() shell.Status {
	var words []string
	flags := map[string]string{}
	for _, arg := range c.Args {
		if name, value, _ := strings.Cut(strings.TrimLeft(arg, "-"), "="); strings.HasPrefix(arg, "-") {
			flags[name] = cmp.Or(value, "true")
		} else if !shell.OneOf(arg, "run-all run") {
			words = append(words, arg)
		}
	}
	words = append(words, "", "")
	c = c.in(flags["chdir"])
	workspace, _ := c.Read(c.Path(".terraform/environment"))
	workspace = cmp.Or(c.Getenv("TF_WORKSPACE"), strings.Trim(workspace, unknown+"\n"), "default")
	where := " in " + shown(filepath.Base(c.Dir)) + labelled("workspace", workspace)
	switch verb := words[0]; {
	case verb == "destroy" || verb == "apply" && flags["destroy"] != "":
		return c.reaches("destroys "+shown(cmp.Or(flags["target"], "every resource"))+where, "`"+c.Name+" plan -destroy` lists them")
	case verb == "apply":
		return c.reaches("applies a plan that may destroy resources"+where, "`"+c.Name+" plan` shows it")
	case verb == "state" && shell.OneOf(words[1], "rm push"), verb == "workspace" && words[1] == "delete":
		return c.reaches("discards state"+where, "`"+c.Name+" state pull > backup.tfstate` first")
	}
	return c.Unsure()
}
