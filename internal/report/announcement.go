package report

// Announcement is one message about alerts that are new to a channel.
type Announcement struct {
	// Alerts are ranked.
	Alerts []Alert
	// First marks what was open when the channel began, which is summed up.
	First bool
}

// Round is what one poll of the index found.
type Round struct {
	Open, Repositories int
	// Closed counts the announced alerts that are no longer open, one for each repository.
	Closed int
	Gaps   []Gap
}
