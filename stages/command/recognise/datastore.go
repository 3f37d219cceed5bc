package recognise

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
)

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
