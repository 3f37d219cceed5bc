package pub

import (
	"errors"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tree"
)

// readLock gives no edges, since the lockfile has none.
func readLock(b *lockfile.Builder) error {
	root, err := parseMap(b.Text)
	if err != nil {
		return err
	}
	usual := usualServer(root.Get("packages"))
	for _, field := range root.Get("packages").Entries() {
		entry, index := field.Value, dep.Local
		locked := dep.Package{Name: field.Key, Version: entry.Get("version").Text()}
		switch source := entry.Get("source").Text(); {
		case locked.Version == "":
			b.Missing(field.Line)
		case source == "path" || source == "sdk":
		default:
			if source == "git" {
				locked.Origin = dep.Git
			} else if entry.Get("description", "url").Text() != usual {
				locked.Origin = dep.PrivateRegistry
			}
			index = b.Add(field.KeyToken(), entry.Get("version").Token(), locked)
			b.Describe(index, "", "sha256:"+entry.Get("description", "sha256").Text())
		}
		offer := b.Need(field.Key, "", index, dep.Production)
		offer.Forced = entry.Get("dependency").Text() == "direct overridden"
		b.Lock.Offers = append(b.Lock.Offers, offer)
	}
	if root.Get("sdks") == nil && root.Get("sdk") == nil {
		return errors.New("it does not end with its SDKs: the file is truncated, so run `dart pub get`")
	}
	return nil
}

// usualServer is the one that most packages come from: the public one, or a mirror of it.
func usualServer(packages *tree.Node) string {
	counts, usual := map[string]int{}, ""
	for _, field := range packages.Entries() {
		if field.Value.Get("source").Text() != "hosted" {
			continue
		}
		server := field.Value.Get("description", "url").Text()
		counts[server]++
		if counts[server] > counts[usual] {
			usual = server
		}
	}
	return usual
}
