package images

import (
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
)

// Definitions lists the values that a variable may take a tag from: those that end a word, as in ARG TAG=1.2.3 or ${TAG:-1.2.3}.
func Definitions(text, tag string) (tokens []tree.Token) {
	const most = 20
	for line := range tree.Whole(text).Split("\n") {
		if tag == "" || len(tokens) >= most || strings.HasPrefix(strings.TrimSpace(line.Text), "#") {
			continue
		}
		for word := range line.Split(" ") {
			word = word.Trim("\"'},]\t")
			before, isTag := strings.CutSuffix(word.Text, tag)
			if isTag && (before == "" || strings.ContainsAny(before[len(before)-1:], "=:-\"'[")) {
				tokens = append(tokens, word.Suffix(tag))
			}
		}
	}
	return tokens
}
