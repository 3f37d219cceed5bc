package recognise

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
)

func (c call) docker() shell.Status {
	const global = "-f -p -H -c --file --project-name --project-directory --env-file --profile --host --context"
	lead := shell.Leading(c.Args, global)
	context := labelled("context", cmp.Or(lead.Value("-H --host -c --context"), c.Getenv("DOCKER_HOST"), c.Getenv("DOCKER_CONTEXT")))
	composes := strings.HasSuffix(c.Name, "compose") || lead.Operand(0) == "compose"
	if shell.OneOf(lead.Operand(0), "compose container") {
		lead = shell.Leading(lead.From(1), global)
	}
	verb, o := lead.Operand(0), shell.Parse(lead.From(1), "--filter")
	const safer = "`docker volume ls` shows them; without the volume option they stay"
	switch {
	case verb == "exec" || verb == "run":
		return c.inContainer(lead.From(1), verb == "run" && !composes)
	case verb == "volume" && shell.OneOf(o.Operand(0), "rm remove"):
		return c.reaches("deletes the volumes "+shown(strings.Join(o.From(1), ", "))+context, "`docker volume inspect` them, and copy their data out first")
	case verb == "volume" && o.Operand(0) == "prune", verb == "system" && (o.Operand(0) == "reset" || o.Operand(0) == "prune" && o.Has("--volumes")):
		return c.reaches("deletes every unused volume"+context, safer)
	case composes && ((verb == "down" || verb == "rm") && o.Has("-v --volumes") || verb == "up" && o.Has("-V --renew-anon-volumes")):
		return c.reaches("deletes the volumes of the project "+shown(cmp.Or(lead.Value("-p --project-name"), filepath.Base(c.Dir)))+context, safer)
	case verb == "rm" && o.Has("-v --volumes"):
		return c.reaches("deletes the volumes of "+shown(strings.Join(o.Operands, ", "))+context, safer)
	}
	return c.Unfollowed()
}

// inContainer follows the inner command. The files of a new container matter only if it has mounts.
func (c call) inContainer(args []string, isNew bool) shell.Status {
	o := shell.Leading(args, "-e -u -w -v -p -h -l -m --env --env-file --user --workdir --volume --mount --publish --name --network --net "+
		"--entrypoint --platform --label --index --add-host --cap-add --memory --cpus --restart --volumes-from --gpus --pull")
	words := append(o.Values("--entrypoint"), o.From(1)...)
	if len(words) > 0 && (!isNew || o.Has("-v --volume --mount --volumes-from") || serviceTool(words[0]) != nil) {
		c.Elsewhere("in the container " + shown(o.Operand(0))).Run(words...)
	}
	return c.Unfollowed()
}
