package setup

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/hooks"
)

// newMachine is an account in a temporary folder, whose binary lies at a path that a shell would mangle.
func newMachine(t testing.TB, variables ...string) Machine {
	t.Helper()
	root := t.TempDir()
	environment := map[string]string{"HOME": filepath.Join(root, "home"), "TMPDIR": filepath.Join(root, "tmp"), "PATH": filepath.Join(root, "path")}
	for pair := range slices.Chunk(variables, 2) {
		environment[pair[0]] = filepath.Join(root, pair[1])
	}
	m, err := NewMachine(func(name string) string { return environment[name] }, filepath.Join(root, "it's $a & <b> 100%", name), "linux", io.Discard)
	must(t, err, replaceFile(m.Executable, "a binary", 0o755))
	m.Temporary = m.Temporary[:1]
	return m
}

func must(t testing.TB, failures ...error) {
	t.Helper()
	for _, err := range failures {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func read(t testing.TB, path string) snapshot {
	t.Helper()
	s, err := readSnapshot(path)
	must(t, err)
	return s
}

func installed(t testing.TB, m Machine, h host) wiring {
	t.Helper()
	_, files, err := m.readHost(h.name)
	must(t, err)
	return wiring{files[0].ours.hooks, files[len(files)-1].ours.server}
}

// roundTrip installs twice, installs again from another binary, and uninstalls.
func roundTrip(t testing.TB, m Machine, h host, path string, original snapshot) {
	t.Helper()
	must(t, original.save(path), m.Install(h.name))
	first := read(t, path)
	if got := installed(t, m, h); !got.equals(m.wanted(h, m.Executable)) {
		t.Fatalf("%q became %s, which holds %+v", original.content, first.content, got)
	}
	if got := read(t, m.backup(path)); got != original {
		t.Errorf("the backup is %+v, want %+v", got, original)
	}
	if must(t, m.Install(h.name)); read(t, path) != first {
		t.Errorf("a second install changed %s into %s", first.content, read(t, path).content)
	}
	m.Executable = "/opt/" + name
	if must(t, m.Install(h.name)); !installed(t, m, h).equals(m.wanted(h, m.Executable)) {
		t.Errorf("a moved binary gave %s", read(t, path).content)
	}
	if must(t, m.Uninstall(h.name)); read(t, path) != original {
		t.Errorf("%s: got back %+v, want %#v", path, read(t, path), original)
	}
}

func TestUninstallGivesBackEveryByte(t *testing.T) {
	theirs := `{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo blastradius hook"}]}`
	plain := []string{
		"", "\n", "{}", "{ }\n", "{\n}\n", "\ufeff{}", `{"a":1}`, `{ "a" : 1.50 , "é": "\u00e9<" }`, "{\r\n\t\"z\": 1,\r\n\t\"a\": [ ]\r\n}\r\n",
		`{"hooks": {}, "mcpServers": { }}`, `{"hooks": null, "mcpServers": null}`, "{\n    \"hooks\": {\n        \"Stop\": [\n        ]\n    }\n}",
		`{"hooks": {"PreToolUse": [` + theirs + `]}, "mcpServers": {"other": {"command": "x"}}}`,
		`{"hooks": {"Stop": []}, "hooks": {"Other": []}}`, `{"version": 1, "hooks": {"stop": [{"command": "x"}]}}`, `{"version": 1}`,
	}
	commented := []string{"// top\n{\n  \"a\": 1 // why\n}\n", "{ // nothing yet\n}", `{"a": 1 /* b */}`, "{\"a\": [1,],\n// c\n}", "{\"hooks\": {\n// none\n}}"}
	toml := []string{
		"", "\n", "model = 'x'", "model = 'x'\n", "model = 'x'\n\n", "# only this", "\ufeffa = 1\r\n[b]\r\nc = 2\r\n", "[mcp_servers]\n",
		"[mcp_servers.other]\ncommand = 'x'\nargs = [\n  ['a'],\n]\n", "[mcp_servers.blastradius2]\ncommand = 'x'\n",
	}
	for i, host := range hooks.Hosts() {
		for file := range newMachine(t).hosts()[i].files() {
			for _, content := range slices.Concat([]string{"absent"}, plain, commented, toml) {
				m := newMachine(t, "BLASTRADIUS_HOME", "state")
				h, err := m.hostNamed(host.Name)
				must(t, err)
				if _, err := h.parse(h.files()[file], content); content == "absent" {
					roundTrip(t, m, h, h.files()[file], snapshot{})
				} else if err == nil {
					roundTrip(t, m, h, h.files()[file], snapshot{content, true})
				}
			}
		}
	}
	m := newMachine(t)
	for path, contents := range map[string][]string{m.gemini().hookFile: slices.Concat(plain, commented), m.codex().serverFile: toml} {
		for _, content := range contents {
			if _, err := m.gemini().parse(path, content); err != nil {
				t.Errorf("%q was not tried: %v", content, err)
			}
		}
	}
}

func TestRandomSettingsComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	space := func() string { return pick("", "", " ", "\n  ", "\r\n\t", " /* c */ ", " // c\n", "\n\n") }
	wrap := func(brackets string, entries ...string) string {
		entries = slices.DeleteFunc(entries, func(string) bool { return random.IntN(2) == 0 })
		for i := range entries {
			entries[i] = space() + entries[i] + space()
		}
		if len(entries) > 0 && random.IntN(4) == 0 {
			entries = append(entries, "")
		}
		return brackets[:1] + strings.Join(entries, ",") + space() + brackets[1:]
	}
	m := newMachine(t)
	for range 200 {
		events := wrap("{}", `"BeforeTool":`+wrap("[]", `{"hooks": []}`, `{"matcher": "x"}`), `"AfterAgent": `+wrap("[]"), `"Other": 1`)
		content := space() + wrap("{}", `"a": 1`, `"hooks":`+space()+events, `"mcpServers": `+wrap("{}", `"x": {}`), `"z": []`) + space()
		roundTrip(t, m, m.gemini(), m.gemini().hookFile, snapshot{content, true})
	}
}

func TestUninstallKeepsLaterChanges(t *testing.T) {
	m := newMachine(t)
	claude, codex := m.claude(), m.codex()
	must(t, m.Install("claude"), m.Install("codex"))
	var settings struct {
		Hooks map[string][]map[string]any `json:"hooks"`
	}
	must(t, json.Unmarshal([]byte(read(t, claude.hookFile).content), &settings))
	group := settings.Hooks["Stop"][0]
	group["hooks"] = append(group["hooks"].([]any), map[string]string{"command": "mine"})
	settings.Hooks["PreToolUse"] = append(settings.Hooks["PreToolUse"], settings.Hooks["PreToolUse"][0], map[string]any{"matcher": "Mine"})
	changed, err := json.Marshal(settings)
	more := "\n[mcp_servers.blastradius.tools.alerts]\napproval_mode = 'auto'\n\n# mine\n[later]\na = 1\n"
	must(t, err, replaceFile(claude.hookFile, string(changed), 0), replaceFile(codex.serverFile, read(t, codex.serverFile).content+more, 0))
	must(t, m.Uninstall("claude"), m.Uninstall("codex"))
	for path, want := range map[string]string{
		claude.hookFile:  `{"hooks":{"PreToolUse":[{"matcher":"Mine"}],"Stop":[{"hooks":[{"command":"mine"}]}]}}`,
		codex.serverFile: "\n# mine\n[later]\na = 1\n",
	} {
		if got := read(t, path).content; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestInstallKeepsLinksAndModes(t *testing.T) {
	m := newMachine(t, "CLAUDE_CONFIG_DIR", "claude")
	h, kept := m.claude(), m.userPath("dotfiles", "settings.json")
	must(t, replaceFile(kept, "{}", 0o600), os.Chmod(kept, 0o664), os.MkdirAll(filepath.Dir(h.hookFile), 0o700))
	must(t, os.Symlink("../home/dotfiles/settings.json", h.hookFile), os.Symlink(m.userPath("dotfiles", "not-yet.json"), h.serverFile))
	for _, step := range []func(string) error{m.Install, m.Uninstall} {
		must(t, step("claude"))
		_, hookErr := os.Readlink(h.hookFile)
		_, serverErr := os.Readlink(h.serverFile)
		info, err := os.Stat(kept)
		if must(t, hookErr, serverErr, err); info.Mode() != 0o664 {
			t.Errorf("the mode became %v", info.Mode())
		}
	}
	if left, _ := os.ReadDir(m.userPath("dotfiles")); len(left) != 1 || read(t, kept).content != "{}" {
		t.Errorf("left %v, and %q", left, read(t, kept).content)
	}
}

func TestARefusalChangesNothing(t *testing.T) {
	for _, c := range [][3]string{
		{"claude", `{"a": 1`, "truncated"}, {"claude", `{"a": 1,}`, "trailing comma"}, {"claude", "[]", "not a JSON object"},
		{"claude", `{"mcpServers": []}`, "mcpServers is not an object"}, {"claude", "\xff\xfe{\x00}\x00", "UTF-8"},
		{"claude", `{"mcpServers": {"blastradius": {"command": "python"}}}`, "another program"}, {"claude", strings.Repeat("[", 1<<20), "nested"},
		{"gemini", `{"hooks": {"AfterAgent": {}}}`, "hooks.AfterAgent is not a list"},
		{"codex", "a = ", "config.toml"}, {"codex", "a = 1\na = 2", "config.toml"}, {"codex", "mcp_servers = {}", "inline"},
	} {
		m := newMachine(t)
		h, err := m.hostNamed(c[0])
		must(t, err, replaceFile(h.serverFile, c[1], 0o600))
		if err := m.Install(h.name); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.40q gave %v, want %q", c[1], err, c[2])
		}
		if left, _ := os.ReadFile(h.serverFile); string(left) != c[1] || h.hookFile != h.serverFile && read(t, h.hookFile).exists {
			t.Errorf("%.40q was refused, yet a file changed", c[1])
		}
	}
}

func TestATemporaryBinaryIsCopied(t *testing.T) {
	for _, path := range []string{"../go-build123/b001/exe/" + name, "../cache/ab/" + strings.Repeat("a", 64) + "-d/" + name, "../tmp/" + name, "renamed"} {
		m := newMachine(t)
		m.Executable = m.userPath(path)
		must(t, replaceFile(m.Executable, "built", 0o755), m.Install("claude"), m.Link(""), os.Remove(m.Executable))
		for _, program := range []string{installed(t, m, m.claude()).hooks[0].program, m.userPath(".local", "bin", name)} {
			if !m.isProgram(program) || read(t, program).content != "built" {
				t.Errorf("from %s: %s did not last", path, program)
			}
		}
	}
}

func TestThePluginStandsBackOnlyForWiringThatWorks(t *testing.T) {
	m := newMachine(t)
	standsBack := func() string { return fmt.Sprint(m.HooksInstalled(), m.ServerInstalled()) }
	before := standsBack()
	must(t, m.Install("claude"))
	wired := standsBack()
	must(t, os.Remove(m.Executable))
	if got := []string{before, wired, standsBack()}; !slices.Equal(got, []string{"false false", "true true", "false false"}) {
		t.Errorf("before, installed and with the binary gone: %q", got)
	}
}

func TestThePluginHasTheEventsOfInstall(t *testing.T) {
	m := newMachine(t)
	h := m.claude()
	root, err := h.parse("hooks.json", read(t, "../../../plugin/hooks/hooks.json").content)
	must(t, err)
	got, want := map[event]string{}, map[event]string{}
	for _, list := range root.Get("hooks").Entries() {
		for _, group := range list.Value.Elements() {
			got[event{list.Key, group.Get("matcher").Text()}] = group.Get("hooks").Elements()[0].Get("timeout").Text()
		}
	}
	for _, e := range h.events {
		want[e] = fmt.Sprint(h.timeout)
	}
	if !maps.Equal(got, want) {
		t.Errorf("the plugin has %v, and install %v", got, want)
	}
}

func TestAwkwardPathsReachEveryHostUnchanged(t *testing.T) {
	for _, folder := range awkwardFolders() {
		m := newMachine(t, "BLASTRADIUS_HOME", folder)
		m.Executable = filepath.Join(t.TempDir(), folder, name)
		must(t, replaceFile(m.Executable, "#!/bin/sh\nprintf %s \"$0\"\n", 0o755))
		for _, h := range m.hosts() {
			must(t, m.Install(h.name))
			got := installed(t, m, h)
			ran, err := exec.Command("sh", "-c", got.hooks[0].command).Output()
			if err != nil || string(ran) != m.Executable || got.server != (server{m.Executable, string(m.Home)}) {
				t.Errorf("%s in %q: ran %q, %v; the server is %+v", h.name, folder, ran, err, got.server)
			}
		}
	}
}
