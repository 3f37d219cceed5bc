package recognise

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

func (c call) download() shell.Status {
	flags := map[string]string{"curl": "-o --output", "wget": "-O --output-document"}[c.Name]
	o := c.options(flags + " -H -d -X -u -A -e -F -w -b -m --request --header --data --user")
	names := o.Values(flags)
	for _, word := range o.Operands {
		address, err := url.Parse(word)
		if err == nil && c.Name == "curl" && o.Has("-O --remote-name") {
			names = append(names, path.Base(address.Path))
		}
		if err == nil && strings.EqualFold(o.Value("-X --request"), "DELETE") && address.Host != "" && !isLocal(address.Hostname()) {
			c.External("asks "+shown(address.Host)+" to delete "+shown(cmp.Or(address.Path, "/")), "fetch it first, to see what is there")
		}
	}
	return c.fills(names...)
}

// isLocal holds for the hosts on which people try out the server that they are writing.
func isLocal(host string) bool {
	return shell.OneOf(host, "localhost 127.0.0.1 ::1 0.0.0.0") || shell.OneOf(path.Ext(host), ".localhost .test")
}

// fills is a program that writes what cannot be known to the files that it is given.
func (c call) fills(names ...string) shell.Status {
	for _, name := range names {
		if name != "-" && world.Known(name) {
			c.Overwrite(c.Path(name), &world.Content{Text: unknown})
		}
	}
	return c.Unfollowed()
}

func (c call) openssl() shell.Status {
	var names []string
	for i, arg := range c.Args[:max(len(c.Args)-1, 0)] {
		if arg == "-out" || arg == "-keyout" {
			names = append(names, c.Args[i+1])
		}
	}
	return c.fills(names...)
}

func (c call) scp() shell.Status {
	o := c.options("-P -i -o -F -J -l -c")
	var names []string
	for _, p := range c.pairs(o, true) {
		if !isRemote(o.Operands[len(o.Operands)-1]) {
			names = append(names, p.to)
		}
	}
	return c.fills(names...)
}
