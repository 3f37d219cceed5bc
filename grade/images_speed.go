package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// imageSpeed times the first read of a full-size image and a cached one, by their CPU.
func (g *grader) imageSpeed() error {
	if g.fullImage == "" {
		return nil
	}
	const runs = 3
	records, cached := filepath.Join(g.data, "images", "osv"), g.home("image")
	if err := g.ask(cached, new(any), "advisories", "import", records); err != nil {
		return err
	}
	var homes []string
	for i := range runs {
		homes = append(homes, g.home(fmt.Sprint("image-", i)))
		if err := os.CopyFS(homes[i], os.DirFS(cached)); err != nil {
			return err
		}
	}
	check := func() *exec.Cmd {
		if len(homes) > 0 {
			cached, homes = homes[0], homes[1:]
		}
		return g.command(cached, "check", "--offline", "--format", "json", g.fullImage)
	}
	first, firstErr := measure(runs, check)
	again, err := measure(5*runs, check)
	if err := errors.Join(firstErr, err); err != nil {
		return err
	}
	g.heading("A full-size image")
	g.limit("check IMAGE.tar, memory", float64(first.memory>>20), 100, "MB")
	database := filepath.Join(g.scratch, "osv-images")
	scanner := peer{name: "osv-scanner", args: []string{
		"scan", "image", "--offline", "--local-db-path", database, "--all-vulns", "--format", "json", "--archive", g.fullImage,
	}}
	if !scanner.installed() {
		g.alone("check IMAGE.tar", first, scanner.name)
		g.alone("check IMAGE.tar, cached", again, scanner.name)
		return nil
	}
	copyErr := os.CopyFS(filepath.Join(database, "osv-scalibr"), os.DirFS(records))
	theirs, err := g.timePeer(scanner, "", 1)
	if err := errors.Join(copyErr, err); err != nil {
		return err
	}
	g.raceCPU("check IMAGE.tar", first, scanner.name, theirs, 8)
	g.raceCPU("check IMAGE.tar, cached", again, scanner.name, theirs, 200)
	return nil
}
