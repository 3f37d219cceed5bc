package images

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/moby/buildkit/frontend/dockerfile/parser"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// dockerfile is the state of one pass over the instructions.
type dockerfile struct {
	facts *dep.Facts
	lines []string
	// args are those before the first FROM: no later one reaches a base.
	args   manifest.Variables
	stages []*stage
	// byName has each stage under its name, if it has one.
	byName map[string]*stage
}

func parseDockerfile(source dep.Source, facts *dep.Facts) error {
	if !mayNameBase(source) {
		return nil
	}
	parsed, err := parser.Parse(strings.NewReader(source.Text))
	if err != nil {
		return dockerfileFault(err)
	}
	d := dockerfile{facts: facts, lines: strings.Split(source.Text, "\n"), args: manifest.NewVariables(nil), byName: map[string]*stage{}}
	d.syntax()
	for _, instruction := range parsed.AST.Children {
		switch keyword := strings.ToLower(instruction.Value); {
		case keyword == "arg" && len(d.stages) == 0:
			d.arg(instruction)
		case keyword == "from" && instruction.Next != nil:
			d.from(instruction)
		case keyword == "run":
			reportInstalls(instruction.Original, facts)
		}
	}
	// A mount may name a stage that is defined further down.
	current, later := new(stage), d.stages
	for _, instruction := range parsed.AST.Children {
		if strings.EqualFold(instruction.Value, "from") && instruction.Next != nil {
			current, later = later[0], later[1:]
		}
		d.flags(instruction, current)
	}
	d.markBuildImages()
	d.markBases()
	return nil
}

// dockerfileFault leaves out the parser's words, which quote ENV values.
func dockerfileFault(err error) error {
	if strings.Contains(err.Error(), "file with no instructions") {
		return nil
	}
	reason := "not a valid Dockerfile instruction"
	if strings.Contains(err.Error(), "unterminated heredoc") {
		reason = "a heredoc has no line that holds its end marker alone"
	}
	if located, ok := errors.AsType[*parser.LocationError](err); ok && len(located.Locations) > 0 {
		return fmt.Errorf("line %d: %s", max(1, located.Locations[0][0].Start.Line), reason)
	}
	return errors.New("not a valid Dockerfile")
}

// syntax reads the image that builds the file. The directives stand before any other line.
func (d *dockerfile) syntax() {
	for i, text := range d.lines {
		key, value, isDirective := tree.Token{Text: text, Line: i + 1, Column: 1}.Cut("=")
		if !isDirective || !strings.HasPrefix(text, "#") {
			return
		}
		if strings.EqualFold(key.Trim("# \t").Text, "syntax") {
			Add(d.facts, value.TrimSpace(), value.Text)
		}
	}
}

func (d *dockerfile) arg(instruction *parser.Node) {
	for word := instruction.Next; word != nil; word = word.Next {
		if name, value, hasDefault := strings.Cut(word.Value, "="); hasDefault {
			d.args.Values[name] = d.args.Expand(value)
		}
	}
}

func (d *dockerfile) from(instruction *parser.Node) {
	added := new(stage)
	d.use(instruction, instruction.Next.Value, added)
	if len(added.images) > 0 {
		added.base = new(added.images[0])
	}
	d.stages = append(d.stages, added)
	if as := instruction.Next.Next; as != nil && as.Next != nil && strings.EqualFold(as.Value, "as") {
		added.name = strings.ToLower(as.Next.Value)
		d.byName[added.name] = added
	}
}

// flags reads COPY --from and RUN --mount=from=, also after ONBUILD.
func (d *dockerfile) flags(instruction *parser.Node, in *stage) {
	if !copiesRoot(instruction) {
		in = new(stage) // What is used here is shipped in none.
	}
	flags := instruction.Flags
	if deferred := instruction.Next; strings.EqualFold(instruction.Value, "onbuild") && deferred != nil && len(deferred.Children) > 0 {
		flags = deferred.Children[0].Flags
	}
	for _, flag := range flags {
		for option := range strings.SplitSeq(strings.TrimPrefix(flag, "--mount="), ",") {
			key, value, _ := strings.Cut(option, "=")
			if value == "" || key != "--from" && key != "from" {
				continue
			}
			if index, err := strconv.Atoi(value); err != nil {
				d.use(instruction, value, in)
			} else if index >= 0 && index < len(d.stages) {
				in.take(d.stages[index])
			}
		}
	}
}

// use records an image, or the stages of that name, as a part of a stage.
func (d *dockerfile) use(instruction *parser.Node, word string, in *stage) {
	image := d.args.ExpandImage(word)
	written := d.tokenOf(instruction, word)
	switch stages := d.stagesNamed(image); {
	case len(stages) > 0:
		in.take(stages...)
	case strings.Contains(image, "_") && !strings.ContainsAny(image, "/:@") && !manifest.IsTemplated(image):
		// Docker Hub's own images have no such names.
		d.facts.Unresolved(written.Line, "a name is no stage, so it is taken for a context that the build is given")
	case Add(d.facts, written, image):
		in.images = append(in.images, len(d.facts.References)-1)
	}
}

// tokenOf places an operand, or the value of a from option. BuildKit gives only the lines of an instruction, so its words are split again.
func (d *dockerfile) tokenOf(instruction *parser.Node, operand string) tree.Token {
	for number := instruction.StartLine; number <= min(instruction.EndLine, len(d.lines)); number++ {
		line := tree.Token{Text: wordSeparators().Replace(d.lines[number-1]), Line: number, Column: 1}
		if strings.HasPrefix(line.TrimSpace().Text, "#") {
			continue
		}
		for word := range line.Split(" ") {
			word = word.TrimPrefix("--from=").TrimPrefix("--mount=").TrimPrefix("from=")
			if word.Text == operand {
				return word.Trim(`"'`)
			}
			if unquoted := word.Trim("\"'\\`"); unquoted.Text == operand {
				return unquoted
			}
		}
	}
	return tree.Token{Line: instruction.StartLine}
}

var wordSeparators = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer("\t", " ", ",", " ") })

func mayNameBase(source dep.Source) bool {
	if _, first := manifest.FirstContent(source.Text); dep.IsProgram(source.Path) {
		return strings.HasPrefix(first, "FROM ") || strings.HasPrefix(first, "ARG ")
	}
	return strings.Contains(strings.ToLower(source.Text), "from")
}
