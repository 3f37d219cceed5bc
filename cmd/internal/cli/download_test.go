package cli

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func mirrorSettings(address string) string {
	return `<settings><mirrors><mirror><id>acme</id><mirrorOf>*</mirrorOf><url>` + address + `</url></mirror></mirrors>
<servers><server><id>acme</id><username>ci</username><password>${env.MIRROR_PASSWORD}</password></server></servers></settings>`
}

// serve starts a server, and gives a function that takes the requests that it has had, each as "PATH PASSWORD".
func serve(t *testing.T, handler http.Handler) (address string, requests func() string) {
	var mu sync.Mutex
	var seen []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		mu.Lock()
		seen = append(seen, r.URL.Path+" "+password)
		mu.Unlock()
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, func() string {
		mu.Lock()
		defer mu.Unlock()
		all := strings.Join(seen, "\n")
		seen = nil
		return all
	}
}

// mavenUser has a project whose starter brings a library. Their Maven installation is an empty folder, so it names no repository.
func mavenUser(t *testing.T, more ...string) (*user, http.Handler) {
	t.Parallel()
	u := newUser(t, "MIRROR_PASSWORD=hunter2")
	u.vars = append(u.vars, "MAVEN_HOME="+filepath.Join(u.home, "maven"))
	u.deploy("org.lib:starter:1", projectXML("org.lib:starter:1", "", dependencyXML("org.lib:log:2")))
	u.deploy("org.lib:log:2", projectXML("org.lib:log:2", "", ""))
	u.write("shop/pom.xml", projectXML("com.acme:shop:1", "", dependencyXML("org.lib:starter:1")+dependencyXML("com.acme:secret:1"), more...))
	return u, http.FileServer(http.Dir(filepath.Join(u.home, "repository")))
}

func TestOnlyTheUserChoosesWhetherAndWhereToDownload(t *testing.T) {
	other, otherRequests := serve(t, http.NotFoundHandler())
	u, files := mavenUser(t, "<repositories><repository><id>central</id><url>"+other+"</url></repository></repositories>")
	mirror, requests := serve(t, files)
	u.says(u.run(2, "index", "shop", "--download"), "no repository to download from")

	u.write(".m2/settings.xml", mirrorSettings(mirror))
	u.run(0, "index", "shop")
	u.configure(`{"download": true, "osv": {"offline": true}}`)
	u.run(0, "index", "shop")
	u.configure(`{"download": true, "exclude": {"artifacts": ["com.acme:secret"]}}`)
	hook := u.command("hook", "claude-code")
	hook.Stdin = strings.NewReader(fmt.Sprintf(
		`{"hook_event_name": "PreToolUse", "session_id": "s", "cwd": %q, "tool_name": "Bash", "tool_input": {"command": "mvn install"}}`,
		filepath.Join(u.home, "shop")))
	u.must(hook.Run())
	u.says(requests(), "!/")

	u.run(0, "index", "shop")
	u.says(requests(), "/org/lib/log/2/log-2.pom hunter2", "!secret")
	u.says(u.run(0, "consumers", "org.lib:log", "--all"), "shop")
	u.run(0, "index", "shop", "--force")
	u.says(requests()+otherRequests(), "!/")
}

func TestAFailedDownloadIsIncompleteAndShowsNoSecret(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{
		"status 401":                func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) },
		"did not answer with a POM": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in</html>") },
		"EOF":                       func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		t.Run(name, func(t *testing.T) {
			u, _ := mavenUser(t)
			mirror, _ := serve(t, answer)
			u.write(".m2/settings.xml", mirrorSettings(mirror+"/hunter2"))
			u.says(u.run(2, "index", "shop", "--download"), name, "!hunter2")
		})
	}
}

func TestARedirectToAnotherHostGetsNoPassword(t *testing.T) {
	u, files := mavenUser(t)
	storage, requests := serve(t, files)
	mirror, _ := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, storage+r.URL.Path, http.StatusFound)
	}))
	u.write(".m2/settings.xml", mirrorSettings(mirror))
	u.run(0, "index", "shop", "--download")
	u.says(requests(), "log-2.pom", "!hunter2")
}

func TestAPrivateNameIsKeptFromTheDefaultRepositoryAndFromOSV(t *testing.T) {
	u, files := mavenUser(t)
	central, requests := serve(t, files)
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	superPOM, err := archive.Create("org/apache/maven/model/pom-4.0.0.xml")
	u.must(err)
	fmt.Fprintf(superPOM, "<project><repositories><repository><url>%s</url></repository></repositories></project>", central)
	u.must(archive.Close())
	u.write("maven/lib/maven-model-builder-3.9.9.jar", jar.String())
	u.write("secret/pom.xml", projectXML("com.acme:secret:2", "", "",
		"<distributionManagement><repository><url>https://maven.acme.example</url></repository></distributionManagement>"))
	u.run(0, "index", "secret")
	u.run(0, "index", "shop", "--download")
	u.says(requests(), "log-2.pom", "!secret")

	var asked bytes.Buffer
	var mu sync.Mutex
	osv, _ := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		_, _ = asked.ReadFrom(r.Body)
		fmt.Fprint(w, `{"results": [{}, {}]}`)
	}))
	u.vars = append(u.vars, "BLASTRADIUS_OSV_API_URL="+osv, "BLASTRADIUS_OSV_BULK_URL="+osv)
	_ = u.command("check", "shop").Run() // Only what it sends matters here.
	mu.Lock()
	defer mu.Unlock()
	u.says(asked.String(), "org.lib:log", "!secret")
}

func TestRemotesResolveAgainstEachOther(t *testing.T) {
	forge, u := organisation(t)
	forge.Add("acme/child", map[string]string{
		"pom.xml":           projectXML("com.acme:child:1", "", dependencyXML("org.lib:log"), "<parent>"+coordinatesXML("com.acme:parent:1")+"</parent>"),
		"gradle.properties": "log=3\n", "build.gradle": `dependencies { api "org.lib:log:$log" }`,
	})
	forge.Add("acme/parent", map[string]string{"pom.xml": projectXML("com.acme:parent:1", dependencyXML("org.lib:log:2"), "")})
	u.run(0, "index", "--github", "acme")
	u.says(u.rows(0, "references", "file", "spec", "consumers", "org.lib:log"), "build.gradle=3", "pom.xml=2")
	u.says(u.run(0, "index", "--github", "acme"), "!updated")
}

func TestACheckOfTheIndexDownloadsWhatItsCheckoutsLack(t *testing.T) {
	u, files := mavenUser(t)
	mirror, _ := serve(t, files)
	u.write(".m2/settings.xml", mirrorSettings(mirror))
	u.run(0, "index", "shop")
	u.says(u.run(2, "check", "--offline"), "!org.lib:log")
	u.says(u.run(2, "check", "--offline", "--download"), "no advisory data covers", "org.lib:log")
}
