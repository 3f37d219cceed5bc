package setup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/cmd/internal/setup/jsonedit"
	"github.com/blastradius/blastradius/internal/tree"
)

// settings is one of a host's files, as it is now.
type settings struct {
	snapshot
	host host
	path string
	root *tree.Node
	// ours is our part of it, and places says where each of those hooks stands.
	ours   wiring
	places []jsonedit.Path
}

func (m Machine) read(h host, path string) (settings, error) {
	s := settings{host: h, path: path}
	var err error
	if s.snapshot, err = readSnapshot(path); err == nil {
		s.root, err = h.parse(path, s.content)
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	s.ours, s.places = m.found(h, path, s.root)
	return s, nil
}

// without is the file less our part. The original says which empty things were there before us.
func (s settings) without(original snapshot) (snapshot, error) {
	if s.ours.equals(wiring{}) {
		return s.snapshot, nil
	}
	remove := s.withoutJSON
	if isTOML(s.path) {
		remove = s.withoutTOML
	}
	content, blank, err := remove(original.content)
	if blank && strings.Trim(original.content, "\ufeff \t\r\n") == "" {
		return original, err
	}
	return snapshot{content, true}, err
}

func (s settings) withoutJSON(original string) (content string, blank bool, err error) {
	doc, docErr := jsonedit.Parse(s.content)
	was, err := jsonedit.Parse(original)
	if err := errors.Join(docErr, err); err != nil {
		return "", false, err
	}
	for _, place := range slices.Backward(s.places) {
		// A group that holds nothing but our hook is ours, matcher and all.
		if len(place) > 3 && s.ownsGroup(place[:3]) {
			if place[4] != "0" {
				continue
			}
			place = place[:3]
		}
		doc.Remove(place, was)
	}
	if s.ours.server != (server{}) {
		doc.Remove(serverPath(s.path), was)
	}
	// The version that we added stays if the user has added hooks since, which need it too.
	if s.host.flat && len(s.places) > 0 && doc.Text("version") != "" && was.Text("version") == "" && doc.Text("hooks") == was.Text("hooks") {
		doc.Remove(jsonedit.Path{"version"}, was)
	}
	return doc.String(), doc.Blank(), nil
}

func (s settings) ownsGroup(group jsonedit.Path) bool {
	position, _ := strconv.Atoi(group[2])
	ours := slices.DeleteFunc(slices.Clone(s.places), func(place jsonedit.Path) bool { return !slices.Equal(place[:3], group) })
	return len(ours) == len(s.root.Get(group[:2]...).Elements()[position].Get("hooks").Elements())
}

// with adds a wiring to the content that without gave.
func (s settings) with(bare snapshot, w wiring) (snapshot, error) {
	if w.equals(wiring{}) {
		return bare, nil
	}
	if w.server != (server{}) && s.ours.server == (server{}) && s.root.Get(serverPath(s.path)...) != nil {
		return bare, fmt.Errorf("it has an MCP server called %s that starts another program: remove or rename that", name)
	}
	add := s.withJSON
	if isTOML(s.path) {
		add = withTOML
	}
	content, err := add(bare.content, w)
	return snapshot{content, true}, err
}

func (s settings) withJSON(content string, w wiring) (string, error) {
	doc, err := jsonedit.Parse(content)
	if err != nil {
		return "", err
	}
	if s.host.flat && len(w.hooks) > 0 && doc.Text("version") == "" {
		err = doc.Set(jsonedit.Path{"version"}, 1)
	}
	for _, registered := range w.hooks {
		err = cmp.Or(err, doc.Append(jsonedit.Path{"hooks", registered.name}, s.host.entry(registered)))
	}
	if w.server != (server{}) {
		err = cmp.Or(err, doc.Set(serverPath(s.path), s.host.serverEntry(w.server)))
	}
	return doc.String(), err
}
