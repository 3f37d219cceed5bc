package version

// Cargo is SemVer with Cargo's requirements.
func Cargo() *Scheme { return &Scheme{parse: parseSemantic, read: readCargo, compile: compileStrict} }

// readCargo follows https://doc.rust-lang.org/cargo/reference/specifying-dependencies.html:
// a bare version is a caret range.
func readCargo(text string) (branch, bool) {
	b, ok := readList(text, "=", "<", "<=", ">", ">=", "^", "~")
	if !ok {
		return nil, false
	}
	return b.semantic("^")
}
