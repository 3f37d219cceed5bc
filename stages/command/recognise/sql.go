package recognise

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
	"github.com/blastradius/blastradius/internal/text"
)

func (c call) sql() shell.Status {
	commands := map[string]string{"psql": "-c --command", "sqlcmd": "-Q -q", "clickhouse-client": "-q --query", "duckdb": "-c"}[c.Name]
	commands = cmp.Or(commands, "-e --execute")
	o := c.options(commands + " -f -i --file -h --host -U -u --user -d -D --dbname --database -P --port" + map[string]string{"psql": " -p -v"}[c.Name])
	if o.Has("--help --version -V") {
		return c.Unsure()
	}
	statements := o.Values(commands)
	if strings.HasPrefix(c.Name, "sqlite") || c.Name == "duckdb" {
		operands := slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
		if len(operands) == 0 || operands[0] == ":memory:" || c.isNewFile(operands[0]) {
			return c.Unfollowed()
		}
		o, statements = shell.Options{Operands: operands[:1]}, operands[1:]
	}
	statements = append(statements, c.sqlFiles(o.Values("-f -i --file")), c.In.Rest())
	database := cmp.Or(o.Value("-d -D --dbname --database"), o.Operand(0), c.Getenv("PGDATABASE"), "the default database")
	if strings.Contains(database, "password=") {
		database = "the database"
	}
	return c.runSQL(strings.Join(statements, ";\n"), shown(database)+labelled("host", o.Value("-h --host")))
}

// isNewFile reports whether the line itself has made a file, from nothing or as a copy.
func (c call) isNewFile(name string) bool {
	node := c.Follow(c.Path(name))
	return node.IsFile() && node.Origin != node.Path() && (node.Origin == "" || c.Find(node.Origin) != nil)
}

func (c call) sqlFiles(names []string) (all string) {
	for _, name := range names {
		if name != "-" {
			content, _ := c.Read(c.Path(name))
			all += ";" + text.Normal(content)
		}
	}
	return all
}

func (c call) runSQL(source, database string) shell.Status {
	var harmful []string
	begun := -1
	for statement := range strings.SplitSeq(bareSQL(source), ";") {
		words := strings.Fields(statement)
		switch verb := strings.ToUpper(append(words, "")[0]); {
		case verb == "BEGIN" || verb == "START":
			begun = len(harmful)
		case verb == "COMMIT" || verb == "END":
			begun = -1
		case verb == "ROLLBACK" && len(words) == 1 && begun >= 0 && !shell.OneOf(c.Name, "mysql mariadb"):
			harmful = harmful[:begun]
		case !world.Known(verb):
			c.Blind("sends " + database + " statements that cannot be known beforehand")
		case destroysData(strings.Fields(strings.ToUpper(strings.NewReplacer("(", " ", ")", " ").Replace(statement)))):
			harmful = append(harmful, shown(strings.Join(words[:min(len(words), 6)], " ")))
		}
	}
	if len(harmful) > 0 {
		const mostShown = 3
		c.External(strings.TrimSpace("runs "+strings.Join(harmful[:min(len(harmful), mostShown)], "; ")+" on "+database+" "+c.Away),
			"`SELECT count(*)` shows what is there; dump it first")
	}
	return c.Unsure()
}

// bareSQL drops comments and strings, and ends a client's own commands, which have no semicolon.
func bareSQL(source string) string {
	return regexp.MustCompile(`(?m)'[^']*'|--.*|/\*(?s:.*?)\*/|^\s*[\\.].*`).ReplaceAllStringFunc(source, func(match string) string {
		return map[byte]string{'\'': "''", '-': " ", '/': " "}[match[0]] + map[bool]string{true: ";"}[!strings.ContainsAny(match[:1], "'-/")]
	})
}

func destroysData(words []string) bool {
	if len(words) < 2 {
		return false
	}
	switch words[0] {
	case "DROP", "TRUNCATE", "DELETE":
		return true
	case "UPDATE":
		return !slices.Contains(words, "WHERE")
	case "ALTER":
		i := slices.IndexFunc(words[:len(words)-1], func(word string) bool { return word == "DROP" || word == "TRUNCATE" })
		return i >= 0 && !shell.OneOf(words[i+1], "DEFAULT NOT CONSTRAINT INDEX")
	case "EXPLAIN":
		return slices.Contains(words, "ANALYZE") && slices.Contains(words, "DELETE")
	case "WITH", "DO":
		return hasAny(words, "DELETE DROP TRUNCATE")
	}
	return false
}

func (c call) dataStore() shell.Status {
	o := c.options("-h -p -n -u -U -a -d --host --port --eval --dbname")
	where := labelled("host", o.Value("-h --host -u"))
	switch c.Name {
	case "dropdb":
		return c.reaches("drops the database "+shown(o.Operand(0))+where, "`pg_dump` it first")
	case "mongo", "mongosh":
		script := o.Value("--eval") + c.In.Rest()
		if regexp.MustCompile(`\.(drop|dropDatabase|deleteMany|deleteOne|remove)\(`).MatchString(script) {
			return c.reaches("deletes documents from "+shown(cmp.Or(o.Operand(0), "MongoDB"))+where, "`mongodump` first")
		}
	case "redis-cli", "valkey-cli":
		for _, line := range append(shell.SplitLines(c.In.Rest()), o.Operand(0)) {
			if verb, _, _ := strings.Cut(strings.ToUpper(line), " "); shell.OneOf(verb, "FLUSHALL FLUSHDB DEL UNLINK") {
				return c.reaches("runs "+verb+" on Redis"+where, "`redis-cli --rdb FILE` saves it first")
			}
		}
	default:
		if c.has("drop --drop") || c.Name == "pg_restore" && o.Has("-c --clean") {
			return c.reaches("drops what is in the database "+shown(cmp.Or(o.Value("-d --dbname"), o.Operand(1)))+where, "dump it first")
		}
	}
	return c.Unsure()
}
