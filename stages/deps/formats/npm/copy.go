package npm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/npmspec"
	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/version"
)

// fill gives the copy the lockfile, the manifests without their scripts, the patches, and the harmless lines of .npmrc.
func fill(c *relock.Copy) error {
	for _, name := range c.Manifests("package.json") {
		if err := c.Put(name, disarmed(c.Source(name))); err != nil {
			return err
		}
	}
	if lock := c.Source(c.Name()); strings.Contains(lock, "patch") {
		for _, file := range c.Paths() {
			if extension := path.Ext(file); extension == ".patch" || extension == ".diff" {
				if err := c.Take(c.Relative(file)); err != nil {
					return err
				}
			}
		}
	}
	if err := c.Put(".npmrc", allowedNpmrc(c.Source(".npmrc"))); err != nil {
		return err
	}
	return c.Put(c.Name(), c.Source(c.Name()))
}

// officialManager is a packageManager field that Corepack takes from the makers' own releases.
var officialManager = text.LazyRegexp(`^(?:npm|pnpm|yarn|bun)@\d+\.\d+\.\d+(?:\+sha\d+\.\w+)?$`)

// disarmed keeps the names of scripts, since a lockfile records that a workspace has some.
func disarmed(manifest string) string {
	root, _ := jsondoc.Parse(manifest) // The package manager reports one that is broken.
	for _, script := range root.Get("scripts").Entries() {
		manifest = withField(manifest, []string{"scripts", script.Key}, "exit 0")
	}
	if named := root.Get("packageManager"); named != nil && !officialManager().MatchString(named.Text()) {
		manifest = withField(manifest, []string{"packageManager"}, nil)
	}
	if root.Get("devEngines") != nil {
		manifest = withField(manifest, []string{"devEngines"}, nil)
	}
	return manifest
}

// withField sets a field of a JSON document, or for nil removes it. The rest keeps its layout, which npm copies to the lockfile.
func withField(document string, keys []string, value any) string {
	root, err := hujson.Parse([]byte(document))
	if err != nil {
		return document
	}
	var patch []map[string]any
	escaped := lists.Map(keys, strings.NewReplacer("~", "~0", "/", "~1").Replace)
	for i := range keys {
		pointer := "/" + strings.Join(escaped[:i+1], "/")
		switch {
		case i == len(keys)-1 && value == nil:
			patch = append(patch, map[string]any{"op": "remove", "path": pointer})
		case i == len(keys)-1:
			patch = append(patch, map[string]any{"op": "add", "path": pointer, "value": value})
		case root.Find(pointer) == nil:
			patch = append(patch, map[string]any{"op": "add", "path": pointer, "value": map[string]any{}})
		}
	}
	if root.Patch([]byte(asJSON(patch))) != nil {
		return document
	}
	return root.String()
}

// asJSON is also how YAML settings are written. It takes only maps, lists, strings and booleans, which cannot fail.
func asJSON(value any) string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return encoded.String()
}

// overriding runs a manager while the manifests ask for the moves' exact versions. Table is the path of the overrides in package.json.
func overriding(c *relock.Copy, moves []relock.Move, table []string, overrides map[string]string, run func() error) error {
	manifests := map[string]string{}
	for _, name := range c.Manifests("package.json") {
		manifests[name] = c.Get(name)
		pinned := withExactVersions(manifests[name], moves)
		if name == "package.json" {
			for _, selector := range slices.Sorted(maps.Keys(overrides)) {
				pinned = withField(pinned, append(slices.Clone(table), selector), overrides[selector])
			}
		}
		if err := c.Put(name, pinned); err != nil {
			return err
		}
	}
	if err := run(); err != nil {
		return err
	}
	for name, content := range manifests {
		if err := c.Put(name, content); err != nil {
			return err
		}
	}
	return nil
}

// overridesOf selects the ranges that admit the old version. So that a moved parent's new range does not take the newest,
// it selects those that admit the new one too, unless that would take a later locked version back.
func overridesOf(c *relock.Copy, moves []relock.Move) map[string]string {
	overrides := map[string]string{}
	for _, move := range moves {
		selected := move.From + " || " + move.To
		if slices.ContainsFunc(c.Lock().Packages, func(p dep.Package) bool { return p.Name == move.Name && admits("^"+move.To, p.Version) }) {
			selected = move.From
		}
		overrides[move.Name+"@"+selected] = move.To
	}
	return overrides
}

