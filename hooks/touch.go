package hooks

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/text"
)

// touch is a tool's use of one file, by its absolute path.
type touch struct {
	path   string
	writes bool
	// content or edits say what is written. With neither, that shows only afterwards.
	content *string
	edits   []replacement
	deletes bool
}

// replacement is one edit, in the spellings of the hosts.
type replacement struct {
	OldString  string `json:"old_string"`
	NewString  string `json:"new_string"`
	OldStr     string `json:"old_str"`
	NewStr     string `json:"new_str"`
	ReplaceAll bool   `json:"replace_all"`
}

func (r replacement) before() string { return text.Normal(cmp.Or(r.OldString, r.OldStr)) }
func (r replacement) after() string  { return text.Normal(cmp.Or(r.NewString, r.NewStr)) }

// predicted is the file's content once the tool has run. It is not ok when that cannot be told.
func (t touch) predicted() (content string, ok bool) {
	if t.content != nil {
		return text.Normal(*t.content), true
	}
	return t.replayed(t.edits)
}

// original is the file's content before edits that have been made.
func (t touch) original() (content string, ok bool) {
	var undone []replacement
	for _, edit := range slices.Backward(t.edits) {
		undone = append(undone, replacement{OldString: edit.after(), NewString: edit.before(), ReplaceAll: edit.ReplaceAll})
	}
	return t.replayed(undone)
}

func (t touch) replayed(edits []replacement) (string, bool) {
	content, _ := text.Read(os.DirFS(filepath.Dir(t.path)), filepath.Base(t.path)) // An edit may create the file.
	for _, edit := range edits {
		if !strings.Contains(content, edit.before()) || edit.before() == "" && content != "" {
			return "", false
		}
		times := 1
		if edit.ReplaceAll {
			times = -1
		}
		content = strings.Replace(content, edit.before(), edit.after(), times)
	}
	return content, len(edits) > 0
}

// patchTouches reads Codex's apply_patch, taking each hunk as one replacement. It lists the deleted files apart.
func patchTouches(patch string, absolute func(string) string) (touches []touch, deleted []string) {
	for _, section := range strings.Split("\n"+patch, "\n*** ")[1:] {
		header, body, _ := strings.Cut(section, "\n")
		switch verb, name, _ := strings.Cut(header, ": "); verb {
		case "Add File":
			touches = append(touches, touch{path: absolute(name), writes: true, content: new(hunk(body).NewString)})
		case "Update File":
			touches = append(touches, touch{path: absolute(name), writes: true, edits: hunks(body)})
		case "Delete File":
			deleted = append(deleted, absolute(name))
		}
	}
	return touches, deleted
}

func hunks(body string) []replacement {
	var edits []replacement
	for part := range strings.SplitSeq("\n"+body, "\n@@") {
		// The rest of an "@@" line only says where to look.
		if _, lines, _ := strings.Cut(part, "\n"); lines != "" {
			edits = append(edits, hunk(lines))
		}
	}
	return edits
}

func hunk(lines string) replacement {
	var before, after []string
	for line := range strings.SplitSeq(lines, "\n") {
		sign, rest := line[:min(len(line), 1)], line[min(len(line), 1):]
		if sign != "+" {
			before = append(before, rest)
		}
		if sign != "-" {
			after = append(after, rest)
		}
	}
	return replacement{OldString: strings.Join(before, "\n"), NewString: strings.Join(after, "\n")}
}
