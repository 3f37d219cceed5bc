package recognise

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// serviceTool finds the programs that reach databases, clusters and clouds.
func serviceTool(name string) tool {
	switch name {
	case "manage.py", "django-admin", "django":
		return call.django
	case "rails", "rake":
		return call.rails
	case "alembic", "flask":
		return call.alembic
	case "prisma":
		return call.prisma
	case "psql", "mysql", "mariadb", "clickhouse-client", "cqlsh", "sqlcmd", "pgcli", "mycli":
		return call.sql
	case "sqlite3", "sqlite", "duckdb":
		return call.fileSQL
	case "mongo", "mongosh", "redis-cli", "valkey-cli", "dropdb", "mysqladmin", "pg_restore", "mongorestore":
		return call.dataStore
	case "terraform", "tofu", "terragrunt":
		return call.terraform
	case "kubectl", "oc":
		return call.kubectl
	case "helm":
		return call.helm
	case "docker", "podman", "nerdctl", "docker-compose", "podman-compose":
		return call.docker
	case "wipefs", "mkfs", "blkdiscard":
		return call.formatDisk
	case "crontab":
		return call.crontab
	}
	switch {
	case strings.HasPrefix(name, "mkfs."):
		return call.formatDisk
	case migrationVerbs(name) != "":
		return call.otherMigration
	case cloudVerbs(name) != "":
		return call.cloud
	}
	return nil
}

// rehearses reports whether a command only says what it would do.
func (c call) rehearses() bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		name, value, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		return arg != name && shell.OneOf(name, "help dry-run dryrun dry_run what-if pretend preview-only") && !shell.OneOf(value, "none false")
	}) || len(c.Args) > 0 && (c.Args[0] == "help" || shell.OneOf(c.Args[len(c.Args)-1], "-h help"))
}

// reaches records harm to something beyond the disk, unless the command is a rehearsal.
func (c call) reaches(harm, safer string) shell.Status {
	if !c.rehearses() {
		c.External(strings.TrimSpace(harm+" "+c.Away), safer)
	}
	return c.Unsure()
}

func (c call) crontab() shell.Status {
	if c.options("-u").Has("-r") {
		return c.reaches("deletes the user's crontab", "`crontab -l > crontab.txt` first")
	}
	return c.Unsure()
}

func (c call) formatDisk() shell.Status {
	o := c.options("-t -L")
	namesDisk := slices.ContainsFunc(o.Operands, func(path string) bool { return shell.IsDisk(path) || !world.Known(path) })
	if namesDisk && (c.Name != "wipefs" || o.Has("-a --all")) {
		return c.reaches("erases the disk "+shown(strings.Join(o.Operands, " ")), "check the device with `lsblk`")
	}
	return c.Unsure()
}
