package recognise

import (
	"regexp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// fd lists the most that it could find, since its ignore rules are not followed.
func (c call) fd() shell.Status {
	args, command := c.Args, []string(nil)
	if i := slices.IndexFunc(args, func(arg string) bool { return shell.OneOf(arg, "-x -X --exec --exec-batch") }); i >= 0 {
		args, command = args[:i], slices.DeleteFunc(slices.Clone(args[i+1:]), func(word string) bool { return word == ";" })
	}
	if command == nil && !c.Heard() || len(command) > 0 && isReader(command[0]) {
		return c.Unsure()
	}
	o := shell.Parse(args, "-e -t --extension --type")
	names := c.fdNames(o)
	switch {
	case command != nil && slices.ContainsFunc(command, func(word string) bool { return strings.Contains(word, "{}") }):
		return c.RunEach(command, "{}", names, false)
	case command != nil:
		return c.RunEach(command, "", names, true)
	}
	for _, name := range names {
		c.Out.Print(name + terminator(o.Has("-0")))
	}
	return success
}

func (c call) fdNames(o shell.Options) (names []string) {
	expression, err := regexp.Compile("(?i)" + o.Operand(0))
	if err != nil || !world.Known(c.Args...) || !world.Known(c.Dir) || !onlyHas(o, "-e -t --extension --type -H -I -u --hidden --no-ignore -0") {
		return []string{unknown}
	}
	c.Step.Guessed = true
	for _, root := range orHere(o.From(1)) {
		c.walk(c.Follow(c.Path(root)), world.Join(root, ""), func(node *world.Node, name string) bool {
			if isPassedOver(node) && !o.Has("-H -I -u --hidden --no-ignore") {
				return false
			}
			if expression.MatchString(node.Name) &&
				isChosen(o.Values("-e --extension"), func(end string) bool { return strings.HasSuffix(node.Name, "."+strings.TrimPrefix(end, ".")) }) &&
				isChosen(o.Values("-t --type"), func(kind string) bool { return strings.HasPrefix(kind, typeLetter(node)) }) {
				names = append(names, name)
			}
			return true
		})
	}
	return names
}
