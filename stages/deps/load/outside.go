package load

import (
	"slices"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
)

// outsidePOMs notes, for one file, the mark of each POM from outside the repository that may yet appear or change.
type outsidePOMs struct {
	dep.POMSource
	isExcluded func(dep.Artifact) bool
	inputs     *dep.Inputs
	noted      map[dep.Coordinates]bool
}

func (l Loader) pomsFor(inputs *dep.Inputs) dep.POMSource {
	if l.POMs == nil {
		return nil
	}
	return &outsidePOMs{POMSource: l.POMs, isExcluded: l.Exclude.Artifact, inputs: inputs}
}

func (o *outsidePOMs) POM(at dep.Coordinates) (*dep.POM, error) {
	o.note(at)
	return o.POMSource.POM(at)
}

func (o *outsidePOMs) Versions(of dep.Coordinates) ([]string, error) {
	o.note(of)
	return o.POMSource.Versions(of)
}

func (o *outsidePOMs) note(at dep.Coordinates) {
	if o.noted[at] || o.isExcluded(at.Package()) {
		return
	}
	if o.noted == nil {
		o.noted = map[dep.Coordinates]bool{}
	}
	o.noted[at] = true
	if mark := o.Mark(at); mark != "" {
		o.inputs.Outside = append(o.inputs.Outside, dep.OutsideInput{Coordinates: at, Mark: mark})
	}
}

// OutsideChanged reports whether a POM that was missing has appeared, or one that can change has done so.
func (l Loader) OutsideChanged(inputs dep.Inputs) bool {
	if l.POMs == nil || l.TrustOutside {
		return false
	}
	return slices.ContainsFunc(inputs.Outside, func(input dep.OutsideInput) bool { return l.POMs.Mark(input.Coordinates) != input.Mark })
}

// sharing implements dep.Source.Share over a memo, which lasts for one reading of a tree.
func (in inputs) sharing(memo *sync.Map) func(string, func(dep.Source) any) any {
	return func(key string, compute func(dep.Source) any) any {
		value, _ := memo.LoadOrStore(key, sync.OnceValue(func() any {
			unnoted := in
			unnoted.stamps = map[string]string{}
			return compute(dep.Source{Read: unnoted.text, Share: in.sharing(memo)})
		}))
		return value.(func() any)()
	}
}
