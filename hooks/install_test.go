package hooks

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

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

func TestEveryWayToInstallAManifestIsHeld(t *testing.T) {
	w := newWorld(t)
	w.write("web/mono/package.json", `{"workspaces": ["packages/*"], "scripts": {"setup": "npm ci"}}`)
	w.write("web/mono/packages/app/package.json", `{"name": "app", "dependencies": {"debug": "4.4.2"}}`)
	w.write("web/clean/package.json", `{"name": "clean"}`)
	for _, line := range []string{
		"npm --prefix mono/packages/app install", "cd mono && yarn", "pnpm -C mono --filter app install", "cd mono && npm run setup",
		"npm install ./mono/packages/app",
	} {
		if got := w.shell(line); got.PermissionDecision != "ask" || strings.Count(got.PermissionDecisionReason, "MAL-2025-46974") != 1 {
			t.Errorf("%s: got %+v", line, got)
		}
	}
	for _, line := range []string{"npm --prefix clean install", "cd mono && yarn --version", "cd mono && npm test"} {
		w.expect(w.shell(line).PermissionDecision)
	}
}

func TestRequirementsAreFollowedFromTheFileThatIsNamed(t *testing.T) {
	w := newWorld(t)
	malware := `{"id": "MAL-1", "modified": "2026-09-01T00:00:00Z", "affected": [{"package": {"ecosystem": "PyPI", "name": "evil"}, "versions": ["1.0"]}]}`
	_, err := w.env().Advisories().Import(t.Context(), fstest.MapFS{"PyPI/MAL-1.json": {Data: []byte(malware)}}, "")
	w.must(err)
	w.write("web/deps.txt", "-r sub/requirements.txt")
	w.write("web/sub/requirements.txt", "evil==1.0")
	w.write("web/sub/requirements-safe.txt", "good==1.0")
	w.expect(w.shell("pip install -r deps.txt").PermissionDecisionReason, "MAL-1")
	w.expect(w.shell("uv pip sync sub/requirements.txt").PermissionDecisionReason, "MAL-1")
	w.expect(w.shell("pip install -r sub/requirements-safe.txt").PermissionDecision)
}

func TestANameThatTheStoreLacksIsUnchecked(t *testing.T) {
	w := newWorld(t)
	w.expect(w.shell("npm install left-pad").AdditionalContext)
	w.home += "-empty"
	w.must(os.MkdirAll(string(w.home), 0o700))
	w.expect(w.shell("npm install left-pad").AdditionalContext, "left-pad new latest; advisories unchecked")
}
