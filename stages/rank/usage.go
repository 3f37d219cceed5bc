package rank

import "github.com/blastradius/blastradius/internal/dep"

// Usage says how widely each canonical artifact is used.
type Usage map[dep.Artifact]Spread

// Spread is how many repositories use an artifact, and whether in more than one version.
type Spread struct {
	Repositories int
	Differs      bool

	lastRepository, firstVersion string
}

// Add counts a repository's pins.
func (u Usage) Add(inventory dep.Inventory) {
	for i := range inventory.Pins {
		pin := &inventory.Pins[i]
		artifact, inUse := pin.Canonical(), label(pin.Reference)
		spread, seen := u[artifact]
		if !seen {
			spread.firstVersion = inUse
		}
		if spread.lastRepository != inventory.Repository {
			spread.lastRepository = inventory.Repository
			spread.Repositories++
		}
		spread.Differs = spread.Differs || inUse != spread.firstVersion
		u[artifact] = spread
	}
}
