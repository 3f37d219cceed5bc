package recognise

import (
	"github.com/blastradius/blastradius/internal/shell"
)

// migrationVerbs lists the words with which another tool changes a schema; empty for any other program.
func migrationVerbs(name string) string {
	switch name {
	case "knex":
		return "migrate:latest migrate:up migrate:down migrate:rollback"
	case "sequelize", "sequelize-cli":
		return "db:migrate db:migrate:undo db:migrate:undo:all db:drop"
	case "typeorm", "typeorm-ts-node-commonjs", "typeorm-ts-node-esm", "mikro-orm":
		return "migration:run migration:revert migration:up migration:down migration:fresh schema:drop schema:sync schema:fresh"
	case "artisan":
		return "migrate migrate:fresh migrate:refresh migrate:reset migrate:rollback db:wipe"
	case "console":
		return "doctrine:migrations:migrate doctrine:database:drop doctrine:schema:drop"
	case "mix":
		return "ecto.migrate ecto.rollback ecto.drop ecto.reset"
	case "flyway", "drizzle-kit":
		return "migrate clean undo push"
	case "liquibase":
		return "update rollback rollback-count drop-all dropAll"
	case "goose", "dbmate", "migrate", "node-pg-migrate", "db-migrate", "sql-migrate":
		return "up down reset redo drop rollback migrate up-to down-to"
	case "diesel", "sqlx":
		return "run revert redo reset drop"
	case "atlas":
		return "apply clean down"
	case "dotnet", "dotnet-ef":
		return "database"
	case "mvn", "mvnw", "gradle", "gradlew":
		return "flyway:migrate flyway:clean liquibase:update flywayMigrate flywayClean"
	}
	return ""
}

func (c call) otherMigration() shell.Status {
	if c.has(migrationVerbs(c.Name)) {
		return c.migrates("changes a database's schema, which may drop data")
	}
	return c.Unfollowed()
}
