package verify

import (
	"encoding/json"
	"fmt"
	"slices"
)

const replayVersion = 1

// Replay is what a model did for the steps of one journey. The zero value is empty.
type Replay struct {
	entries []*entry
}

// entry is one step, as it last passed.
type entry struct {
	Step  string `json:"step"`
	Moves []move `json:"actions,omitempty"`
	// Passed is the digest of the step and the page that a model passed; empty for a step that needed none.
	Passed string `json:"passed_on"`
	// taken is set once a step of this run has claimed the entry.
	taken bool
}

type replayFile struct {
	Version int      `json:"version"`
	Steps   []*entry `json:"steps"`
}

// entry gives the first entry for a sentence that no step has claimed, or a new one.
func (r *Replay) entry(step string) *entry {
	i := slices.IndexFunc(r.entries, func(e *entry) bool { return e.Step == step && !e.taken })
	if i < 0 {
		i, r.entries = len(r.entries), append(r.entries, &entry{Step: step})
	}
	r.entries[i].taken = true
	return r.entries[i]
}

func (e *entry) known() bool { return e.Passed != "" }

// skip drops the first saved moves if they were just made without a model. A step that was saved before its first
// words became plain has those moves in its entry, and they must not be made twice.
func (e *entry) skip(done []move) {
	isSame := func(a, b move) bool {
		return a.Verb == b.Verb && a.Target == b.Target && a.To == b.To && a.Value == b.Value
	}
	if len(done) <= len(e.Moves) && slices.EqualFunc(done, e.Moves[:len(done)], isSame) && !asksToRepeat().MatchString(e.Step) {
		e.Moves = e.Moves[len(done):]
	}
}

func (e *entry) forget() { e.Moves, e.Passed = nil, "" }

// Prune drops the entries of steps that the journey no longer has. It is for one that was taken to its end.
func (r *Replay) Prune() {
	r.entries = slices.DeleteFunc(r.entries, func(e *entry) bool { return !e.taken })
}

// IsEmpty reports whether there is nothing worth a file.
func (r *Replay) IsEmpty() bool { return !slices.ContainsFunc(r.entries, (*entry).known) }

// MarshalJSON keeps the place of a plain step that shares its sentence with a saved one.
func (r *Replay) MarshalJSON() ([]byte, error) {
	return json.Marshal(replayFile{replayVersion, slices.DeleteFunc(slices.Clone(r.entries), func(e *entry) bool {
		return !slices.ContainsFunc(r.entries, func(other *entry) bool { return other.Step == e.Step && other.known() })
	})})
}

// UnmarshalJSON implements json.Unmarshaler.
func (r *Replay) UnmarshalJSON(content []byte) error {
	var file replayFile
	if err := json.Unmarshal(content, &file); err != nil {
		return err
	} else if file.Version != replayVersion {
		return fmt.Errorf("version %d is not known", file.Version)
	}
	r.entries = slices.DeleteFunc(file.Steps, func(e *entry) bool { return e == nil })
	return nil
}
