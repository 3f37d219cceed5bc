package npm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/npmspec"
	"github.com/blastradius/blastradius/internal/relock"
)

// writeYarn moves packages to exact versions, for which neither Yarn has a command that writes only the lockfile.
// Yarn first locks those versions in a project of their own. Their entries are then filed under the ranges that
// the old ones had, and Yarn completes and rewrites the result.
func writeYarn(c *relock.Copy, moves []relock.Move, berry bool, install func() error) error {
	seeds := map[string]string{}
	for i, move := range moves {
		seeds[seedName(i)] = "npm:" + move.Name + "@" + move.To
	}
	project := map[string]any{"name": "seeds", "private": true, "dependencies": seeds}
	root, _ := jsondoc.Parse(disarmed(c.Source("package.json")))
	if named := root.Get("packageManager"); named != nil {
		project["packageManager"] = named.Text()
	}
	if err := c.Put("package.json", asJSON(project)); err != nil {
		return err
	}
	// The old entries spare Yarn from resolving what the new versions still need.
	if err := c.Put(c.Name(), c.Source(c.Name())); err != nil {
		return err
	}
	if err := install(); err != nil {
		return err
	}
	lock := withSeeds(c, yarnEntries(c.Get(c.Name())), moves, berry)
	if err := c.Clear(); err != nil {
		return err
	}
	if err := fill(c); err != nil {
		return err
	}
	if err := c.Put(c.Name(), lock); err != nil {
		return err
	}
	if err := install(); err != nil {
		return err
	}
	return keepRegistry(c)
}

func seedName(i int) string { return fmt.Sprint("blastradius-seed-", i) }

// yarnEntry is one paragraph of a lockfile. A comment has no descriptors.
type yarnEntry struct {
	descriptors []string
	text, body  string
}

func yarnEntries(lock string) (entries []yarnEntry) {
	for paragraph := range strings.SplitSeq(lock, "\n\n") {
		entry := yarnEntry{text: strings.Trim(paragraph, "\n")}
		key, body, _ := strings.Cut(entry.text, "\n")
		if key, isEntry := strings.CutSuffix(key, ":"); isEntry && strings.Contains(key, "@") {
			entry.body = body
			for name, value := range descriptors(key) {
				entry.descriptors = append(entry.descriptors, name+"@"+value)
			}
		}
		entries = append(entries, entry)
	}
	return entries
}

func (e yarnEntry) hasVersion(version string) bool {
	return slices.ContainsFunc(strings.Split(e.body, "\n"), func(line string) bool {
		return line == "  version: "+version || line == `  version "`+version+`"`
	})
}

// withSeeds gives the repository's lockfile with the seeds' entries in place of the old versions.
func withSeeds(c *relock.Copy, seeded []yarnEntry, moves []relock.Move, berry bool) string {
	entries := yarnEntries(c.Source(c.Name()))
	for i, move := range moves {
		at := slices.IndexFunc(seeded, func(e yarnEntry) bool {
			return slices.ContainsFunc(e.descriptors, func(d string) bool { return strings.HasPrefix(d, seedName(i)+"@") })
		})
		if at < 0 {
			continue // The re-check will find that the package has not moved.
		}
		var wanted []string
		entries = slices.DeleteFunc(entries, func(e yarnEntry) bool {
			isOld := e.hasVersion(move.From) && slices.ContainsFunc(e.descriptors, func(d string) bool { return specOf(d).Name == move.Name })
			if isOld {
				wanted = append(wanted, e.descriptors...)
			}
			return isOld
		})
		for _, descriptor := range append(wanted, directDescriptors(c, move.Name, berry)...) {
			isTaken := slices.ContainsFunc(entries, func(e yarnEntry) bool { return slices.Contains(e.descriptors, descriptor) })
			if !isTaken && admits(specOf(descriptor).Range, move.To) && !strings.Contains(descriptor, "@patch:") {
				entries = append(entries, yarnEntry{descriptors: []string{descriptor}, text: fmt.Sprintf("%q:\n%s", descriptor, seeded[at].body)})
			}
		}
		if !berry {
			// An entry that nothing asks for makes Yarn 1 write the file again.
			entries = append(entries, yarnEntry{text: fmt.Sprintf("%q:\n%s", seedName(i)+"@0.0.0", seeded[at].body)})
		}
	}
	var lock strings.Builder
	for _, entry := range entries {
		lock.WriteString(entry.text + "\n\n")
	}
	return lock.String()
}

func specOf(descriptor string) npmspec.Spec { return npmspec.Parse(npmspec.Split(descriptor)) }

// directDescriptors are the manifests' requests for a package, which may have just been raised.
func directDescriptors(c *relock.Copy, name string, berry bool) (found []string) {
	protocol := ""
	if berry {
		protocol = "npm:"
	}
	for _, manifest := range c.Manifests("package.json") {
		root, _ := jsondoc.Parse(c.Source(manifest))
		for request := range npmRequests(root) {
			if value := request.Value.Text(); request.Key == name && !strings.Contains(value, ":") {
				found = append(found, name+"@"+protocol+value)
			}
		}
	}
	return found
}
