package setup

import (
	"fmt"
	"path/filepath"
	"strings"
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
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%", "\n", `\n`, "\r", `\r`).Replace
	var unit strings.Builder
	fmt.Fprintf(&unit, "[Unit]\nDescription=Announces new advisories for the repositories in the blastradius index\n\n")
	// The colon keeps a dollar sign in the path from being read as a variable.
	fmt.Fprintf(&unit, "[Service]\nExecStart=\":%s\" watch\nRestart=on-failure\nRestartSec=60\nNice=10\n", escape(binary))
	for _, pair := range environment {
		fmt.Fprintf(&unit, "Environment=\"%s=%s\"\n", pair[0], escape(pair[1]))
	}
	return unit.String() + "\n[Install]\nWantedBy=default.target\n"
}
