package journey

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/tree"
)

func given(node *tree.Node) bool { return node != nil && node.Kind != tree.Null }

func (d *document) text(parent *tree.Node, key string) string {
	node := parent.Get(key)
	if given(node) && !node.Is(tree.Scalar) {
		d.fail(node, "%s must be text: put it in quotes", key)
	}
	return strings.TrimSpace(node.Text())
}

// texts lets one value stand for a list of one.
func (d *document) texts(parent *tree.Node, key string) (texts []string) {
	for _, item := range parent.Get(key).OneOrMany() {
		if text := strings.TrimSpace(item.Text()); text != "" {
			texts = append(texts, text)
		} else {
			d.fail(item, "%s must be a list of text", key)
		}
	}
	return texts
}

func (d *document) boolean(parent *tree.Node, key string, fallback bool) bool {
	switch value := d.text(parent, key); strings.ToLower(value) {
	case "":
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
		return false
	default:
		d.fail(parent.Get(key), "%s is %q: use true or false", key, value)
	}
	return fallback
}

func (d *document) number(parent *tree.Node, key string, fallback float64, whole bool) float64 {
	value := d.text(parent, key)
	if value == "" {
		return fallback
	}
	number, err := ParsePositive(value, whole)
	if err != nil {
		d.fail(parent.Get(key), "%s: %v", key, err)
	}
	return number
}

func (d *document) count(parent *tree.Node, key string, fallback int) int {
	return int(d.number(parent, key, float64(fallback), true))
}

// ParsePositive reads a limit.
func ParsePositive(text string, whole bool) (float64, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case err != nil || math.IsNaN(number) || number <= 0:
		return 0, fmt.Errorf("%q is not a number above 0", text)
	case whole && number != math.Trunc(number):
		return 0, fmt.Errorf("%q is not a whole number", text)
	}
	return min(number, math.MaxInt32), nil
}

// Seconds turns a setting into a duration.
func Seconds(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
