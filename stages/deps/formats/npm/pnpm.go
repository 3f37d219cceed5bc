package npm

import (
	"cmp"
	"errors"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/npmspec"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

// pnpmLock is one document. See https://github.com/pnpm/spec/tree/master/lockfile.
type pnpmLock struct {
	*lockfile.Builder
	root  *tree.Node
	major int
	// nodes has an index for each key that a dependency can name.
	nodes map[string]int32
	key   []byte
}

// readPNPM reads every document: pnpm 11 locks its own tools in the first, and the project in the second.
func readPNPM(b *lockfile.Builder) error {
	documents, err := yamldoc.ScanLockfile(b.Text, isUnreadByPNPM)
	for _, root := range documents {
		p := pnpmLock{Builder: b, root: root, major: b.CheckVersion(root.Get("lockfileVersion"), 9)}
		if root.Get("lockfileVersion") == nil {
			return errors.New("it is not a pnpm lockfile: it has no lockfileVersion")
		}
		p.readPackages()
		p.readImporters()
	}
	if err == nil && len(documents) == 0 {
		return errors.New("the file is empty but for comments: run `pnpm install` to fill it")
	}
	return err
}

func isUnreadByPNPM(section, key string) bool {
	switch key {
	case "engines", "cpu", "os", "libc", "hasBin", "optional", "peerDependencies", "peerDependenciesMeta", "transitivePeerDependencies":
		return section == "packages" || section == "snapshots"
	default:
		return false
	}
}

func (p *pnpmLock) readPackages() {
	entries := p.root.Get("packages").Entries()
	p.Reserve(len(entries))
	p.nodes = make(map[string]int32, len(entries))
	for _, entry := range entries {
		p.nodes[entry.Key] = p.addPackage(entry)
	}
	if p.major >= 7 {
		entries = p.root.Get("snapshots").Entries()
		p.addSnapshots(entries)
	}
	for _, entry := range entries {
		from, known := p.nodes[entry.Key]
		for request, scope := range npmRequests(entry.Value) {
			if scope == dep.Peer || !known {
				continue
			}
			if to, ok := p.find(request.Key, request.Value.Text(), request.Line); ok {
				p.Connect(from, to)
			}
		}
	}
}

// addSnapshots replaces the packages' keys with those of their variants, one for each set of peers.
func (p *pnpmLock) addSnapshots(snapshots []tree.Field) {
	packages := p.nodes
	p.nodes = make(map[string]int32, len(snapshots))
	for _, snapshot := range snapshots {
		key, _, _ := strings.Cut(snapshot.Key, "(")
		index, ok := packages[key]
		if !ok {
			index, ok = packages[snapshot.Key]
		}
		if ok && snapshot.Value.Is(tree.Map) {
			p.nodes[snapshot.Key] = index
		} else {
			p.Missing(snapshot.Line)
		}
	}
}

func (p *pnpmLock) addPackage(entry tree.Field) int32 {
	resolution := entry.Value.Get("resolution")
	name, source := p.splitKey(entry)
	switch {
	case resolution == nil:
		p.Missing(entry.Line)
	case resolution.Get("directory") != nil || strings.HasPrefix(source.Range, "runtime:"):
		return dep.Local // A runtime, such as Node itself, is no package either.
	case resolution.Get("repo") != nil:
		source.Origin = dep.Git
	}
	locked := dep.Package{Name: name, Version: cmp.Or(entry.Value.Get("version").Text(), source.Range), Origin: source.Origin}
	key, _, _ := entry.KeyToken().TrimPrefix("/").Cut("(")
	index := p.Add(key.Prefix(name), key.Suffix(locked.Version), locked)
	p.Describe(index, "", resolution.Get("integrity").Text())
	return index
}

// splitKey reads "name@1.0.0" (9), "/name@1.0.0(peers)" (6), "/name/1.0.0_peers" (5), and the addresses that 5 and 6 use as keys.
func (p *pnpmLock) splitKey(entry tree.Field) (string, npmspec.Spec) {
	key, _, _ := strings.Cut(entry.Key, "(")
	key, plain := strings.CutPrefix(key, "/")
	if !plain && p.major < 7 {
		_, afterHost, _ := strings.Cut(key, "/")
		own, version := entry.Value.Get("name").Text(), entry.Value.Get("version").Text()
		if own != "" && !strings.HasPrefix(afterHost, own+"/"+version) && !strings.HasPrefix(afterHost, own+"@"+version) {
			return own, npmspec.Parse(own, cmp.Or(entry.Value.Get("resolution", "tarball").Text(), key))
		}
		key = afterHost // It is from another registry than the default one.
	}
	name, version := npmspec.Split(key)
	if p.major < 6 {
		cut := strings.LastIndexByte(key, '/')
		name = key[:max(cut, 0)]
		version, _, _ = strings.Cut(key[cut+1:], "_")
	}
	return name, npmspec.Parse(name, version)
}

// find follows a dependency's value, which is the end of a key or, for an alias or address, a whole one.
func (p *pnpmLock) find(name, value string, line int) (int32, bool) {
	if strings.HasPrefix(value, "link:") {
		return dep.Local, true
	}
	p.key = p.key[:0]
	if p.major < 7 {
		p.key = append(p.key, '/')
	}
	separator := byte('@')
	if p.major < 6 {
		separator = '/'
	}
	p.key = append(append(append(p.key, name...), separator), value...)
	index, ok := p.nodes[string(p.key)]
	if !ok {
		index, ok = p.nodes[value]
		if !ok {
			p.Missing(line)
		}
	}
	return index, ok
}
