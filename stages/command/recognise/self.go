package recognise

import (
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// blastradius holds what only the user may decide.
func (c call) blastradius() shell.Status {
	o := c.options("--cwd --session --approve --format --output -f -o")
	harm := ""
	switch verb := o.Operand(0); {
	case verb == "preview" && (o.Has("--approve") || !world.Known(c.Args[:len(c.Args)-1]...)):
		harm = "approves a held command in the user's name"
	case verb == "preview" && o.Has("--status"):
		harm = "runs the project's code, which only the user may ask for"
	case verb == "uninstall" && !o.Has("-h --help"):
		harm = "turns the guard off"
	default:
		return c.Unfollowed()
	}
	c.Warn(world.Hazard{Rule: report.RuleGuardBypass, Harm: harm, Safer: "run `blastradius preview` with no such option, and leave the choice to the user"})
	return c.Unsure()
}
