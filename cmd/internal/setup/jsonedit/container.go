package jsonedit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// container is an object or a list, seen alike. Any other value is one with no entries.
type container struct {
	value   *hujson.Value
	entries []entry
	// end is what stands before the closing bracket.
	end []byte
	// trailingComma follows the last entry.
	trailingComma bool
}

type entry struct {
	// lead is the white space and comments before the entry.
	lead []byte
	// name has no value in a list.
	name, value hujson.Value
}

func open(value *hujson.Value) *container {
	c := &container{value: value}
	switch composite := value.Value.(type) {
	case *hujson.Object:
		c.end = composite.AfterExtra
		for _, member := range composite.Members {
			c.entries = append(c.entries, entry{member.Name.BeforeExtra, member.Name, member.Value})
		}
	case *hujson.Array:
		c.end = composite.AfterExtra
		for _, element := range composite.Elements {
			c.entries = append(c.entries, entry{lead: element.BeforeExtra, value: element})
		}
	}
	c.trailingComma = len(c.entries) > 0 && c.entries[len(c.entries)-1].value.AfterExtra != nil
	return c
}

func (c *container) save() {
	if len(c.entries) > 0 {
		last := &c.entries[len(c.entries)-1].value
		if c.trailingComma {
			last.AfterExtra = append(hujson.Extra{}, last.AfterExtra...)
		} else {
			c.end, last.AfterExtra = slices.Concat(last.AfterExtra, c.end), nil
		}
	}
	object, list := &hujson.Object{AfterExtra: c.end}, &hujson.Array{AfterExtra: c.end}
	for _, e := range c.entries {
		e.name.BeforeExtra = e.lead
		object.Members = append(object.Members, hujson.ObjectMember{Name: e.name, Value: e.value})
		e.value.BeforeExtra = e.lead
		list.Elements = append(list.Elements, e.value)
	}
	if c.value.Value.Kind() == '{' {
		c.value.Value = object
	} else {
		c.value.Value = list
	}
}

// push puts the entry after the container's closing comments, which belong to what came before.
func (c *container) push(key string, value hujson.Value, lead, newline string) {
	closing := comments(c.end)
	if len(closing) > 0 && !strings.Contains(lead, "\n") {
		lead = newline + lead
	}
	if lead != "" {
		value.BeforeExtra = hujson.Extra(" ")
	}
	c.entries = append(c.entries, entry{slices.Concat(closing, []byte(lead)), hujson.Value{Value: hujson.String(key)}, value})
	c.end = c.end[len(closing):]
	c.save()
}

// drop hands the comments before the entry to what follows it.
func (c *container) drop(i int) {
	gone := c.entries[i].lead
	c.entries = slices.Delete(c.entries, i, i+1)
	next := &c.end
	if i < len(c.entries) {
		next = &c.entries[i].lead
	}
	// A line comment runs to the end of its line, so that must stay where nothing else ends it.
	if len(comments(gone)) == 0 || bytes.HasPrefix(bytes.TrimLeft(*next, " \t\r"), []byte("\n")) || bytes.HasSuffix(comments(gone), []byte("*/")) {
		gone = comments(gone)
	}
	*next = slices.Concat(gone, *next)
	c.save()
}

func (c *container) blank() bool { return len(c.entries) == 0 && len(comments(c.end)) == 0 }

// comments is a copy of the text between two tokens, up to the end of its last comment.
func comments(extra []byte) []byte { return bytes.Clone(bytes.TrimRight(extra, " \t\r\n")) }

// spacing is the white space that such a text ends with, from its last line break.
func spacing(extra []byte) string {
	space := string(extra[len(comments(extra)):])
	if i := strings.LastIndex(space, "\n"); i >= 0 {
		return space[len(strings.TrimSuffix(space[:i], "\r")):]
	}
	return space
}
