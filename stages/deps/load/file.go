package load

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/text"
)

// File reads one path that a format matches. Whatever goes wrong becomes a gap in its facts.
func (l Loader) File(files fs.FS, name string) dep.File {
	format, _ := l.format(name)
	file := dep.File{Path: name, Inputs: dep.Inputs{Format: formatMark(format), Stamps: map[string]string{}}}
	read := func(other string) (string, error) {
		other = path.Clean(other)
		if !fs.ValidPath(other) || l.Exclude.Paths.MatchPath(other) {
			return "", fmt.Errorf("%s: %w", other, fs.ErrNotExist)
		}
		file.Inputs.Stamps[other] = settledStamp(files, other)
		return text.Read(files, other)
	}
	content, err := read(name)
	if err == nil {
		err = parse(format, dep.Source{Path: name, Text: content, Read: read}, &file.Facts)
	}
	if err != nil {
		reason := dep.Unreadable + strings.ReplaceAll(err.Error(), "\n", "; ")
		file.Gaps = append(file.Gaps, dep.Gap{Reason: reason, Decisive: format.Decisive})
	}
	fillPlaces(&file, content)
	if len(l.Exclude.Artifacts) > 0 {
		file.Remove(l.Exclude.Artifact)
	}
	return file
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
