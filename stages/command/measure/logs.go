package measure

import (
	"path/filepath"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// isRuntimeFile reports whether an untracked file is a log that git ignores, or a file that holds only a process id.
func isRuntimeFile(file *File, where *place) bool {
	const digits, longestPid = "0123456789", 16
	name := file.Node.Name
	if filepath.Ext(name) == ".pid" && file.Node.Size() <= longestPid {
		return strings.Trim(world.Text(&world.Content{Origin: file.Path}), digits+" \r\n") == "" || where.ignores(file.Path, false)
	}
	// Rotation gives names such as api.log.1 and api.log-20260101.gz.
	unrotated := strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".old"), digits+".-_")
	extension := filepath.Ext(unrotated)
	inLogFolder := shell.OneOf(filepath.Base(where.path), "log logs")
	isLog := shell.OneOf(extension, ".log .pid") || name == "nohup.out" || inLogFolder && shell.OneOf(extension, ".out .err")
	return isLog && where.ignores(file.Path, false)
}
