package load

import (
	"fmt"
	"io/fs"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
)

// clockTick is the coarsest step in which kernels advance a file's times.
const clockTick = 10 * time.Millisecond

func formatMark(format dep.Format) string { return fmt.Sprintf("%s/%d", format.Name, format.Version) }

// isFresh reports whether reading the path again would give the facts that these inputs gave.
func (l Loader) isFresh(files fs.FS, path string, inputs dep.Inputs) bool {
	if format, _ := l.format(path); inputs.Format == "" || inputs.Format != formatMark(format) {
		return false
	}
	for input, mark := range inputs.Stamps {
		if now, _ := stamp(files, input); now != mark {
			return false
		}
	}
	return true
}

// stamp uses the inode's change time, which no copy, archive or touch can set back.
func stamp(files fs.FS, path string) (mark string, changed time.Time) {
	info, err := fs.Stat(files, path)
	if err != nil {
		return "", time.Time{}
	}
	changed = changeTime(info)
	return fmt.Sprintf("%x.%x", info.Size(), changed.UnixNano()), changed
}

// settledStamp waits out the tick of a file's last change, so that any later write gets another stamp.
func settledStamp(files fs.FS, path string) string {
	mark, changed := stamp(files, path)
	if age := time.Since(changed); age >= 0 && age < clockTick {
		time.Sleep(clockTick - age)
	}
	return mark
}
