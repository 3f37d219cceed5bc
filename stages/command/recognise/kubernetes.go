package recognise

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
)

// cluster names the namespace and the context that a command acts on.
func (c call) cluster(o shell.Options) string {
	context := o.Value("--context --kube-context")
	if context == "" {
		file, _, _ := strings.Cut(cmp.Or(o.Value("--kubeconfig"), c.Getenv("KUBECONFIG"), filepath.Join(c.Home, ".kube/config")), ":")
		settings, _ := c.Read(c.Path(file))
		_, rest, _ := strings.Cut("\n"+settings, "\ncurrent-context:")
		context, _, _ = strings.Cut(rest, "\n")
	}
	return labelled("namespace", o.Value("-n --namespace")) + labelled("context", cmp.Or(strings.Trim(context, "\"' \r"), "unknown"))
}

func (c call) kubectl() shell.Status {
	o := c.options("-n -f -k -l -c -o -s --namespace --context --kubeconfig --cluster --filename --selector --container --server")
	target := shown(strings.Join(slices.Concat(o.From(1), o.Values("-f -k -l --filename --selector")), " "))
	switch verb := o.Operand(0); {
	case verb == "delete", verb == "replace" && o.Has("--force"), verb == "apply" && o.Has("--prune"):
		return c.reaches("deletes "+target+c.cluster(o), "add `--dry-run=server` to see what goes")
	case verb == "drain":
		return c.reaches("evicts every pod of "+target+c.cluster(o), "add `--dry-run=server` to see what goes")
	case verb == "exec" && o.Dashes >= 0:
		c.Elsewhere("in the pod " + shown(o.Operand(1)) + c.cluster(o)).Run(o.From(o.Dashes)...)
	case verb == "completion":
		return c.executable()
	}
	return c.Unsure()
}

func (c call) helm() shell.Status {
	o := c.options("-n --namespace --kube-context --kubeconfig")
	if shell.OneOf(o.Operand(0), "uninstall delete del un") {
		return c.reaches("deletes the release "+shown(strings.Join(o.From(1), ", "))+c.cluster(o), "add `--dry-run` to see what goes")
	}
	return c.Unfollowed()
}
