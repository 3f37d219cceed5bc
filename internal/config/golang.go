package config

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// goSetting reads one of the go command's variables, from the environment or from what `go env -w` wrote.
func goSetting(getenv func(string) string, name string) string {
	if value := getenv(name); value != "" {
		return value
	}
	folder, _ := os.UserConfigDir()
	saved, _ := os.ReadFile(cmp.Or(getenv("GOENV"), filepath.Join(folder, "go", "env"))) // Most users have none.
	_, value, _ := strings.Cut("\n"+string(saved), "\n"+name+"=")
	value, _, _ = strings.Cut(value, "\n")
	return strings.TrimSpace(value)
}

// GoCache finds the module cache as the go command would, without starting it; empty for none.
func GoCache(getenv func(string) string) string {
	workspaces := append(filepath.SplitList(goSetting(getenv, "GOPATH")), filepath.Join(UserFolder(getenv), "go"))
	cache := cmp.Or(goSetting(getenv, "GOMODCACHE"), filepath.Join(workspaces[0], "pkg", "mod"))
	if !filepath.IsAbs(cache) {
		return "" // A relative one would be looked for in the repository.
	}
	return cache
}

// GoRoot finds the installed Go; empty for none.
func GoRoot(getenv func(string) string) string {
	if root := goSetting(getenv, "GOROOT"); root != "" {
		return root
	}
	program, err := exec.LookPath("go")
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err != nil {
		return ""
	}
	return filepath.Dir(filepath.Dir(program))
}
