package setup

import (
	"fmt"
	"html"
	"path/filepath"
	"strings"
)

const launchdLabel = name + ".watch"

// launchd needs no registering: it loads the folder's agents at each login.
func (m Machine) launchd(user int) manager {
	file := m.userPath("Library", "LaunchAgents", launchdLabel+".plist")
	domain, log := fmt.Sprint("gui/", user), filepath.Join(string(m.Home), "watch.log")
	return manager{
		file: file, log: log,
		definition: func(binary string, environment [][2]string) string { return launchdAgent(binary, log, environment) },
		start:      []string{"launchctl", "bootstrap", domain, file},
		stop:       []string{"launchctl", "bootout", domain + "/" + launchdLabel},
		running:    []string{"launchctl", "print", domain + "/" + launchdLabel},
	}
}

func launchdAgent(binary, log string, environment [][2]string) string {
	var variables strings.Builder
	for _, pair := range environment {
		fmt.Fprintf(&variables, "    <key>%s</key><string>%s</string>\n", pair[0], html.EscapeString(pair[1]))
	}
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key><string>%s</string>
  <key>ProgramArguments</key><array><string>%s</string><string>watch</string></array>
  <key>EnvironmentVariables</key>
  <dict>
%s  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>ThrottleInterval</key><integer>60</integer>
  <key>ProcessType</key><string>Background</string>
  <key>StandardOutPath</key><string>%[4]s</string>
  <key>StandardErrorPath</key><string>%[4]s</string>
</dict>
</plist>
`, launchdLabel, html.EscapeString(binary), &variables, html.EscapeString(log))
}
