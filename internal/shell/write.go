package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell/world"
)

// Append adds to a file, or makes it.
func (s *Shell) Append(path string, more *world.Content) bool {
	const largestRead = 64 << 10
	return !world.Known(path) || isSink(path) || s.Edit(path, func(old *world.Content) *world.Content {
		text := Unknown
		if old.Origin == "" || s.Follow(path).Size() <= largestRead {
			text = world.Text(old) + more.Text
		}
		return &world.Content{Text: text, Holds: append([]*world.Content{old}, more.Holds...)}
	})
}

// Empty is how a command opens a file for its output. An earlier stage of the pipeline that reads the file may then find nothing.
func (s *Shell) Empty(path string) bool {
	if content := s.Follow(path).Content(); s.In != nil && slices.Contains(slices.Concat(s.In.Holds, s.In.From), content) {
		s.In = NewStream(Unknown)
	}
	return s.Overwrite(path, &world.Content{})
}

// Overwrite replaces the content of a file that a command names. Where the name is unknown in part, any file that fits may be meant.
func (s *Shell) Overwrite(path string, content *world.Content) bool {
	defer s.ByName()()
	switch dir, name := filepath.Split(path); {
	case isSink(path):
	case IsDisk(path):
		s.External("overwrites the disk "+path, "check the device with `lsblk`")
	case world.Known(path):
		return s.Write(path, content)
	case s.Away != "":
		s.Gap("it writes a file " + s.Away + ", which may exist")
	case strings.ReplaceAll(name, Unknown, "") == "" && !world.Known(dir) || path == Unknown:
		s.Blind("overwrites a file whose name cannot be known beforehand")
	case !world.Known(dir):
		s.Gap("it writes into a folder that cannot be known beforehand")
	default:
		for _, node := range s.Candidates(path) {
			s.Write(node.Path(), content)
		}
	}
	return true
}

// Candidates lists what a path may lead to or through, taking its first unknown part for any name.
func (s *Shell) Candidates(path string) (nodes []*world.Node) {
	known, rest, _ := strings.Cut(path, Unknown)
	dir, prefix := filepath.Split(known)
	suffix, _, _ := strings.Cut(rest, string(filepath.Separator))
	suffix = suffix[strings.LastIndex(Unknown+suffix, Unknown):]
	for _, node := range s.Follow(dir).Children() {
		if strings.HasPrefix(node.Name, prefix) && strings.HasSuffix(node.Name, suffix) {
			nodes = append(nodes, node)
		}
	}
	s.Step.Matched, s.Step.Guessed = true, true
	return nodes
}

func isSink(name string) bool {
	return strings.HasPrefix(name, "/dev/") && !IsDisk(name) && !strings.HasPrefix(name, "/dev/shm/") ||
		strings.HasPrefix(name, "/proc/") || strings.HasPrefix(name, "/sys/")
}

// IsDisk reports whether a path names a block device.
func IsDisk(path string) bool {
	name, ok := strings.CutPrefix(path, "/dev/")
	for prefix := range strings.FieldsSeq("sd hd vd xvd nvme mmcblk disk rdisk md mapper/ dm-") {
		if ok && strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
