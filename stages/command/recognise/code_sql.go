package recognise

import (
	"regexp"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// sendsSQL names the functions with which database libraries run a statement.
const sendsSQL = "execute executescript executemany exec_driver_sql exec run query prepare all raw sql unsafe " +
	"$executeRaw $executeRawUnsafe $queryRaw $queryRawUnsafe do execute_batch"

// statement follows SQL that code sends to a database. Text that cannot be known is taken to be harmless.
func (s snippet) statement(expression string, at int) {
	for _, source := range s.values(expression, at) {
		if !looksLikeSQL(source) {
			continue
		}
		switch s.runs(at, 0) {
		case onDemand:
			return
		case conditional:
			if file, isFile := s.databaseFile(at); isFile {
				s.ChangesDatabase(s.Path(file))
			}
			return
		}
		file, isFile := s.databaseFile(at)
		switch {
		case !isFile:
			s.runSQL(source, "a database")
		case !world.Known(file):
			s.runSQL(source, "a SQLite database")
			s.risksDatabases()
		case s.Follow(s.Path(file)).IsFile() || s.Away != "":
			s.runSQLOnFile(source, file)
		}
	}
}

// looksLikeSQL tells a statement from a sentence or a shell command that starts with the same word.
func looksLikeSQL(source string) bool {
	const starts = `(?i)(^|;)\s*(drop\s+(table|database|schema|view|index|trigger|materialized|owned)|truncate\s+[^-\s]|delete\s+from|` +
		`update\s+(or\s+\w+\s+)?\S+\s+set|alter\s+table|with\s|replace\s+into|insert\s+or\s+replace)`
	return containsAny(strings.ToLower(source), "drop truncate delete update alter replace") && regexp.MustCompile(starts).MatchString(bareSQL(source))
}

// databaseFile finds the file of the last connection that the code opens before a place, if it uses SQLite or DuckDB.
func (s snippet) databaseFile(at int) (file string, isFile bool) {
	if !containsAny(strings.ToLower(s.masked+strings.Join(s.strings, " ")), "sqlite duckdb") {
		return "", false
	}
	file = unknown
	for _, match := range regexp.MustCompile(`(\b(connect|create_engine|Database|DatabaseSync|Database\.new)|require\(§\d+\)\)?)\(`).FindAllStringIndex(s.masked, 100) {
		open := match[1] - 1
		if end := closing(s.masked, open); end > 0 && (open < at || file == unknown) {
			file = s.values(splitOutside(s.masked[open+1:end], ',')[0], open)[0]
		}
	}
	if rest, ok := strings.CutPrefix(file, "file:"); ok {
		file, _, _ = strings.Cut(rest, "?")
	}
	return strings.TrimPrefix(file, "sqlite:///"), true
}

// risksDatabases has the SQLite files saved that lie where frameworks keep them.
func (c call) risksDatabases() {
	for folder := range strings.FieldsSeq(". db data prisma storage instance database var") {
		for _, node := range c.Follow(c.Path(folder)).Children() {
			if i := strings.LastIndexByte(node.Name, '.'); i > 0 && shell.OneOf(node.Name[i:], ".db .sqlite .sqlite3") {
				c.ChangesDatabase(node.Path())
			}
		}
	}
}

func containsAny(text, parts string) bool {
	for part := range strings.FieldsSeq(parts) {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
