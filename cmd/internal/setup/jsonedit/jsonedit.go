// Package jsonedit adds values to a JSON file and removes them, leaving every other byte where it was.
package jsonedit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

const byteOrderMark = "\ufeff"

// Path leads from the top of a document through keys, and through positions in lists.
type Path []string

// Document is a file whose top is an object.
type Document struct {
	root          hujson.Value
	mark, newline string
}

// Parse accepts comments and trailing commas, and takes a blank file for an empty object.
// The caller has bounded its depth.
func Parse(content string) (*Document, error) {
	d := &Document{newline: "\n"}
	if strings.HasPrefix(content, byteOrderMark) {
		d.mark = byteOrderMark
	}
	if strings.Contains(content, "\r\n") {
		d.newline = "\r\n"
	}
	content = content[len(d.mark):]
	if strings.TrimSpace(content) == "" {
		content = "{}" + d.newline
	}
	var err error
	d.root, err = hujson.Parse([]byte(content))
	return d, err
}

func (d *Document) String() string { return d.mark + string(d.root.Pack()) }

// Set adds a key that its object lacks.
func (d *Document) Set(path Path, value any) error {
	return d.add(path[:len(path)-1], &hujson.Object{}, path[len(path)-1], value)
}

// Append adds a value to the end of a list.
func (d *Document) Append(path Path, value any) error { return d.add(path, &hujson.Array{}, "", value) }

// add puts a value into the container at a path, and first makes what is missing on the way there.
func (d *Document) add(path Path, empty hujson.ValueTrimmed, key string, value any) error {
	if d.find(path) == nil {
		if err := d.Set(path, nil); err != nil {
			return err
		}
	}
	parent := d.find(path)
	if parent.Value.Kind() == 'n' {
		parent.Value = empty
	}
	if parent.Value.Kind() != empty.Kind() {
		return fmt.Errorf("%s is not %s", cmp.Or(strings.Join(path, "."), "its top"), map[hujson.Kind]string{'{': "an object", '[': "a list"}[empty.Kind()])
	}
	c := open(parent)
	lead := d.lead(c, len(path))
	entry, err := d.render(value, lead)
	if err != nil {
		return err
	}
	if len(c.entries) == 0 && lead != "" {
		c.end = append(comments(c.end), d.indented(len(path))...)
	}
	c.push(key, entry, lead, d.newline)
	return nil
}

// lead is the white space before a new entry: that of the last one, else one step in from the container.
func (d *Document) lead(c *container, depth int) string {
	switch top := open(&d.root); {
	case len(c.entries) > 0:
		return spacing(c.entries[len(c.entries)-1].lead)
	case depth > 0 && !strings.Contains(spacing(top.entries[0].lead), "\n"):
		return ""
	default:
		return d.indented(depth + 1)
	}
}

func (d *Document) indented(depth int) string { return d.newline + strings.Repeat(d.step(), depth) }

func (d *Document) step() string {
	if top := open(&d.root); len(top.entries) > 0 {
		return cmp.Or(strings.TrimLeft(spacing(top.entries[0].lead), "\r\n"), "  ")
	}
	return "  "
}

func (d *Document) render(value any, lead string) (hujson.Value, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if strings.Contains(lead, "\n") {
		encoder.SetIndent(strings.TrimLeft(lead, "\r\n"), d.step())
	}
	if err := encoder.Encode(value); err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(bytes.ReplaceAll(bytes.TrimSpace(text.Bytes()), []byte("\n"), []byte(d.newline)))
}

// Remove takes out the value at a path, with the containers that this leaves empty.
// One that the original had too stays, as the original spelt it.
func (d *Document) Remove(path Path, original *Document) {
	above := path[:len(path)-1]
	parent := d.find(above)
	c := open(parent)
	c.drop(c.position(path[len(path)-1]))
	if len(c.entries) > 0 {
		return
	}
	switch was := original.find(above); {
	case was != nil && len(open(was).entries) == 0 && bytes.Equal(comments(open(was).end), comments(c.end)):
		parent.Value = was.Clone().Value
	case c.blank() && len(above) > 0:
		d.Remove(above, original)
	}
}

// Blank reports whether the document holds neither a value nor a comment.
func (d *Document) Blank() bool {
	return open(&d.root).blank() && len(comments(d.root.BeforeExtra))+len(comments(d.root.AfterExtra)) == 0
}

func (d *Document) find(path Path) *hujson.Value {
	value := &d.root
	for _, step := range path {
		c := open(value)
		i := c.position(step)
		if i < 0 {
			return nil
		}
		if object, ok := value.Value.(*hujson.Object); ok {
			value = &object.Members[i].Value
		} else {
			value = &value.Value.(*hujson.Array).Elements[i]
		}
	}
	return value
}

// position is -1 for none. Of two equal keys the last counts, as it does for the hosts.
func (c *container) position(step string) int {
	for i, e := range slices.Backward(c.entries) {
		if name, ok := e.name.Value.(hujson.Literal); ok && name.String() == step || !ok && strconv.Itoa(i) == step {
			return i
		}
	}
	return -1
}

// Text is a value as it is written; empty for none.
func (d *Document) Text(path ...string) string {
	if value := d.find(path); value != nil {
		return hujson.Value{Value: value.Value}.String()
	}
	return ""
}
