package recognise

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

const changesSchema = "applies migrations, which may drop data"

// migrates holds a migration. The status arguments, given to the same program, list what is pending.
func (c call) migrates(harm string, status ...string) shell.Status {
	if c.rehearses() {
		return c.Unsure()
	}
	hazard := world.Hazard{Rule: report.RuleMigration, Harm: strings.TrimSpace(harm + " " + c.Away), Safer: "back the database up first"}
	if len(status) == 0 {
		hazard.Harm += "; the pending ones cannot be listed"
	} else {
		words := slices.Concat(c.Launcher, []string{c.Program}, status)
		hazard.Safer = "`" + shown(strings.Join(words, " ")) + "` shows what is pending"
		if world.Known(words...) && world.Known(c.Dir) {
			hazard.Status, hazard.Dir, hazard.Env = words, c.Dir, c.Assigned()
		}
	}
	c.Warn(hazard)
	c.risksDatabases()
	return c.Unfollowed()
}

// passed repeats the options that choose a database or a configuration.
func passed(o shell.Options, names string) (args []string) {
	for name, value := range o.Each {
		if shell.OneOf(name, names) {
			args = append(args, name, value)
		}
	}
	return args
}

func (c call) django() shell.Status {
	const choosing = "--database --settings --pythonpath"
	o := c.options(choosing + " -c --command")
	status := append([]string{"showmigrations", "--plan"}, passed(o, choosing)...)
	switch verb := o.Operand(0); {
	case verb == "migrate" && o.Has("--plan --check"):
	case verb == "migrate" && o.Operand(2) == "zero":
		return c.migrates("reverses every migration of "+shown(o.Operand(1))+", which drops its tables", status...)
	case verb == "migrate":
		return c.migrates(changesSchema, status...)
	case shell.OneOf(verb, "flush reset_db reset_schema"):
		return c.reaches("empties the project's database", "`manage.py dumpdata` first")
	case verb == "dbshell":
		return c.runSQL(c.In.Rest(), "the project's database")
	case strings.HasPrefix(verb, "shell") && strings.Contains(o.Value("-c --command"), ".delete()"):
		return c.reaches("deletes rows of the project's database", "count the rows first")
	}
	return c.Unfollowed()
}

func (c call) rails() shell.Status {
	const dropping = "db:drop db:reset db:purge db:migrate:reset db:schema:load db:structure:load db:setup db:truncate_all db:seed:replant"
	for _, task := range c.Args {
		if strings.HasPrefix(task, "db:drop:") || shell.OneOf(strings.TrimSuffix(task, ":all"), dropping) {
			return c.reaches("drops the tables of the "+cmp.Or(c.railsEnvironment(), "development")+" database", "dump the database first")
		}
	}
	status := []string{"db:migrate:status"}
	if environment := c.railsEnvironment(); environment != "" {
		status = append(status, "RAILS_ENV="+environment)
	}
	for _, task := range c.Args {
		if strings.HasPrefix(task, "db:rollback") || shell.OneOf(task, "db:migrate:down db:migrate:redo") {
			return c.migrates("reverses migrations, which may drop data", status...)
		} else if (strings.HasPrefix(task, "db:migrate") || task == "db:prepare") && !strings.Contains(task, ":status") {
			return c.migrates(changesSchema, status...)
		}
	}
	if runner := strings.Join(c.Args, " "); c.has("runner r") && (strings.Contains(runner, "delete_all") || strings.Contains(runner, "destroy_all")) {
		return c.reaches("deletes rows of the project's database", "count the rows first")
	}
	return c.Unfollowed()
}

func (c call) railsEnvironment() string {
	for _, arg := range c.Args {
		if environment, ok := strings.CutPrefix(arg, "RAILS_ENV="); ok {
			return environment
		}
	}
	return c.Getenv("RAILS_ENV")
}

func (c call) alembic() shell.Status {
	const choosing = "-c --config -n --name -x --app"
	o := c.options(choosing)
	status := passed(o, choosing)
	if c.Name == "flask" && o.Operand(0) == "db" {
		status, o.Operands = append(status, "db"), o.From(1)
	}
	status = append(status, "history", "-r", "current:", "--indicate-current")
	switch verb := o.Operand(0); {
	case o.Has("--sql"):
	case verb == "upgrade":
		return c.migrates(changesSchema, status...)
	case verb == "downgrade":
		return c.migrates("reverses migrations, which may drop data", status...)
	}
	return c.Unfollowed()
}

func (c call) prisma() shell.Status {
	const choosing = "--schema --config"
	o := c.options(choosing + " --name --file --url")
	switch o.Operand(0) + " " + o.Operand(1) {
	case "migrate reset":
		return c.reaches("drops the project's database", "`prisma migrate status`, and dump the database first")
	case "migrate dev", "migrate deploy":
		if !o.Has("--create-only") {
			return c.migrates(changesSchema, append([]string{"migrate", "status"}, passed(o, choosing)...)...)
		}
	case "db push":
		return c.reaches("forces the schema onto the database, dropping what it lacks", "`prisma migrate diff` shows the change")
	case "db execute":
		return c.runSQL(c.In.Rest()+c.sqlFiles(o.Values("--file")), "the project's database")
	}
	return c.Unfollowed()
}
