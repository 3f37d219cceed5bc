// Package packages runs the user's own package managers, and downloads the source of npm packages and Go modules through them.
// Downloads run in an empty folder, so no repository's settings choose the registry, and no package's code runs.
package packages

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/mod/module"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/text"
)

// Client runs the tools that are on PATH.
type Client struct{}

// Download gives the folder that holds a package at a version, or for npm the highest in a range. Scratch is an empty folder.
func (Client) Download(ctx context.Context, artifact dep.Artifact, version, scratch string) (dir string, err error) {
	switch artifact.Type {
	case ecosystem.NPMPackage:
		return downloadNPM(ctx, artifact.Name, version, scratch)
	case ecosystem.GoModule:
		return downloadGo(ctx, scratch, module.Version{Path: artifact.Name, Version: version})
	default:
		return "", fmt.Errorf("a %s cannot be downloaded", artifact.Type)
	}
}

var (
	npmName = text.LazyRegexp(`^(?:@\w[\w.~-]*/)?\w[\w.~-]*$`)
	// npmRange keeps out what npm would take for a folder, an archive or a git repository, whose scripts it may run.
	npmRange   = text.LazyRegexp(`^[\d^~<>=*vx][\w.^~<>=*|+ -]*$`)
	npmArchive = text.LazyRegexp(`(?i)\.(?:tgz|tar|tar\.gz)$`)
)

func downloadNPM(ctx context.Context, name, version, scratch string) (string, error) {
	if !npmName().MatchString(name) || !npmRange().MatchString(version) || npmArchive().MatchString(version) {
		return "", errors.New("only a registry's versions are downloaded")
	}
	// This keeps npm from taking a folder above for the project, with its .npmrc.
	if err := os.WriteFile(filepath.Join(scratch, "package.json"), []byte("{}"), 0o600); err != nil {
		return "", err
	}
	_, err := Run(ctx, scratch, nil, "npm", "pack", "--ignore-scripts", "--no-update-notifier", "--loglevel=error", "--prefix", scratch, "--", name+"@"+version)
	if err != nil {
		return "", err
	}
	entries, err := os.ReadDir(scratch)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".tgz" {
			dir := filepath.Join(scratch, "package")
			return dir, unpack(filepath.Join(scratch, entry.Name()), dir)
		}
	}
	return "", cmp.Or(err, errors.New("npm pack wrote no archive"))
}

// DownloadModules puts Go modules into the module cache.
func (Client) DownloadModules(ctx context.Context, sources []dep.GoSource) error {
	scratch, err := os.MkdirTemp("", "blastradius-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	_, err = downloadGo(ctx, scratch, lists.Map(sources, func(s dep.GoSource) module.Version { return module.Version{Path: s.Module, Version: s.Version} })...)
	return err
}

// downloadGo gives the folder of the last module.
func downloadGo(ctx context.Context, scratch string, modules ...module.Version) (string, error) {
	args := []string{"mod", "download", "-json"}
	for _, m := range modules {
		if err := module.Check(m.Path, m.Version); err != nil {
			return "", err
		}
		args = append(args, m.String())
	}
	// This keeps go from taking a module above for the project.
	if err := os.WriteFile(filepath.Join(scratch, "go.mod"), []byte("module scratch\n"), 0o600); err != nil {
		return "", err
	}
	out, err := Run(ctx, scratch, []string{"GOTOOLCHAIN=local", "GOWORK=off"}, "go", args...)
	replies, dir := json.NewDecoder(bytes.NewReader(out)), ""
	for range modules {
		var reply struct{ Dir, Error string }
		if replies.Decode(&reply) != nil {
			return "", cmp.Or(err, errors.New("go mod download gave no answer"))
		}
		// A module that needs a newer Go is refused after it has been fetched, and its source is all that is wanted.
		if reply.Dir == "" {
			return "", failure("go", reply.Error)
		}
		dir = reply.Dir
	}
	return dir, nil
}
