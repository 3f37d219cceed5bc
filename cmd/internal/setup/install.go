package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
)

// change is what one file is to become.
type change struct {
	path string
	// backup is the file without our part, and no file once we have left it.
	backup, result snapshot
}

// Install registers the hooks and the MCP server with a host. It changes nothing unless it can change every file.
func (m Machine) Install(hostName string) error {
	h, files, err := m.readHost(hostName)
	if err != nil {
		return err
	}
	if hasPlugin(h, files[0].root) {
		return m.leaveToPlugin(files)
	}
	changes, err := m.plan(files, m.wanted(h, m.wantedBinary()))
	if err != nil {
		return err
	}
	if _, err := m.lastingBinary(); err != nil {
		return err
	}
	if err := m.apply(changes); err != nil {
		return err
	}
	m.say("%s has the hooks and the MCP server, from its next session on.", h.title)
	if h.next != "" {
		m.say("%s", h.next)
	}
	return nil
}

func (m Machine) leaveToPlugin(files []settings) error {
	if _, err := m.remove(files); err != nil {
		return err
	}
	m.say("The plugin gives Claude Code the hooks and the MCP server already, so its settings need none.")
	if m.onPath(name) == "" {
		m.say("The plugin needs the binary on PATH: run `blastradius link`.")
	}
	return nil
}

// Uninstall takes out what Install put in, whichever build did that.
func (m Machine) Uninstall(hostName string) error {
	h, files, err := m.readHost(hostName)
	if err != nil {
		return err
	}
	removed, err := m.remove(files)
	switch {
	case err != nil:
		return err
	case hasPlugin(h, files[0].root):
		m.say("The plugin is still enabled: `claude plugin uninstall blastradius` removes it.")
	case removed:
		m.say("%s no longer calls blastradius. The index is still in %s.", h.title, m.Home)
	default:
		m.say("%s had nothing of ours.", h.title)
	}
	return nil
}

func (m Machine) remove(files []settings) (removed bool, err error) {
	changes, err := m.plan(files, wiring{})
	if err != nil {
		return false, err
	}
	return len(changes) > 0, m.apply(changes)
}

// readHost gives the hooks' file first.
func (m Machine) readHost(hostName string) (h host, files []settings, err error) {
	if h, err = m.hostNamed(hostName); err != nil {
		return h, nil, err
	}
	for _, path := range h.files() {
		file, readErr := m.read(h, path)
		files, err = append(files, file), errors.Join(err, readErr)
	}
	return h, files, err
}

// plan leaves alone a file that is right already, with whatever the user has tuned in our entries.
func (m Machine) plan(files []settings, wanted wiring) ([]change, error) {
	var changes []change
	for _, file := range files {
		if part := wanted.in(file.host, file.path); !part.equals(file.ours) {
			planned, err := m.planFile(file, part)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", file.path, err)
			}
			changes = append(changes, planned)
		}
	}
	return changes, nil
}

func (m Machine) planFile(file settings, part wiring) (change, error) {
	original, err := readSnapshot(m.backup(file.path))
	if err != nil {
		return change{}, fmt.Errorf("its backup %s: %w", m.backup(file.path), err)
	}
	bare, err := file.without(original)
	if err != nil || part.equals(wiring{}) {
		return change{path: file.path, result: bare}, err
	}
	result, err := file.with(bare, part)
	return change{file.path, bare, result}, err
}

func (m Machine) apply(changes []change) error {
	for _, c := range changes {
		steps := []func() error{func() error { return c.backup.save(m.backup(c.path)) }, func() error { return c.result.save(c.path) }}
		if !c.backup.exists {
			slices.Reverse(steps) // A backup goes only once the file is safe without it.
		}
		for _, step := range steps {
			if err := step(); err != nil {
				return fmt.Errorf("changing %s: %w", c.path, err)
			}
		}
		m.say("%s", c.describe(m.backup(c.path)))
	}
	return nil
}

func (c change) describe(backup string) string {
	switch {
	case !c.result.exists:
		return "Removed " + c.path
	case c.backup.exists:
		return fmt.Sprintf("Changed %s (backup: %s)", c.path, backup)
	default:
		return "Wrote " + c.path
	}
}

func hasPlugin(h host, root *tree.Node) bool {
	return h.name == "claude" && slices.ContainsFunc(root.Get("enabledPlugins").Entries(), func(plugin tree.Field) bool {
		return strings.HasPrefix(plugin.Key, name+"@") && plugin.Value.Text() == "true"
	})
}

// HooksInstalled reports whether Claude Code's own settings call a hook that exists on every event, so that the plugin's would repeat it.
func (m Machine) HooksInstalled() bool {
	h := m.claude()
	file, err := m.read(h, h.hookFile)
	return err == nil && len(m.missingEvents(h, file.ours)) == 0
}

// ServerInstalled is HooksInstalled for the MCP server.
func (m Machine) ServerInstalled() bool {
	h := m.claude()
	file, err := m.read(h, h.serverFile)
	return err == nil && file.ours.server.program != "" && m.located(file.ours.server.program) != ""
}

// missingEvents are those on which no hook of ours would run.
func (m Machine) missingEvents(h host, w wiring) (names []string) {
	for _, e := range h.events {
		if !slices.ContainsFunc(w.hooks, func(registered hook) bool { return registered.event == e && m.located(registered.program) != "" }) {
			names = append(names, e.name)
		}
	}
	return names
}
