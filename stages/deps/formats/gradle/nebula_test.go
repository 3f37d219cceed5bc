package gradle

import (
	"testing"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lockfile"
)

func TestTheLockfileOfESPIDFIsNotTakenForADamagedOne(t *testing.T) {
	b := lockfile.NewBuilder(ecosystem.MavenPackage)
	b.Text = "dependencies:\n  idf: {version: 5.1.0}\nmanifest_hash: 0f3a\ntarget: esp32\n"
	if err := readNebulaLock(b); err != nil || len(b.Lock.Packages) > 0 {
		t.Errorf("got %v and %v", b.Lock.Packages, err)
	}
}
