package report

// Routes is the pages that a diff reaches. Each changed file gives a route, or is ignored, or is unmapped.
type Routes struct {
	Routes            []Route
	Unmapped, Ignored []string
	Gaps              []Gap
	// Applies is false for a repository with no known web framework and no journey config.
	Applies bool
}

// Route is one page, spelt as its framework does, with a sentence for each change that reaches it.
type Route struct {
	Route   string
	Because []string
}
