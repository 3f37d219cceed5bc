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
		if info, _ := fs.Stat(files, input); stamp(info) != mark {
			return false
		}
	}
	return !l.OutsideChanged(inputs)
}

// stamp uses the inode's change time, which no copy, archive or touch can set back. It is empty for a missing file.
func stamp(info fs.FileInfo) string {
	if info == nil {
		return ""
	}
	return fmt.Sprintf("%x.%x", info.Size(), changeTime(info).UnixNano())
}

// settledStamp waits until the clock has moved past a file's last change, so that any later write gets another stamp.
func settledStamp(info fs.FileInfo) string {
	if info != nil {
		if age := time.Since(changeTime(info)); age >= 0 && age < clockTick {
			time.Sleep(clockTick - age)
		}
	}
	return stamp(info)
}
