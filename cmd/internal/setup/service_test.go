package setup

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// fakeProgram logs its arguments, a line for each call, and then runs a script.
func fakeProgram(t *testing.T, m Machine, program, script string) (calls func() string) {
	path := filepath.Join(m.Getenv("PATH"), program)
	must(t, replaceFile(path, "#!/bin/sh\nprintf '%s|' \"$@\" >> \"$0.log\"; echo >> \"$0.log\"\n"+script, 0o755))
	return func() string { return read(t, path+".log").content }
}

func TestTheServiceGoesThroughItsLife(t *testing.T) {
	const manager = `case "$*" in *is-active*|print*) test -e "$0.on";; *start*|bootstrap*) : > "$0.on";; *stop*|bootout*) rm "$0.on";; esac`
	for goos, want := range map[string][]string{
		"linux":  {"systemctl", "daemon-reload", "enable", "start", "daemon-reload", "enable", "stop", "start", "stop", "disable"},
		"darwin": {"launchctl", "bootstrap", "bootout", "bootstrap", "bootout"},
	} {
		m := newMachine(t)
		m.OS = goos
		calls := fakeProgram(t, m, want[0], manager)
		s, err := m.Service()
		if must(t, err); s.Start(t.Context()) == nil {
			t.Error("it started before it was installed")
		}
		ctx := t.Context()
		must(t, s.Install(ctx), s.Start(ctx), s.Start(ctx), s.Install(ctx), s.Stop(ctx), s.Stop(ctx), s.Uninstall(ctx), s.Uninstall(ctx))
		verbs := want[:1:1]
		for line := range strings.Lines(calls()) {
			if verb, _, _ := strings.Cut(strings.TrimPrefix(line, "--user|"), "|"); verb != "is-active" && verb != "print" {
				verbs = append(verbs, verb)
			}
		}
		if !slices.Equal(verbs, want) || read(t, s.file).exists {
			t.Errorf("got %v, want %v and no file", verbs, want)
		}
	}
}

func TestSystemdAcceptsTheUnit(t *testing.T) {
	if _, err := exec.LookPath("systemd-analyze"); err != nil {
		t.Skip("systemd-analyze is not on PATH")
	}
	for _, folder := range awkwardFolders() {
		dir := t.TempDir()
		binary, unit := filepath.Join(dir, folder, name), filepath.Join(dir, "blastradius.service")
		definition := systemdUnit(binary, [][2]string{{"A", "\"b\" \\ %z\nc'"}})
		must(t, replaceFile(binary, "#!/bin/sh\n", 0o755), replaceFile(unit, definition, 0o644))
		cmd := exec.Command("systemd-analyze", "verify", unit)
		cmd.Env = append(os.Environ(), "HOME="+dir)
		if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "blastradius.service") {
			t.Errorf("%s: %v\n%s", folder, err, out)
		}
	}
}

func awkwardFolders() []string {
	return []string{"a $b 100%", "o'brien", `say "%h" \n ${HOME}`, "tab\tand `tick` [*?]"}
}

func TestLaunchdReadsPathsAsText(t *testing.T) {
	var agent struct {
		Arguments []string `xml:"dict>array>string"`
		Variables []string `xml:"dict>dict>string"`
	}
	must(t, xml.Unmarshal([]byte(launchdAgent("/a & <b>", "/log&", [][2]string{{"A", "</string>'"}})), &agent))
	if got := slices.Concat(agent.Arguments, agent.Variables); !slices.Equal(got, []string{"/a & <b>", "watch", "</string>'"}) {
		t.Errorf("got %q", got)
	}
}

func TestANotificationStaysText(t *testing.T) {
	const body = `-x <b>&" & do shell script "y" \101 $(z)`
	for goos, c := range map[string][2]string{
		"linux":  {"notify-send", `|--|title|-x &lt;b&gt;&amp;" &amp; do shell script "y" \\101 $(z)|`},
		"darwin": {"osascript", "|end run|--|title|" + body + "|"},
	} {
		m := newMachine(t)
		if m.OS = goos; m.Notifier() != nil {
			t.Error("a notifier with no program")
		}
		calls := fakeProgram(t, m, c[0], "")
		if must(t, m.Notifier()(t.Context(), "title", body)); !strings.HasSuffix(calls(), c[1]+"\n") {
			t.Errorf("got %s", calls())
		}
	}
}
