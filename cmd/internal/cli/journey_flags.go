package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/pipeline/journeys"
)

// journeyFlags are blastproof's, and a few more.
type journeyFlags struct {
	journeys.Request
	junit, html reportFlag
	verbose     bool
}

func (f *journeyFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.Base, "base", "main", "the diff starts where this branch left `REF`, and includes uncommitted files")
	flags.StringVar(&f.URL, "url", "", "use this `URL` in place of base_url")
	flags.StringVar(&f.LLM.BaseURL, "llm-base-url", "", "send model traffic, and the key, to this `URL`")
	flags.BoolVar(&f.DryRun, "dry-run", false, "list the work, with no browser, key or app")
	flags.BoolVar(&f.FailOnUnmapped, "fail-on-unmapped", false, "fail when a changed file is neither mapped nor ignored")
	positiveFlag(flags, "max-llm-calls", "stop asking the model after `N` calls", true, func(n float64) { f.Budget.Calls = int(n) })
	positiveFlag(flags, "max-tokens", "stop asking the model after `N` tokens", true, func(n float64) { f.Budget.Tokens = int(n) })
	positiveFlag(flags, "max-duration", "stop after `SECONDS`", false, func(n float64) { f.Budget.Duration = journey.Seconds(n) })
	if f.Plan {
		flags.BoolVar(&f.Write, "write", false, "save the drafts in the tests folder")
	}
	if !f.Run {
		flags.StringArrayVar(&f.Routes, "route", nil, "draft for this `ROUTE`, and read no diff; may repeat")
		return
	}
	if !f.Plan {
		flags.BoolVar(&f.Impacted, "impacted", false, "run only the tests that the diff reaches")
	}
	f.registerRun(flags)
}

func (f *journeyFlags) registerRun(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.Tags, "tag", nil, "run only tests with this `TAG`; may repeat")
	flags.StringVar(&f.Query, "query", "", "run only tests whose summary holds this `TEXT`, in any case")
	flags.Func("priority", "run only tests of this `PRIORITY`: P0, P1 or P2", func(text string) error {
		f.Priority = journey.Priority(strings.ToUpper(text))
		if f.Priority.Weight() == 0 {
			return errors.New("use P0, P1 or P2")
		}
		return nil
	})
	flags.Func("min-score", "pass with this `SCORE` out of 100, even if tests fail", func(text string) error {
		score, err := strconv.Atoi(text)
		f.MinScore = &score
		if err != nil || score < 0 || score > 100 {
			return errors.New("use a whole number from 0 to 100")
		}
		return nil
	})
	positiveFlag(flags, "concurrency", "run `N` tests at once", true, func(n float64) { f.Concurrency = int(n) })
	flags.BoolVar(&f.FailOnAuthoring, "fail-on-authoring", false, "fail when a step says to type and gives no value")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "print every step, and long lists in full")
	f.junit.register(flags, "junit", "write JUnit XML to `FILE`, or with none under reports/ in the config folder")
	f.html.register(flags, "html", "write one HTML page to `FILE`, or with none under reports/ in the config folder")
}

func positiveFlag(flags *pflag.FlagSet, name, usage string, whole bool, set func(float64)) {
	flags.Func(name, usage, func(text string) error {
		number, err := journey.ParsePositive(text, whole)
		set(number)
		return err
	})
}

// reportFlag takes its file after "=", after a space, or not at all.
type reportFlag struct {
	// path is empty when the flag was not given, and noFile when it came alone.
	path string
	// next is the index of the argument that followed it, and order tells which flag came last.
	next, order int
}

const noFile = " "

func (r *reportFlag) register(flags *pflag.FlagSet, name, usage string) {
	flags.Func(name, usage, func(path string) error {
		r.path, r.next, r.order = path, flags.NArg(), flags.NFlag()
		return nil
	})
	flags.Lookup(name).NoOptDefVal = noFile
}

// claimFiles gives each argument to the report flag that it follows.
func (f *journeyFlags) claimFiles(args []string) error {
	reports := []*reportFlag{&f.junit, &f.html}
	slices.SortFunc(reports, func(a, b *reportFlag) int { return b.order - a.order })
	for i, arg := range args {
		at := slices.IndexFunc(reports, func(r *reportFlag) bool { return r.path == noFile && r.next == i })
		if at < 0 {
			return fmt.Errorf("unexpected argument %q: choose tests with --tag, --priority or --query", arg)
		}
		reports[at].path = arg
	}
	return nil
}
