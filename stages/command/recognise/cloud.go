package recognise

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
)

// cloudVerbs lists the patterns of the words with which a provider's tool deletes; empty for any other program.
func cloudVerbs(name string) string {
	switch name {
	case "aws":
		return "delete-* terminate-* purge-* batch-delete-* deregister-* schedule-key-deletion rm rb"
	case "gcloud", "az", "gsutil", "bq", "doctl", "eksctl", "s3cmd", "oci", "hcloud", "linode-cli", "scw", "azd":
		return "delete delete-batch purge rm rb del down"
	case "pulumi":
		return "destroy down up rm"
	case "cdk", "cdktf", "sam", "serverless", "sls", "sst", "vagrant", "helmfile":
		return "destroy delete remove"
	case "heroku":
		return "destroy *:destroy pg:reset"
	case "fly", "flyctl", "vercel", "netlify", "wrangler", "firebase", "turso", "pscale", "neonctl":
		return "destroy delete remove rm *:delete"
	case "supabase":
		return "reset push delete"
	case "rclone":
		return "sync purge delete"
	case "kind", "minikube", "k3d", "argocd", "flux", "velero":
		return "delete uninstall"
	case "gh", "glab":
		return "delete DELETE -XDELETE --method=DELETE"
	}
	return ""
}

func (c call) cloud() shell.Status {
	const choosing = "--profile --region --project --subscription --resource-group -g --stack --app -a --context --repo -R"
	o := c.options(choosing + map[string]string{"aws": " --output --endpoint-url", "gh": " -t -b -m", "glab": " -t -m"}[c.Name] +
		" --title --body --message --query --search --name")
	if i := slices.Index(c.Args, "run"); c.Name == "heroku" && i >= 0 {
		c.Elsewhere("on Heroku").Script(strings.Join(shell.Leading(c.Args[i+1:], "-a -r --app --remote").Operands, " "))
	}
	verbs := o.Operands[:min(len(o.Operands), cmp.Or(map[string]int{"aws": 2, "gh": 2, "glab": 2, "pulumi": 2}[c.Name], 5))]
	if o.Operand(0) == "api" {
		verbs = c.Args
	}
	deletes := slices.ContainsFunc(strings.Fields(cloudVerbs(c.Name)), func(pattern string) bool {
		return slices.ContainsFunc(verbs, func(word string) bool { ok, _ := path.Match(pattern, word); return ok })
	})
	mirrors := hasAny(verbs, "sync rsync") && o.Has("--delete -d --delete-unmatched-destination-objects --delete-removed")
	harmless := shell.OneOf(c.Name, "gh glab") && shell.OneOf(o.Operand(0), "cache alias config extension") ||
		shell.OneOf(c.Name, "gsutil rclone") && o.Has("-n") || hasAny(verbs, "config wait")
	if !deletes && !mirrors || harmless {
		return c.executable()
	}
	context := labelled("profile", c.Getenv("AWS_PROFILE"))
	if c.Name != "aws" || o.Has("--profile") {
		context = ""
	}
	for name, value := range o.Each {
		if shell.OneOf(name, choosing) {
			context += labelled(strings.TrimLeft(name, "-"), value)
		}
	}
	return c.reaches("deletes through "+c.Name+": "+shown(strings.Join(slices.Concat(o.Operands, o.Values("--name")), " "))+context,
		"list or describe the target first, and check the account")
}
