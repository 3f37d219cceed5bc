package cli

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const debianPOMs = "/usr/share/maven-repo"

// dependencyXML takes GROUP:ARTIFACT:VERSION, and any further elements.
func dependencyXML(coordinates string, more ...string) string {
	return "<dependency>" + coordinatesXML(coordinates) + strings.Join(more, "") + "</dependency>\n"
}

func coordinatesXML(coordinates string) string {
	var text strings.Builder
	for i, part := range strings.Split(coordinates, ":") {
		fmt.Fprintf(&text, "<%s>%s</%[1]s>", []string{"groupId", "artifactId", "version"}[i], part)
	}
	return text.String()
}

func projectXML(coordinates, managed, dependencies string, more ...string) string {
	return "<project><modelVersion>4.0.0</modelVersion>" + coordinatesXML(coordinates) + strings.Join(more, "") +
		"<dependencyManagement><dependencies>" + managed + "</dependencies></dependencyManagement>\n" +
		"<dependencies>" + dependencies + "</dependencies></project>\n"
}

func excludingXML(name string) string {
	return "<exclusions><exclusion>" + coordinatesXML(name) + "</exclusion></exclusions>"
}

func (u *user) write(name, content string) {
	u.Helper()
	u.must(os.MkdirAll(filepath.Dir(filepath.Join(u.home, name)), 0o700))
	u.must(os.WriteFile(filepath.Join(u.home, name), []byte(content), 0o600))
}

// deploy puts a POM into the folder "repository".
func (u *user) deploy(coordinates, content string) {
	parts := strings.Split(coordinates, ":")
	u.write(filepath.Join("repository", strings.ReplaceAll(parts[0], ".", "/"), parts[1], parts[2], parts[1]+"-"+parts[2]+".pom"), content)
}

func debianProjects() [][2]string {
	const core, plugin = "org.apache.maven:maven-core:3.x", "org.apache.maven.plugins:maven-dependency-plugin:3.5.0"
	const client, spring = "org.apache.httpcomponents:httpclient:debian", "org.springframework:spring-web:debian"
	const doxia, jackson = "org.apache.maven.doxia:doxia-site-renderer:debian", "com.fasterxml.jackson.core:jackson-databind:2.x"
	const test, runtime = "<scope>test</scope>", "<scope>runtime</scope>"
	return [][2]string{
		{"", dependencyXML(client)},
		{"", dependencyXML(spring) + dependencyXML(jackson, test)},
		{"", dependencyXML(core)},
		{"", dependencyXML(plugin)},
		{"", dependencyXML(doxia, test) + dependencyXML(client, runtime)},
		{"", dependencyXML(core, excludingXML("org.codehaus.plexus:*")) + dependencyXML(doxia, "<scope>provided</scope>")},
		{"", dependencyXML(plugin, excludingXML("*:*")) + dependencyXML(spring, "<optional>true</optional>")},
		{dependencyXML("commons-logging:commons-logging:debian", test), dependencyXML(client) + dependencyXML(spring)},
		{dependencyXML("org.apache.maven:maven:3.x", "<type>pom</type><scope>import</scope>"), dependencyXML("org.apache.maven:maven-core")},
		{dependencyXML(core, excludingXML("com.google.inject:guice")), dependencyXML("org.apache.maven:maven-core", test) + dependencyXML(doxia)},
	}
}

// madeUpProjects has the conflicts that Debian lacks, since it keeps one version of everything.
func madeUpProjects(u *user) (projects [][2]string) {
	const libraries, versions = 25, 3
	random := rand.New(rand.NewPCG(1, 2))
	requests := func(after, count int, extras ...string) (text string) {
		for _, library := range random.Perm(libraries - after)[:min(count, libraries-after)] {
			extra := extras[random.IntN(len(extras))]
			if random.IntN(5) == 0 {
				extra += excludingXML(fmt.Sprint("made.up:lib", random.IntN(libraries)))
			}
			text += dependencyXML(fmt.Sprintf("made.up:lib%d:%d", after+library, 1+random.IntN(versions)), extra)
		}
		return text
	}
	extras := []string{"", "", "", "<scope>runtime</scope>", "<scope>test</scope>", "<scope>provided</scope>", "<optional>true</optional>"}
	for library := range libraries {
		for version := 1; version <= versions; version++ {
			at := fmt.Sprintf("made.up:lib%d:%d", library, version)
			u.deploy(at, projectXML(at, requests(0, 2, ""), requests(library+1, 5, extras...)))
		}
	}
	for range 40 {
		projects = append(projects, [2]string{requests(0, 3, "", "", "<scope>test</scope>"), requests(0, 4, extras...)})
	}
	u.deploy("made.up:old:1", projectXML("made.up:old:1", "", "",
		"<distributionManagement><relocation><artifactId>lib3</artifactId></relocation></distributionManagement>"))
	u.deploy("made.up:ranged:1", projectXML("made.up:ranged:1", "", dependencyXML("made.up:lib24:[2,3)")))
	u.deploy("made.up:soft:1", projectXML("made.up:soft:1", "", dependencyXML("made.up:lib24:1")))
	metadata := "<metadata><versioning><versions><version>1</version><version>2</version><version>3</version></versions></versioning></metadata>"
	u.write("repository/made/up/lib24/maven-metadata-local.xml", metadata)
	u.write("repository/made/up/lib24/maven-metadata.xml", metadata)
	return append(projects,
		[2]string{"", dependencyXML("made.up:old:1")},
		[2]string{"", dependencyXML("made.up:soft:1") + dependencyXML("made.up:ranged:1")})
}

