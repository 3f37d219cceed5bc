package cli

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/blastradius/blastradius/fixtures"
	"github.com/blastradius/blastradius/internal/remote/osv/osvtest"
)

// scriptOSV is a script's own loopback OSV, which holds the sample advisories.
type scriptOSV struct {
	*osvtest.Server
	asked []string
}

func startOSV(env *testscript.Env) error {
	samples, err := fixtures.Advisories()
	if err != nil {
		return err
	}
	paths, err := fs.Glob(samples, "*/*.json")
	server := osvtest.New()
	for _, path := range paths {
		record, _ := fs.ReadFile(samples, path)
		server.Put(string(record))
	}
	env.Defer(server.Close)
	env.Values["osv"] = &scriptOSV{Server: server}
	env.Setenv("BLASTRADIUS_OSV_API_URL", server.Options().API)
	env.Setenv("BLASTRADIUS_OSV_BULK_URL", server.Options().Bulk)
	return err
}

// osvCommand is one of:
//
//	[!] osv asked NAME   this name was sent
//	osv asked nothing    no name was
//	osv forget           start counting anew
//	osv refuse           answer 403 from now on
func osvCommand(ts *testscript.TestScript, negated bool, args []string) {
	server := ts.Value("osv").(*scriptOSV)
	server.asked = append(server.asked, server.Asked()...)
	switch args[0] {
	case "forget":
		server.asked = nil
	case "refuse":
		server.Fail(slices.Repeat([]osvtest.Fault{403}, 100)...)
	default:
		holds := slices.ContainsFunc(server.asked, func(name string) bool { return strings.HasSuffix(name, ":"+args[1]) })
		if args[1] == "nothing" {
			holds = len(server.asked) == 0
		}
		if holds == negated {
			ts.Fatalf("OSV was asked about %q", server.asked)
		}
	}
}
