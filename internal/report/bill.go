package report

// Bill is what one repository locks: a software bill of materials.
type Bill struct {
	Repository string
	Packages   []BillPackage
	Gaps       []Gap
}

// BillPackage is one version, however many lockfiles have it. Its place is the first.
type BillPackage struct {
	Reference
	// PURL is empty for a package that does not come from its ecosystem's registry.
	PURL string
	// License is as the lockfile writes it.
	License string
	Hashes  []Hash
	// Needs are positions in Bill.Packages.
	Needs []int
}

// Hash is a digest in lower-case hexadecimal, with an algorithm such as "sha256".
type Hash struct{ Algorithm, Hex string }

func (b Bill) Unexamined() []Gap { return b.Gaps }
