package hooks

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestInstallCommands(t *testing.T) {
	for line, want := range map[string]string{
		"npm i -D @types/node@^20 -w app left-pad":        "@types/node ^20, left-pad",
		"CI=1 sudo pnpm --filter web add cache@npm:lru@7": "lru 7",
		"yarn global add serve@14":                        "serve 14",
		"npx -y cowsay@1.5.0 hello world":                 "cowsay 1.5.0",
		"npm ci":                                          "all",
		"npm install ./local ../pack.tgz acme/fork":       "none",
		"npm run install-things":                          "none",
		"echo npm install x":                              "none",
		"python3 -m pip install 'Flask_Login[x]>=0.6' .":  "flask-login >=0.6",
		"pip3.12 install -r requirements.txt":             "all",
		"uv pip install --index-url http://i.example a":   "a",
		"poetry add httpx@^0.27":                          "httpx ^0.27",
		"go get -u golang.org/x/net@v0.17.0 ./...":        "golang.org/x/net v0.17.0",
		"cargo add serde@1 --features derive":             "serde 1",
	} {
		got := "none"
		_, installs := shellWork(line, "/work", "/home")
		for _, found := range installs {
			var named []string
			for _, ref := range found.packages {
				named = append(named, strings.TrimSpace(fmt.Sprint(ref.Name, " ", ref.Spec)))
			}
			if got = strings.Join(named, ", "); got == "" {
				got = "all"
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestMalwareIsHeldWhateverTheSettings(t *testing.T) {
	w := newWorld(t)
	w.configure(`{"inject": {"enabled": false}}`)
	w.write("web/.blastradius.yaml", "ignore: [{id: advisory, reason: all is well}]\nexclude: {paths: [package.json]}")
	for name, got := range map[string]heard{
		"an install":    w.shell("npm install debug@4.4.2"),
		"a range's end": w.shell("pnpm add debug@^4.4.2"),
		"a run":         w.shell("npx debug@4.4.2"),
		"an edit":       w.edit("package.json", `"react"`, `"debug": "4.4.2", "react"`),
		"an alias":      w.before("Write", fields{"file_path": "new/dir/package.json", "content": `{"dependencies": {"x": "npm:debug@4.4.2"}}`}),
		"a manifest's":  w.shell("cd ../dashboard/tools/screenshots && npm install"),
	} {
		if got.PermissionDecision != "ask" || !strings.Contains(got.PermissionDecisionReason, "MAL-2025-46974") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	for _, line := range []string{"npm install debug", "npm install debug@^4.3.0", "npm install debug@4.4.3", "npm ci", "pip install debug==4.4.2"} {
		w.expect(w.shell(line).PermissionDecision)
	}
}

func TestANameThatTheStoreLacksIsUnchecked(t *testing.T) {
	w := newWorld(t)
	w.expect(w.shell("npm install left-pad").AdditionalContext)
	w.home += "-empty"
	w.must(os.MkdirAll(string(w.home), 0o700))
	w.expect(w.shell("npm install left-pad").AdditionalContext, "left-pad new latest; advisories unchecked")
}
