package browser

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
)

// Find returns the program that the user chose, or else the first Chrome or Chromium on the machine.
func Find(chosen string, getenv func(string) string) (string, error) {
	if chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("the browser %s cannot be run: correct BLASTRADIUS_BROWSER or journey.browser", chosen)
		}
		return path, nil
	}
	candidates := []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome-headless-shell", "chromium-headless-shell",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium",
	}
	for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
		if folder := getenv(variable); folder != "" {
			candidates = append(candidates, filepath.Join(folder, `Google\Chrome\Application\chrome.exe`))
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Chrome or Chromium was found: install one (on Debian, `apt-get install chromium`), or name it in BLASTRADIUS_BROWSER")
}
