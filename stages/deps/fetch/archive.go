package fetch

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/blastradius/blastradius/internal/advisory"
)

const archiveName = "all.zip"

// recordFile is one record's JSON, loose or in an archive.
type recordFile struct {
	name string
	open func() (io.ReadCloser, error)
}

// isRecord passes over the hidden companions that macOS adds to folders and archives.
func isRecord(name string) bool {
	return strings.HasSuffix(name, ".json") && !strings.HasPrefix(path.Base(name), ".")
}

// archiveFiles lists the records of a zip file. They can be read for as long as the file is open.
func archiveFiles(file fs.File) ([]recordFile, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	content, ok := file.(io.ReaderAt)
	if !ok {
		return nil, fmt.Errorf("%s is not a regular file", archiveName)
	}
	archive, err := zip.NewReader(content, info.Size())
	if err != nil {
		return nil, fmt.Errorf("%s is cut short or damaged: %w", archiveName, err)
	}
	files := make([]recordFile, 0, len(archive.File))
	for _, entry := range archive.File {
		if isRecord(entry.Name) {
			files = append(files, recordFile{entry.Name, entry.Open})
		}
	}
	archive.File = nil // Each entry is then freed once it has been read.
	return files, nil
}

// readRecords fails on a file that it cannot read, since data with a hole in it must not pass for full coverage.
func readRecords(ctx context.Context, files []recordFile) ([]advisory.Record, error) {
	records := make([]advisory.Record, len(files))
	group, ctx := errgroup.WithContext(ctx)
	workers := runtime.GOMAXPROCS(0)
	for first := range workers {
		group.Go(func() (err error) {
			for i := first; i < len(files) && ctx.Err() == nil; i += workers {
				if records[i], err = files[i].read(); err != nil {
					return fmt.Errorf("%s: %w", files[i].name, err)
				}
			}
			return ctx.Err()
		})
	}
	return records, group.Wait()
}

func (f recordFile) read() (advisory.Record, error) {
	content, err := f.open()
	if err != nil {
		return advisory.Record{}, err
	}
	defer content.Close()
	return advisory.Read(content)
}
