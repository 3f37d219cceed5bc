package load

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/text"
)

// File reads one path. Whatever goes wrong becomes a gap in its facts.
func (l Loader) File(files fs.FS, name string) dep.File { return l.file(files, name, nil) }

// FileAs reads one path as it would be with this content.
func (l Loader) FileAs(files fs.FS, name, content string) dep.File {
	return l.file(files, name, &content)
}

func (l Loader) file(files fs.FS, name string, given *string) dep.File {
	format, matched := l.format(name)
	file := dep.File{Path: name, Inputs: dep.Inputs{Format: formatMark(format), Stamps: map[string]string{}}}
	read := func(other string) (string, error) {
		other = path.Clean(other)
		if !fs.ValidPath(other) {
			return "", fmt.Errorf("%s: %w", other, fs.ErrNotExist)
		}
		if l.Exclude.Paths.MatchPath(other) {
			return "", dep.ErrExcluded
		}
		if other == name && given != nil {
			return *given, nil
		}
		file.Inputs.Stamps[other] = settledStamp(files, other)
		return text.Read(files, other)
	}
	content, err := read(name)
	if err == nil {
		err = parse(format, dep.Source{Path: name, Text: content, Read: read}, &file.Facts)
	}
	if err != nil {
		file.Gaps = append(file.Gaps, Unreadable(err, format.Types))
	} else if !matched || len(file.UnresolvedLines()) > 0 {
		file.Capture.Digest = fmt.Sprintf("%.12x", sha256.Sum256([]byte(content)))
	}
	for i := range file.Gaps {
		file.Gaps[i].Types = cmp.Or(file.Gaps[i].Types, format.Types)
	}
	fillPlaces(&file, content)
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
	if (err != nil || len(facts.Gaps) == 0) && strings.Contains(source.Text, "\x00") {
		return errors.New("it holds NUL bytes, as binary files and UTF-16 without a byte order mark do: save it as UTF-8")
	}
	return err
}
