package recognise

import (
	"slices"

	"github.com/blastradius/blastradius/internal/shell"
)

// nodeValued are the options that take a value in npm, pnpm, Yarn or Bun, and mean nothing else in the others.
const nodeValued = "--prefix -C --dir --cwd --workspace --filter --filter-prod -F --loglevel --registry --tag --omit --include --only " +
	"--cache --userconfig --globalconfig --location --install-strategy --save-prefix --before --otp --scope --script-shell --node-options " +
	"--proxy --https-proxy --noproxy --cafile --cpu --os --libc --maxsockets --fetch-retries --fetch-timeout --audit-level --package " +
	"--reporter --store-dir --virtual-store-dir --modules-dir --lockfile-dir --global-dir --network-concurrency --child-concurrency " +
	"--workspace-concurrency --allow-build --cache-folder --modules-folder --global-folder --network-timeout --mutex --mode " +
	"--use-yarnrc --cache-dir --backend --linker"

// nodeCommand is a command line of npm, pnpm, Yarn or Bun.
type nodeCommand struct {
	// lead has the options before the verb, and all has every one.
	lead, all shell.Options
	valued    string
	verb      string
	// rest follows the verb. Only npm's has lost its options, since npm keeps them from a script.
	rest []string
	// members select workspaces, and dir is the folder to work in; empty for the current one.
	members []string
	dir     string
}

func (c call) nodeCommand() nodeCommand {
	valued := nodeValued + map[string]string{"npm": " -w", "bun": " -e"}[c.Name]
	n := nodeCommand{lead: shell.Leading(c.Args, valued), all: c.options(valued), valued: valued}
	n.dir, n.members = n.all.Value("--prefix -C --dir --cwd"), n.all.Values("--workspace --filter --filter-prod -F")
	words := n.lead.Operands
	if c.Name == "npm" {
		// npm lets a flag take true or false as the next word.
		words, n.members = n.all.Operands, n.all.Values("--workspace -w")
		for len(words) > 1 && shell.OneOf(words[0], "true false") {
			words = words[1:]
		}
	}
	words = n.skipSelection(words)
	if len(words) > 0 {
		n.verb, n.rest = words[0], words[1:]
	}
	if n.lead.Has("-r --recursive") || n.all.Has("--workspaces") || c.has("-ws") {
		n.members = append(n.members, "*")
	}
	return n
}

// skipSelection takes off the words that say only where the verb applies, such as `workspace NAME`.
func (n *nodeCommand) skipSelection(words []string) []string {
	switch {
	case len(words) > 2 && words[0] == "workspace":
		n.members = slices.Clone(words[1:2])
		return shell.Leading(words[2:], n.valued).Operands
	case len(words) > 2 && words[0] == "workspaces" && words[1] == "foreach":
		n.members = []string{"*"}
		return shell.Leading(words[2:], "-j --jobs --from --include --exclude").Operands
	case len(words) > 1 && shell.OneOf(words[0], "workspaces recursive multi m"):
		n.members = []string{"*"}
		return shell.Leading(words[1:], n.valued).Operands
	case len(words) > 1 && words[0] == "global":
		return shell.Leading(words[1:], n.valued).Operands
	default:
		return words
	}
}
