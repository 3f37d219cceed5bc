package setup

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
)

func (m Machine) systemd() manager {
	const unit = name + ".service"
	control := func(args ...string) []string { return append([]string{"systemctl", "--user"}, args...) }
	return manager{
		file: filepath.Join(m.folder("XDG_CONFIG_HOME", ".config"), "systemd", "user", unit), definition: systemdUnit,
		register: [][]string{control("daemon-reload"), control("enable", unit)}, unregister: [][]string{control("disable", "--now", unit)},
		start: control("start", unit), stop: control("stop", unit), running: control("is-active", "--quiet", unit),
		log: "journalctl --user --unit " + name,
	}
}

func systemdUnit(binary string, environment [][2]string) string {
	var unit strings.Builder
	fmt.Fprintf(&unit, "[Unit]\nDescription=Announces new advisories for the repositories in the blastradius index\n\n")
	fmt.Fprintf(&unit, "[Service]\nExecStart=%s\nRestart=on-failure\nRestartSec=60\nNice=10\n", systemdCommand(binary))
	for _, pair := range environment {
		fmt.Fprintf(&unit, "Environment=%s\n", systemdWord(pair[0]+"="+pair[1]))
	}
	return unit.String() + "\n[Install]\nWantedBy=default.target\n"
}

// systemdCommand starts with a colon, which keeps a dollar sign from being read as a variable. However it is escaped,
// systemd refuses a program whose path has a quote, a backslash or a control character, so a shell starts such a one.
func systemdCommand(binary string) string {
	if strings.ContainsAny(binary, `'"\`) || strings.ContainsFunc(binary, unicode.IsControl) {
		return `:/bin/sh -c 'exec "$0" watch' ` + systemdWord(binary)
	}
	return systemdWord(":"+binary) + " watch"
}

func systemdWord(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%", "\n", `\n`, "\r", `\r`).Replace(text) + `"`
}
