package cli

import (
	"encoding/json"
	"os"
	"testing"
)

func TestOneVersionStandsInEveryManifest(t *testing.T) {
	for _, path := range []string{"plugin/.claude-plugin/plugin.json", ".claude-plugin/marketplace.json"} {
		var manifest struct {
			Version string
			Plugins []struct{ Version string }
		}
		content, err := os.ReadFile("../../../" + path)
		if err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(content, &manifest); err != nil {
			t.Fatal(err)
		}
		for _, plugin := range manifest.Plugins {
			manifest.Version += plugin.Version
		}
		if manifest.Version != Version {
			t.Errorf("%s has version %q, want %q", path, manifest.Version, Version)
		}
	}
}
