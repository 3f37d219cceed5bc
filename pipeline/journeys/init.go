package journeys

import (
	_ "embed"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

var (
	//go:embed sample/config.yaml
	sampleConfig string
	//go:embed sample/home.yaml
	sampleTest string
)

// Init makes the folder with a config and a test that passes on any app, and lists what it made. It changes nothing that is there.
func Init(dir, baseURL string) (created []string, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	} else if _, err := journey.NewSite(baseURL, nil); err != nil {
		return nil, err
	}
	folder, ok := journey.FindFolder(dir)
	if !ok || folder.Project != dir {
		folder = journey.Folder{Project: dir, Name: journey.FolderName}
	}
	files := [][2]string{{journey.ConfigFile, strings.Replace(sampleConfig, "BASE_URL", strconv.Quote(baseURL), 1)}}
	if tests, _ := folder.Tests(); len(tests) == 0 {
		files = append(files, [2]string{path.Join(journey.TestsFolder, "home.yaml"), sampleTest})
	}
	for _, file := range files {
		if err := folder.Create(file[0], []byte(file[1])); err == nil {
			created = append(created, folder.File(file[0]))
		} else if !errors.Is(err, fs.ErrExist) {
			return created, err
		}
	}
	return created, folder.IgnorePrivate()
}
