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
	commands := map[string]string{"psql": "-c --command", "sqlcmd": "-Q -q", "clickhouse-client": "-q --query"}[c.Name]
	commands = cmp.Or(commands, "-e --execute")
	o := c.options(commands + " -f -i --file -h --host -U -u --user -d -D --dbname --database -P --port" + map[string]string{"psql": " -p -v"}[c.Name])
	if o.Has("--help --version -V") {
		return c.Unsure()
	}
	statements := append(o.Values(commands), c.sqlFiles(o.Values("-f -i --file")), c.In.Rest())
	database := cmp.Or(o.Value("-d -D --dbname --database"), o.Operand(0), c.Getenv("PGDATABASE"), "the default database")
	if strings.Contains(database, "password=") {
		database = "the database"
	}
	return c.runSQL(strings.Join(statements, ";\n"), shown(database)+labelled("host", o.Value("-h --host")))
}

// fileSQL is a database that is one file, named before the statements.
func (c call) fileSQL() shell.Status {
	var operands, statements []string
	for i, arg := range c.Args {
		option := ""
		if i > 0 && strings.HasPrefix(c.Args[i-1], "-") {
			option = strings.TrimLeft(c.Args[i-1], "-")
		}
		switch {
		case shell.OneOf(option, "cmd c s"):
			statements = append(statements, arg)
		case option == "init":
			statements = append(statements, ".read "+arg)
		case strings.HasPrefix(arg, "-"), shell.OneOf(option, "separator newline nullvalue vfs"):
		case operands != nil:
			statements = append(statements, arg)
		default:
			operands = append(operands, arg)
		}
	}
	if operands == nil || operands[0] == ":memory:" || c.has("-readonly --readonly") || c.isNewFile(operands[0]) {
		return c.Unfollowed()
	}
	for _, statement := range statements {
		if name, ok := strings.CutPrefix(statement, ".read "); ok {
			statements = append(statements, c.sqlFiles([]string{name}))
		} else if strings.HasPrefix(statement, ".restore ") {
			c.fills(operands[0])
		}
	}
	return c.runSQLOnFile(strings.Join(append(statements, c.In.Rest()), ";\n"), operands[0])
}

// runSQLOnFile has the file saved before any statement that changes or deletes rows, even one that is not held.
func (c call) runSQLOnFile(source, file string) shell.Status {
	if c.isNewFile(file) {
		return c.Unsure()
	}
	if !world.Known(source) || hasAny(strings.Fields(strings.ToUpper(strings.ReplaceAll(bareSQL(source), ";", " "))), "DROP TRUNCATE DELETE UPDATE REPLACE") {
		c.ChangesDatabase(c.Path(file))
	}
	return c.runSQL(source, shown(file))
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
		switch match[0] {
		case '\'':
			return "''"
		case '-', '/':
			return " "
		}
		return ";"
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