// withExactVersions narrows the direct ranges that admit a move's version, since npm lets no override contradict one.
func withExactVersions(manifest string, moves []relock.Move) string {
	root, _ := jsondoc.Parse(manifest)
	for _, table := range []string{"dependencies", "optionalDependencies", "devDependencies"} {
		for _, field := range root.Get(table).Entries() {
			spec := npmspec.Parse(field.Key, field.Value.Text())
			for _, move := range moves {
				if spec.Name == move.Name && !spec.Local && admits(spec.Range, move.To) && !strings.Contains(field.Value.Text(), "patch:") {
					manifest = withField(manifest, []string{table, field.Key}, strings.TrimSuffix(field.Value.Text(), spec.Range)+move.To)
				}
			}
		}
	}
	return manifest
}

func admits(spec, release string) bool { return version.NPM().Admits(spec, release) == version.Yes }

func isVersion(c *relock.Copy, wanted string) bool { return admits(wanted, c.Version) }

// npmrcSetting finds a key's name after its scope or address. Nothing else may stand there: npm reads "git ;:registry" as "git".
var npmrcSetting = text.LazyRegexp(`^\s*(?:@[\w.~-]+:|//[\w.~:/@%+-]+:)?([\w-]+) *=[^\r]*$`)

// allowedNpmrc keeps the registries, their written credentials, and the settings that decide what is resolved.
// A line that names a variable is dropped: it could send any of the user's secrets to a host of the repository's choice.
func allowedNpmrc(npmrc string) string {
	allowed := strings.Fields(`registry _authToken _auth _password username always-auth legacy-peer-deps strict-peer-deps install-strategy
		install-links prefer-dedupe before min-release-age auto-install-peers strict-peer-dependencies dedupe-peer-dependents resolution-mode
		resolve-peers-from-workspace-root link-workspace-packages prefer-workspace-packages exclude-links-from-lockfile
		shared-workspace-lockfile lockfile-include-tarball-url peers-suffix-max-length inject-workspace-packages minimum-release-age`)
	var kept strings.Builder
	for line := range strings.Lines(npmrc) {
		setting := npmrcSetting().FindStringSubmatch(line)
		if setting != nil && slices.Contains(allowed, setting[1]) && !strings.Contains(line, "${") {
			fmt.Fprintln(&kept, strings.TrimSpace(line))
		}
	}
	return kept.String()
}

// archiveAddress finds the registry, the scope and the rest of the name in the address of a package's archive.
var archiveAddress = text.LazyRegexp(`(https?://[^\s"',]+?)/((?:@[^/\s"]+(?:/|%2[fF]))?)([^/\s"@]+)/-/`)

// keepRegistry gives new entries the registry that the lockfile has for their package, else the one that it mostly has for their scope.
// A manager writes the one that it asked, which may be the user's mirror. Each entry's hash holds it to the same content.
func keepRegistry(c *relock.Copy) error {
	type use struct{ name, registry string }
	known, counts, usual := map[string]bool{}, map[use]int{}, map[string]string{}
	for _, match := range archiveAddress().FindAllStringSubmatch(c.Source(c.Name()), -1) {
		registry, scope := match[1], match[2]
		known[registry] = true
		for _, name := range []string{scope + match[3], scope} {
			counts[use{name, registry}]++
			if counts[use{name, registry}] > counts[use{name, usual[name]}] {
				usual[name] = registry
			}
		}
	}
	return c.Put(c.Name(), archiveAddress().ReplaceAllStringFunc(c.Get(c.Name()), func(address string) string {
		match := archiveAddress().FindStringSubmatch(address)
		asked, scope := match[1], match[2]
		if known[asked] {
			return address
		}
		return cmp.Or(usual[scope+match[3]], usual[scope], usual[""], asked) + strings.TrimPrefix(address, asked)
	}))
}
