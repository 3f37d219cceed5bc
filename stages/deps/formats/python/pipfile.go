package python

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tomldoc"
)

// parsePipfile takes every table that is not one of Pipenv's settings for a category of packages. Their entries have Poetry's shape.
func parsePipfile(source dep.Source, facts *dep.Facts) error {
	root, err := tomldoc.Parse(source.Text)
	if err != nil {
		return err
	}
	facts.Project = &dep.Project{}
	p := pyproject{source: source, facts: facts}
	if sources := root.Get("source").Elements(); len(sources) > 0 {
		p.defaultIndex = sources[0].Get("name").Text()
	}
	for _, category := range root.Entries() {
		switch category.Key {
		case "source", "requires", "scripts", "pipenv", "pipfile":
		case "dev-packages":
			p.addPoetryTable(category.Value, dep.Development)
		default:
			p.addPoetryTable(category.Value, dep.Production)
		}
	}
	return nil
}
