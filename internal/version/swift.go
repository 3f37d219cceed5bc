package version

// Swift is SemVer. Package.swift gives its requirements as calls, which its reader writes as comparisons.
func Swift() *Scheme { return withOrder(&Scheme{parse: parseSemantic, read: readGem}, hasHyphen) }
