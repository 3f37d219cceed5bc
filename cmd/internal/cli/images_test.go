package cli

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/oci/ocitest"
)

type registryKey struct{}

// registryCommand runs a registry at $REGISTRY, which is the only one that the settings allow.
//
//	registry start|docker FILE...   start ours or docker-registry, and put $REGISTRY into the files
//	registry push NAME:TAG DIR...   push an image with a layer for each folder, and set $DIGEST
//	registry save FILE DIR...       write one as an archive, which also has an arm64 image without packages
//	registry copy SOURCE TARGET     run skopeo
//	registry asked                  print the requests since the last time
func registryCommand(ts *testscript.TestScript, _ bool, args []string) {
	registry, _ := ts.Value(registryKey{}).(*ocitest.Registry)
	blobs := ocitest.Blobs{}
	switch args[0] {
	case "start":
		server := httptest.NewServer(registry)
		ts.Defer(server.Close)
		allowRegistry(ts, server.Listener.Addr().String(), args[1:])
	case "docker":
		ts.Check(os.Mkdir(ts.MkAbs(".registry"), 0o700))
		host, stop, err := ocitest.StartDistribution(ts.MkAbs(".registry"))
		ts.Check(err)
		ts.Defer(stop)
		allowRegistry(ts, host, args[1:])
	case "push":
		image := blobs.Image("amd64", layersOf(ts, args[2:])...)
		registry.Push(args[1], blobs, image)
		ts.Setenv("DIGEST", ocitest.Digest(image))
	case "save":
		index := blobs.Index(blobs.Image("arm64", ocitest.Layer("a", "")), blobs.Image("amd64", layersOf(ts, args[2:])...))
		ts.Check(os.WriteFile(ts.MkAbs(args[1]), blobs.Layout(index), 0o600))
	case "copy":
		ts.Check(ocitest.Copy(ts.MkAbs(".registry"), args[1], args[2], args[3:]...))
	case "asked":
		fmt.Fprint(ts.Stdout(), strings.Join(registry.Asked(), "\n"))
	}
}

func allowRegistry(ts *testscript.TestScript, host string, files []string) {
	ts.Setenv("REGISTRY", host)
	ts.Check(os.MkdirAll(ts.Getenv("BLASTRADIUS_HOME"), 0o700))
	settings := fmt.Sprintf(`{"images": {"registries": [%q], "public": false}}`, host)
	ts.Check(os.WriteFile(filepath.Join(ts.Getenv("BLASTRADIUS_HOME"), "config.json"), []byte(settings), 0o600))
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(strings.ReplaceAll(ts.ReadFile(file), "$REGISTRY", host)), 0o600))
	}
}

func layersOf(ts *testscript.TestScript, dirs []string) [][]byte {
	return lists.Map(dirs, func(dir string) []byte {
		var packed bytes.Buffer
		archive := tar.NewWriter(&packed)
		ts.Check(errors.Join(archive.AddFS(os.DirFS(ts.MkAbs(dir))), archive.Close()))
		return ocitest.Gzip(packed.Bytes())
	})
}
