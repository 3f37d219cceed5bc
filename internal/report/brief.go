package report

// Brief is what an agent should know about the dependencies that it has touched.
type Brief struct {
	// File is empty when the agent named artifacts rather than a file.
	Repository, File string
	// Notices are ranked, and Cut counts those that came after them.
	Notices []Notice
	Cut     int
	// Malware is what the change would bring in. No setting filters it.
	Malware []Finding
	// Breaks are what the change does to the repository's own consumers, ranked.
	Breaks []Finding
	// Gaps are those of the file that keep it from being read.
	Gaps []Gap
}

// Notice is about one artifact.
type Notice struct {
	Type, Name string
	// Pins are how it is held here, and none if the change removes it.
	Pins []Reference
	// Changed says that this is about a change, before which it was held as Was.
	Changed bool
	Was     []Reference
	// Consumers counts the other repositories that use it, and Behind those of them that the change leaves on an earlier version.
	Consumers, Behind int
	// Drift says that one of them holds another version.
	Drift bool
	// Others are the first consumers: those behind, then the worst-pinned.
	Others []Reference
	// Findings reach the pins, worst first. Cleared are those that only reached Was.
	Findings, Cleared []Finding
	// Unchecked says that the advisory store does not cover the name.
	Unchecked bool
}

// Cost sums up what hooks have put into agents' contexts.
type Cost struct {
	Days               int
	Injected, Captured Spending
	// Saved is what was left out as a repeat.
	Saved Spending
	// Files are sorted by cost, highest first.
	Files []FileCost
}

// Spending is so many texts, of so many characters in all.
type Spending struct{ Times, Characters int }

// FileCost is what was injected about one file; File is empty for prompts and install commands.
type FileCost struct {
	Repository, File string
	Spending
}

// CharactersPerToken is an average, for estimates.
const CharactersPerToken = 3.8

// Tokens is an estimate.
func (s Spending) Tokens() int { return int(float64(s.Characters)/CharactersPerToken + 0.5) }

// Add counts one more text, unless it is empty.
func (s *Spending) Add(characters int) {
	if characters > 0 {
		s.Times, s.Characters = s.Times+1, s.Characters+characters
	}
}

func (Cost) Unexamined() []Gap { return nil }
