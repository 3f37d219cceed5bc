package setup

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/report"
)

// Health is the outcome of one check.
type Health string

// Pending marks a step of the set-up that is still to come, which is no failure.
const (
	Good    Health = "ok"
	Pending Health = "todo"
	Broken  Health = "FAIL"
)

// Advisories is the subject of the check on the advisory store.
const Advisories = "Advisories"

// Check is one thing that the doctor looked at. Fix is empty where it is good.
type Check struct {
	Health              Health
	Subject, Found, Fix string
}

// CheckHosts runs the hook and the MCP server of each host that has any of our wiring, as that host would.
func (m Machine) CheckHosts(ctx context.Context) []Check {
	var checks []Check
	for _, h := range m.hosts() {
		checks = append(checks, m.checkHost(ctx, h)...)
	}
	if len(checks) == 0 {
		return []Check{{Broken, "Agents", "no coding agent calls blastradius", "run `blastradius install`, with --host for another agent than Claude Code"}}
	}
	return checks
}

func (m Machine) checkHost(ctx context.Context, h host) []Check {
	_, files, err := m.readHost(h.name)
	if err != nil {
		if h.name != "claude" && !slices.ContainsFunc(files, func(file settings) bool { return strings.Contains(file.content, name) }) {
			return nil
		}
		return []Check{{Broken, h.title, err.Error(), "correct the file, then run `blastradius install" + h.flag() + "`"}}
	}
	w, fix := wiring{files[0].ours.hooks, files[len(files)-1].ours.server}, "run `blastradius install"+h.flag()+"`"
	if w.equals(wiring{}) && hasPlugin(h, files[0].root) {
		w, fix, h.title = m.wanted(h, name), "run `blastradius link`", h.title+" plugin"
	} else if w.equals(wiring{}) {
		return nil
	}
	if off := m.checkBinaries(h, w, fix); len(off) > 0 {
		return off
	}
	hooks := m.checkHooks(ctx, h, w, fix)
	if files[0].root.Get("disableAllHooks").Text() == "true" || files[0].root.Get("hooksConfig", "enabled").Text() == "false" {
		hooks = Check{Broken, hooks.Subject, "all hooks are switched off", "switch them on in " + h.hookFile}
	}
	checks := []Check{hooks, m.checkServer(ctx, h, w.server, fix)}
	if h.next != "" {
		checks = append(checks, Check{Pending, h.title, "one thing cannot be checked from here", h.next})
	}
	return checks
}

func (m Machine) checkBinaries(h host, w wiring, fix string) (failures []Check) {
	programs := []string{w.server.program}
	for _, registered := range w.hooks {
		programs = append(programs, registered.program)
	}
	slices.Sort(programs)
	for _, program := range slices.Compact(programs) {
		switch path := m.located(program); {
		case program == "":
		case path == "":
			failures = append(failures, Check{Broken, h.title, "it calls " + program + ", which is not there", fix})
		case !sameContent(path, m.Executable):
			failures = append(failures, Check{Broken, h.title, "it calls " + path + ", which is another build than this one, and may be stale", fix})
		}
	}
	return failures
}

func (m Machine) checkHooks(ctx context.Context, h host, w wiring, fix string) Check {
	subject := h.title + " hooks"
	if missing := m.missingEvents(h, w); len(missing) > 0 {
		return Check{Broken, subject, "missing or changed: " + strings.Join(missing, ", "), fix}
	}
	if len(w.hooks) > len(h.events) {
		return Check{Broken, subject, "registered more than once", fix}
	}
	probed := w.hooks[slices.IndexFunc(w.hooks, func(registered hook) bool { return registered.name == h.probe })]
	if err := withSamples(ctx, m.Executable, func(s samples) error { return s.callHook(ctx, probed) }); err != nil {
		return Check{Broken, subject, err.Error(), fix}
	}
	return Check{Good, subject, fmt.Sprintf("%d events, and a sample manifest was answered", len(w.hooks)), ""}
}

func (m Machine) checkServer(ctx context.Context, h host, s server, fix string) Check {
	subject := h.title + " MCP"
	if s == (server{}) {
		return Check{Broken, subject, "not registered in " + h.serverFile, fix}
	}
	if s.home != "" && s.home != string(m.Home) {
		return Check{Broken, subject, "it reads the index in " + s.home + ", not the one in " + string(m.Home), fix}
	}
	var tools int
	err := withSamples(ctx, m.Executable, func(sample samples) (err error) {
		tools, err = sample.callServer(ctx, m.located(s.program))
		return err
	})
	if err != nil {
		return Check{Broken, subject, err.Error(), fix}
	}
	return Check{Good, subject, fmt.Sprintf("%d tools, and a sample question was answered", tools), ""}
}

// CheckState judges the index and the advisory store.
func CheckState(stats report.Stats, now time.Time) []Check {
	index := Check{Good, "Index", report.Count(stats.Repositories, "repository", "repositories"), ""}
	if stats.Repositories == 0 {
		index = Check{Pending, "Index", "empty", "run `blastradius index DIR` on the folder that holds your repositories"}
	}
	return []Check{index, checkAdvisories(stats.Coverage, now)}
}

func checkAdvisories(coverage []report.Coverage, now time.Time) Check {
	const subject, fix, day = Advisories, "run `blastradius advisories sync`", 24 * time.Hour
	var whole, stale []string
	for _, c := range coverage {
		if c.AsOf.IsZero() {
			continue
		}
		whole = append(whole, c.Ecosystem)
		if now.Sub(c.AsOf) > report.StaleAfter {
			stale = append(stale, fmt.Sprintf("%s is %d days old", c.Ecosystem, now.Sub(c.AsOf)/day))
		}
	}
	switch {
	case len(stale) > 0:
		return Check{Broken, subject, "stale: " + strings.Join(stale, ", "), fix}
	case len(whole) == 0:
		return Check{Pending, subject, "never synced, so hooks cannot tell that a new package is malware", fix}
	default:
		return Check{Good, subject, strings.Join(whole, ", "), ""}
	}
}
