package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/oci/ocitest"
)

// imageFinding is what is graded of a finding in an image.
type imageFinding struct {
	Artifact struct{ Name, Version string }
	Advisory *struct {
		ID      string
		Records []string
		FixedIn string `json:"fixed_in"`
		Image   struct{ Release string }
	}
}

// images checks the package databases of real images: as archives and from docker-registry, with both shapes of OSV's records.
func (g *grader) images() error {
	data, work := filepath.Join(g.data, "images"), filepath.Join(g.scratch, "images")
	live := filepath.Join(work, "live")
	truths, _ := filepath.Glob(filepath.Join(data, "*", "expected.tsv"))
	if err := python(filepath.Join(data, "osv", "to-live-shape.py"), filepath.Join(data, "osv"), live); err != nil {
		return err
	}
	host, stop, err := ocitest.StartDistribution(work)
	if err != nil {
		return err
	}
	defer stop()
	g.heading("Images: rows of release, source package, version, record and fix")
	for _, shape := range [][2]string{{"2025", filepath.Join(data, "osv")}, {"live", live}} {
		home := g.home("images-" + shape[0])
		settings := fmt.Sprintf(`{"images": {"registries": [%q], "public": false}}`, host)
		err := errors.Join(g.ask(home, new(any), "advisories", "import", shape[1]), os.WriteFile(filepath.Join(home, "config.json"), []byte(settings), 0o600))
		for i := 0; i < len(truths) && err == nil; i++ {
			err = g.image(home, shape[0], host, filepath.Dir(truths[i]))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func python(args ...string) error {
	if out, err := exec.Command("python3", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", args[0], err, out)
	}
	return nil
}

func (g *grader) image(home, shape, host, dir string) error {
	name := filepath.Base(dir)
	service := filepath.Join(g.scratch, "images", name)
	archive := service + ".tar"
	truth, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	err = errors.Join(err, python(filepath.Join(dir, "..", "make-archive.py"), archive, filepath.Join(dir, "rootfs")),
		// Docker's format has another digest than the archive, so the cache does not answer for the registry.
		ocitest.Copy(g.scratch, "oci-archive:"+archive, "docker://"+host+"/"+name, "--format", "v2s2"),
		os.MkdirAll(service, 0o700), os.WriteFile(filepath.Join(service, "Dockerfile"), []byte("FROM "+host+"/"+name+"\n"), 0o600))
	if err != nil {
		return err
	}
	want := lists.Map(strings.Split(strings.TrimSuffix(string(truth), "\n"), "\n"), imageRow)
	for _, way := range [][2]string{{"archive", archive}, {"registry", service}} {
		var answer struct{ Findings []imageFinding }
		if err := g.ask(home, &answer, "check", "--offline", "--download", way[1]); err != nil {
			return err
		}
		found, faults := compare(distinct(want), imageRows(answer.Findings))
		g.verdict(fmt.Sprintf("%s, %s, %s records", name, way[0], shape), found.String(), faults)
	}
	return nil
}

// imageRow leaves out a bulletin's fix, since a finding gives that of its CVE.
func imageRow(line string) string {
	fields := strings.Split(line, "\t")
	fields[3] = strings.TrimPrefix(strings.TrimPrefix(fields[3], "DEBIAN-"), "ALPINE-")
	if !strings.HasPrefix(fields[3], "CVE-") {
		fields[4] = ""
	}
	return strings.Join(fields, " ")
}

func imageRows(findings []imageFinding) []string {
	var rows []string
	for _, f := range findings {
		if f.Advisory == nil {
			continue
		}
		for _, record := range f.Advisory.Records {
			rows = append(rows, imageRow(strings.Join([]string{f.Advisory.Image.Release, f.Artifact.Name, f.Artifact.Version, record, f.Advisory.FixedIn}, "\t")))
		}
	}
	return distinct(rows)
}
