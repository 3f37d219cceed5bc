package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"time"
)

// Kind says what an expense was for.
type Kind string

// The kinds.
const (
	Injection Kind = "injection"
	// Capture is a request that an agent read files which the parsers could not resolve.
	Capture Kind = "capture"
)

// Expense is text that went to an agent, or that was spared it.
type Expense struct {
	At   time.Time `json:"at"`
	Kind Kind      `json:"kind"`
	// Identity and Folder are kept so that a later exclusion can find the row.
	Repository string `json:"repository"`
	Identity   string `json:"identity"`
	Folder     string `json:"folder"`
	File       string `json:"file,omitempty"`
	Characters int    `json:"characters"`
	// Saved counts the characters that were left out as repeats.
	Saved int `json:"saved,omitempty"`
}

// Spend records an expense.
func (f Folder) Spend(expense Expense) error {
	line, err := json.Marshal(expense)
	if err != nil {
		return err
	}
	return write(f.path(costFolder, dayFile(expense.At)), os.O_APPEND, append(line, '\n'))
}

func dayFile(at time.Time) string { return at.UTC().Format(time.DateOnly) + ".jsonl" }

// Expenses lists those made at or after a time.
func (f Folder) Expenses(since time.Time) ([]Expense, error) {
	var expenses []Expense
	err := f.eachDay(dayFile(since), func(_ string, content []byte) error {
		for line := range bytes.Lines(content) {
			if expense, ok := decode(line); ok && !expense.At.Before(since) {
				expenses = append(expenses, expense)
			}
		}
		return nil
	})
	return expenses, err
}

// Forget removes the unwanted expenses, and the conversations, whose notes may name anything.
func (f Folder) Forget(unwanted func(Expense) bool) error {
	if f == "" {
		return nil
	}
	return errors.Join(os.RemoveAll(f.path(conversationsFolder)), f.eachDay("", func(path string, content []byte) error {
		var kept []byte
		for line := range bytes.Lines(content) {
			if expense, ok := decode(line); ok && !unwanted(expense) {
				kept = append(kept, line...)
			}
		}
		if len(kept) == len(content) {
			return nil
		}
		return write(path, os.O_TRUNC, kept)
	}))
}

func (f Folder) eachDay(first string, visit func(path string, content []byte) error) error {
	days, err := os.ReadDir(f.path(costFolder))
	for _, day := range days {
		if day.Name() < first {
			continue
		}
		content, err := os.ReadFile(f.path(costFolder, day.Name()))
		if err == nil {
			err = visit(f.path(costFolder, day.Name()), content)
		}
		if err != nil {
			return err
		}
	}
	return unlessAbsent(err)
}

// decode is not ok for a line that a full disk cut short.
func decode(line []byte) (expense Expense, ok bool) {
	err := json.Unmarshal(line, &expense)
	return expense, err == nil
}