// mavenTrees gives "PROJECT NAME VERSION IS-TEST" for each line of `mvn dependency:tree`.
func mavenTrees(u *user) (rows []string) {
	cmd := exec.Command("mvn", "--batch-mode", "--offline", "--quiet", "-Dmaven.repo.local="+filepath.Join(u.home, "repository"),
		"org.apache.maven.plugins:maven-dependency-plugin:3.5.0:tree", "-DoutputFile=tree.txt")
	cmd.Dir, cmd.Env = filepath.Join(u.home, "build"), []string{"PATH=" + os.Getenv("PATH"), "HOME=" + u.home, "MAVEN_OPTS=-Duser.home=" + u.home}
	if out, err := cmd.CombinedOutput(); err != nil {
		u.Fatalf("%v\n%s", err, out)
	}
	trees, _ := filepath.Glob(filepath.Join(u.home, "build/*/tree.txt"))
	for _, tree := range trees {
		for _, line := range strings.Split(strings.TrimSpace(readFile(u.T, tree)), "\n")[1:] {
			parts := strings.Split(strings.Fields(strings.TrimLeft(line, `+-\| `))[0], ":")
			last := len(parts) - 1
			rows = append(rows, fmt.Sprintf("%s %s:%s %s %t", filepath.Base(filepath.Dir(tree)), parts[0], parts[1], parts[last-1], parts[last] == "test"))
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

func ourTrees(u *user) (rows []string) {
	var listing struct {
		References []struct {
			File, Name, Resolved string
			Dev                  bool
		}
	}
	u.must(json.Unmarshal([]byte(u.run(0, "list", "--all", "build", "--format", "json")), &listing))
	for _, ref := range listing.References {
		if ref.Resolved != "" { // A BOM is on no class path.
			rows = append(rows, fmt.Sprintf("%s %s %s %t", filepath.Dir(ref.File), ref.Name, ref.Resolved, ref.Dev))
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

func TestResolutionAgreesWithMaven(t *testing.T) {
	if _, err := os.Stat(debianPOMs + "/org/springframework/spring-web"); err != nil {
		t.Skip("Debian's Maven packages are not installed")
	}
	t.Parallel()
	u := newUser(t)
	repository := filepath.Join(u.home, "repository")
	_ = exec.Command("cp", "-rL", debianPOMs, repository).Run() // Some links lead to packages that are not installed.
	var modules strings.Builder
	for i, project := range slices.Concat(debianProjects(), madeUpProjects(u)) {
		name := fmt.Sprint("p", i)
		u.write("build/"+name+"/pom.xml", projectXML("own:"+name+":1", project[0], project[1]))
		fmt.Fprintf(&modules, "<module>%s</module>", name)
	}
	u.write("build/pom.xml", projectXML("own:top:1", "", "", "<packaging>pom</packaging><modules>"+modules.String()+"</modules>"))
	want := mavenTrees(u)
	t.Logf("Maven gives %d rows", len(want))

	u.write(".m2/settings.xml", "<settings><localRepository>${user.home}/repository</localRepository></settings>")
	if diff := cmp.Diff(want, ourTrees(u)); diff != "" {
		t.Errorf("from a folder (-maven +ours):\n%s", diff)
	}

	server := httptest.NewServer(http.FileServer(http.Dir(repository)))
	defer server.Close()
	u.write(".m2/settings.xml", mirrorSettings(server.URL))
	u.says(u.run(0, "index", "build", "--download"), "!Not examined")
	if diff := cmp.Diff(want, ourTrees(u)); diff != "" {
		t.Errorf("from a server (-maven +ours):\n%s", diff)
	}
}
