package pom

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/xmldoc"
)

// Settings are the user's own settings.xml, and then that of their Maven installation.
type Settings struct {
	files        []*xmldoc.Element
	userFolder   string
	installation string
	getenv       func(string) string
}

// Remote is a repository to download from.
type Remote struct {
	ID, URL            string
	Username, Password string
	Headers            map[string]string
	// Public marks Maven Central itself, which is never asked for a private name.
	Public bool
}

// ReadSettings takes a missing file for an empty one.
func ReadSettings(userFolder string, getenv func(string) string) (Settings, error) {
	s := Settings{userFolder: userFolder, installation: findInstallation(getenv), getenv: getenv}
	for _, place := range [][2]string{{userFolder, ".m2"}, {s.installation, "conf"}} {
		if place[0] == "" {
			continue
		}
		folder := filepath.Join(place[0], place[1])
		root, err := readXML(os.DirFS(folder), "settings.xml")
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return s, fmt.Errorf("%s/settings.xml: %w", place[1], err)
		}
		s.files = append(s.files, root)
	}
	return s, nil
}

func readXML(files fs.FS, name string) (*xmldoc.Element, error) {
	content, err := text.Read(files, name)
	if err != nil {
		return nil, err
	}
	return xmldoc.Parse(content)
}

// findInstallation is empty on a machine without Maven.
func findInstallation(getenv func(string) string) string {
	if home := cmp.Or(getenv("MAVEN_HOME"), getenv("M2_HOME")); home != "" {
		return home
	}
	for _, folder := range filepath.SplitList(getenv("PATH")) {
		// A relative folder would let the repository choose the settings.
		if program, err := filepath.EvalSymlinks(filepath.Join(folder, "mvn")); err == nil && filepath.IsAbs(folder) {
			home := filepath.Dir(filepath.Dir(program))
			if info, err := os.Stat(filepath.Join(home, "libexec", "conf")); err == nil && info.IsDir() {
				return filepath.Join(home, "libexec") // Homebrew's layout.
			}
			return home
		}
	}
	return ""
}

func (s Settings) value(element *xmldoc.Element, names ...string) string {
	written := element.Get(names...).Text()
	values := properties{"user.home": s.userFolder}
	for _, part := range strings.Split(written, "${env.")[1:] {
		name, _, _ := strings.Cut(part, "}")
		written = strings.ReplaceAll(written, "${env."+name+"}", s.getenv(name))
	}
	return values.expand(written)
}

func (s Settings) all(list, item string) []*xmldoc.Element {
	var items []*xmldoc.Element
	for _, file := range s.files {
		items = append(items, file.Get(list).All(item)...)
	}
	return items
}

// LocalRepository is the folder in which Maven keeps what it has fetched; empty for none.
func (s Settings) LocalRepository() string {
	for _, file := range s.files {
		if folder := s.value(file, "localRepository"); folder != "" {
			return folder
		}
	}
	if s.userFolder == "" {
		return ""
	}
	return filepath.Join(s.userFolder, ".m2", "repository")
}

// Remotes lists the repositories of the active profiles and then Central, each replaced by its mirror.
func (s Settings) Remotes() ([]Remote, error) {
	named := s.profileRepositories()
	if !slices.ContainsFunc(named, func(r Remote) bool { return r.ID == "central" }) {
		named = append(named, Remote{ID: "central", URL: s.centralURL(), Public: true})
	}
	var remotes []Remote
	for _, remote := range named {
		if mirror := s.mirrorOf(remote); mirror.Get("blocked").Text() == "true" {
			continue
		} else if mirror != nil {
			remote = Remote{ID: s.value(mirror, "id"), URL: s.value(mirror, "url")}
		}
		if remote.URL == "" || slices.ContainsFunc(remotes, func(r Remote) bool { return r.URL == remote.URL }) {
			continue
		}
		if err := s.authenticate(&remote); err != nil {
			return nil, err
		}
		remotes = append(remotes, remote)
	}
	if len(remotes) == 0 {
		return nil, errors.New("there is no repository to download from: install Maven, or name a mirror in ~/.m2/settings.xml")
	}
	return remotes, nil
}

func (s Settings) profileRepositories() []Remote {
	var named []Remote
	profiles := s.all("profiles", "profile")
	for i, active := range activeProfiles(profiles) {
		isThis := func(listed *xmldoc.Element) bool { return listed.Text() == profiles[i].Get("id").Text() }
		if !active && !slices.ContainsFunc(s.all("activeProfiles", "activeProfile"), isThis) {
			continue
		}
		for _, repository := range profiles[i].Get("repositories").All("repository") {
			named = append(named, Remote{ID: s.value(repository, "id"), URL: s.value(repository, "url")})
		}
	}
	return named
}

// centralURL reads the POM that the user's Maven makes the parent of all others. It is empty without Maven.
func (s Settings) centralURL() string {
	if s.installation == "" {
		return ""
	}
	jars, _ := fs.Glob(os.DirFS(s.installation), "lib/maven-model-builder*.jar") // The pattern is well formed.
	for _, jar := range jars {
		archive, err := zip.OpenReader(filepath.Join(s.installation, jar))
		if err != nil {
			continue
		}
		root, _ := readXML(archive, "org/apache/maven/model/pom-4.0.0.xml") // Without it there is no default.
		archive.Close()
		return root.Get("repositories", "repository", "url").Text()
	}
	return ""
}

// mirrorOf prefers a mirror of this very repository to one with a pattern.
// See https://maven.apache.org/guides/mini/guide-mirror-settings.html.
func (s Settings) mirrorOf(remote Remote) *xmldoc.Element {
	var first *xmldoc.Element
	for _, mirror := range s.all("mirrors", "mirror") {
		patterns := s.value(mirror, "mirrorOf")
		if patterns == remote.ID {
			return mirror
		}
		if first == nil && isMirrored(remote, patterns) {
			first = mirror
		}
	}
	return first
}

func isMirrored(remote Remote, patterns string) bool {
	address, err := url.Parse(remote.URL)
	if err != nil {
		address = &url.URL{}
	}
	isExternal := address.Scheme != "file" && address.Hostname() != "localhost" && address.Hostname() != "127.0.0.1"
	mirrored := false
	for pattern := range strings.SplitSeq(patterns, ",") {
		switch strings.TrimSpace(pattern) {
		case "!" + remote.ID:
			return false
		case remote.ID, "*":
			mirrored = true
		case "external:*":
			mirrored = mirrored || isExternal
		case "external:http:*":
			mirrored = mirrored || isExternal && address.Scheme == "http"
		}
	}
	return mirrored
}

func (s Settings) authenticate(remote *Remote) error {
	for _, server := range s.all("servers", "server") {
		if s.value(server, "id") != remote.ID {
			continue
		}
		remote.Username, remote.Password = s.value(server, "username"), s.value(server, "password")
		if strings.HasPrefix(remote.Password, "{") && strings.HasSuffix(remote.Password, "}") {
			return fmt.Errorf("the password of the server %q in settings.xml is encrypted: give it as ${env.NAME}", remote.ID)
		}
		remote.Headers = map[string]string{}
		for _, header := range server.Get("configuration", "httpHeaders").Elements() {
			remote.Headers[s.value(header, "name")] = s.value(header, "value")
		}
		break
	}
	return nil
}
