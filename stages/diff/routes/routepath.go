package routes

import (
	"slices"

	"github.com/blastradius/blastradius/internal/source/syntax"
	"github.com/blastradius/blastradius/internal/text"
)

// assignedValue is what follows the "=" of a declaration; nil for none.
func assignedValue(statement []syntax.Token) []syntax.Token {
	at := slices.IndexFunc(statement, func(token syntax.Token) bool { return token.Text == "=" })
	if at < 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(statement[at+1:]), func(token syntax.Token) bool { return token.Text == ";" })
}

// pathOf gives an entry's path, which is relative to its parent's unless it starts with a slash. It is false for a computed one.
func (c *codeRoutes) pathOf(entry *routeEntry) (string, bool) {
	if entry.path == nil {
		return "", true
	}
	const mostHops = 4
	value := c.constant(entry.table, entry.path, mostHops)
	if len(value) != 1 {
		return "", false
	}
	written, ok := value[0].Literal()
	return plainParameters(written), ok
}

// constant follows a name such as paths.users.list to its value, in the same file or an imported one.
// Any other expression is returned as it is.
func (c *codeRoutes) constant(table *routeTable, expression []syntax.Token, hops int) []syntax.Token {
	if len(expression) == 0 || !isName(expression[0]) || hops == 0 {
		return expression
	}
	name, members := expression[0].Text, expression[1:]
	if specifier, ok := table.imports[name]; ok {
		// Two aliases may lead to the same file.
		files := slices.Compact(c.Resolve(table.file, specifier).Files)
		if len(files) != 1 {
			return nil
		}
		return c.constant(c.tableOf(files[0]), expression, hops-1)
	}
	value := table.constants[name]
	for len(members) >= 2 && members[0].Text == "." && len(value) == 1 {
		value, _ = value[0].Property(members[1].Text)
		members = members[2:]
	}
	if len(members) > 0 {
		return nil
	}
	return c.constant(table, value, hops-1)
}

// tableOf reads a file once. One that does not parse declares nothing.
func (c *codeRoutes) tableOf(file string) *routeTable {
	if c.tables[file] == nil {
		c.tables[file], _ = readRouteTable(file, c.Read(file))
	}
	return c.tables[file]
}

var (
	catchAllParameter = text.LazyRegexp(`:\w+(?:\(\.[*+]\)[*+?]?|(?:\([^)]*\))?[*+])`)
	parameterPattern  = text.LazyRegexp(`(:\w+)\([^)]*\)`)
	unnamedPattern    = text.LazyRegexp(`\([^)]*\)`)
	trailingStar      = text.LazyRegexp(`(\w)\*$`)
)

// plainParameters rewrites the routers' patterns as journey.Overlap reads them:
// ":rest(.*)*" as "*", ":id(\d+)" as ":id", "(a|b)" as ":any" and "files*" as "files/*".
func plainParameters(route string) string {
	route = catchAllParameter().ReplaceAllString(route, "*")
	route = parameterPattern().ReplaceAllString(route, "$1")
	route = unnamedPattern().ReplaceAllString(route, ":any")
	return trailingStar().ReplaceAllString(route, "$1/*")
}
