package load

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/tree"
)

// File reads one path. Whatever goes wrong becomes a gap in its facts.
func (l Loader) File(files fs.FS, name string) dep.File {
	return l.file(files, name, nil, new(sync.Map))
}

// FileAs reads one path as it would be with this content.
func (l Loader) FileAs(files fs.FS, name, content string) dep.File {
	return l.FileWith(files, name, name, content)
}

// FileWith reads one path as it would be if a file that it depends on had this content.
func (l Loader) FileWith(files fs.FS, name, edited, content string) dep.File {
	return l.file(files, name, &standIn{edited, content}, new(sync.Map))
}

func (l Loader) file(files fs.FS, name string, given *standIn, shared *sync.Map) dep.File {
	format, matched := l.format(name)
	file := dep.File{Path: name, Inputs: dep.Inputs{Format: formatMark(format), Stamps: map[string]string{}}}
	from := inputs{files: files, exclude: l.Exclude.Paths, stamps: file.Inputs.Stamps, name: name, given: given}
	if given == nil && from.canSkip(format) {
		return file
	}
	content, err := from.file(name)
	if err == nil {
		file.Locator = &dep.Locator{File: content}
		source := dep.Source{
			Path: name, Text: content.Text, Read: from.text, Details: l.Details,
			IsExcluded: l.Exclude.Artifact, POMs: l.pomsFor(&file.Inputs), Share: from.sharing(shared),
		}
		err = parse(format, source, &file.Facts)
		file.Locator = nil
	}
	if err != nil {
		file.Gaps = append(file.Gaps, Unreadable(err, format.Types))
	} else if !matched || len(file.UnresolvedLines()) > 0 {
		file.Capture.Digest = fmt.Sprintf("%.12x", sha256.Sum256([]byte(content.Text)))
	}
	for i := range file.Gaps {
		file.Gaps[i].Types = cmp.Or(file.Gaps[i].Types, format.Types)
	}
	file.PlaceReferences()
	slices.SortStableFunc(file.References, func(a, b dep.Reference) int { return cmp.Compare(a.Span.Line, b.Span.Line) })
	if len(l.Exclude.Artifacts) > 0 {
		file.Remove(l.Exclude.Artifact)
	}
	return file
}

// Unreadable is the gap of a whole file or folder that may refer to these types.
func Unreadable(cause error, types report.Types) dep.Gap {
	reason := "cannot be read: " + strings.ReplaceAll(cause.Error(), "\n", "; ")
	return dep.Gap{Kind: report.GapUnreadable, Types: types, Reason: reason, Decisive: dep.HasAdvisories(types)}
}

// parse contains a parser's panic, so that one bad file never ends a run.
func parse(format dep.Format, source dep.Source, facts *dep.Facts) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the %s reader failed on it (%v): please report this", format.Name, fault)
		}
	}()
	err = format.Parse(source, facts)
	if err != nil {
		err = cmp.Or(tree.Conflict(source.Text), err)
	}
	if (err != nil || len(facts.Gaps) == 0) && strings.Contains(source.Text, "\x00") {
		return errors.New("it holds NUL bytes, as binary files and UTF-16 without a byte order mark do: save it as UTF-8")
	}
	return err
}

// Skips reports whether the first bytes of a file show that it has no facts.
func (l Loader) Skips(files fs.FS, name string) bool {
	format, _ := l.format(name)
	return inputs{files: files, stamps: map[string]string{}, name: name}.canSkip(format)
}
