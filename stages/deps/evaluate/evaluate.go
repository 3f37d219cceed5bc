// Package evaluate decides which advisories reach which pins, how surely, and what clears them.
package evaluate

import (
	"cmp"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// Evaluator remembers its answers, since repositories share most pins. It is safe for concurrent use.
type Evaluator struct {
	// Exploits is keyed by CVE id. It is set before the first question, if at all.
	Exploits map[string]report.Exploit
	// Images is likewise set before the first question.
	Images Images

	known       map[dep.Artifact][]advisory.Advisory
	ownRegistry func(dep.Artifact) bool

	mu       sync.Mutex
	flaws    map[target][]flaw
	answers  map[question]answer
	images   map[dep.ImageRef]*imageAnswer
	packages map[installed][]verdict
	// texts holds one copy of each name, version and step that findings keep, since repositories share most of them.
	texts map[string]string
}

// answer is the verdicts on a question, and the subject of their findings.
type answer struct {
	subject  string
	verdicts []verdict
}

// New does no work until a pin needs it. The advisories are keyed by canonical artifact.
// OwnRegistry picks out the packages that the user's settings take from a registry of their own; nil for none.
func New(known map[dep.Artifact][]advisory.Advisory, ownRegistry func(dep.Artifact) bool) *Evaluator {
	return &Evaluator{
		known: known, ownRegistry: ownRegistry, flaws: map[target][]flaw{}, answers: map[question]answer{}, texts: map[string]string{},
		images: map[dep.ImageRef]*imageAnswer{}, packages: map[installed][]verdict{},
	}
}

// target is a canonical artifact, and for an action the part of its repository that is used.
type target struct {
	dep.Artifact
	subpath string
}

// question is all about a pin that its verdicts depend on.
type question struct {
	target
	// version is the one in use. Without it, the spec and its pinning decide.
	version, spec, hint string
	pinning             version.Pinning
	origin              dep.Origin
	peer                bool
	// namesake says why the advisories may be about another package of this name; empty when they are not.
	namesake string
	// ownRegistry says that it comes from a scope's or a named index's own registry, which is often a mirror.
	ownRegistry bool
}

func (t target) isGoRelease() bool {
	return t.Type == ecosystem.GoModule && ecosystem.IsGoRelease(t.Name)
}

// Paths says how many dependency paths a finding gets.
type Paths bool

// All of them, for many repositories, outgrow memory.
const (
	AllPaths    Paths = false
	NearestPath Paths = true
)

// Advisories gives a finding for each flaw that reaches a pin, in the order of the pins.
// Pins that a file repeats share one finding.
func (e *Evaluator) Advisories(inventory dep.Inventory, which Paths) []report.Finding {
	var findings findings
	for i := range inventory.Pins {
		pin := &inventory.Pins[i]
		if pin.Type == ecosystem.DockerImage {
			e.addImageFindings(&findings, inventory.Repository, pin)
			continue
		}
		answer := e.answerFor(pin.Reference)
		if len(answer.verdicts) == 0 {
			continue
		}
		for _, finding := range pinFindings(inventory.Repository, pin, e.exposure(pin, which), answer) {
			findings.add(finding)
		}
	}
	return findings.list
}

func (e *Evaluator) exposure(pin *dep.Pin, which Paths) *report.Exposure {
	exposure := &report.Exposure{Artifact: artifactOf(pin.Reference), Dev: pin.Scope == dep.Development}
	if pin.Paths != nil {
		exposure.Paths = pin.Paths(which == NearestPath)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.share(&exposure.Artifact.Name)
	e.share(&exposure.Artifact.Version)
	for _, path := range exposure.Paths {
		for i := range path {
			e.share(&path[i])
		}
	}
	return exposure
}

func (e *Evaluator) share(text *string) {
	if known, ok := e.texts[*text]; ok {
		*text = known
		return
	}
	e.texts[*text] = *text
}

// Knows reports whether any advisory names an artifact.
func (e *Evaluator) Knows(artifact dep.Artifact) bool { return len(e.known[artifact.Canonical()]) > 0 }

// Flaws lists what reaches a reference, wherever that is written.
func (e *Evaluator) Flaws(ref dep.Reference) []*report.Flaw {
	var flaws []*report.Flaw
	verdicts := e.answerFor(ref).verdicts
	if ref.Type == ecosystem.DockerImage {
		verdicts = e.imageVerdicts(ref.Image())
	}
	for _, v := range verdicts {
		flaws = append(flaws, v.Flaw)
	}
	return flaws
}

func (e *Evaluator) question(ref dep.Reference) question {
	q := question{target: target{ref.Canonical(), strings.ToLower(strings.Trim(ref.Subpath, "/"))}, version: ref.InUse()}
	if q.version == "" {
		q.spec, q.hint, q.pinning, q.origin = ref.Spec, ref.Hint, ref.Pinning(), ref.Origin
	}
	q.peer = ref.Scope == dep.Peer && (ref.Resolved == "" || q.isGoRelease())
	switch {
	case ref.Origin == dep.PrivateRegistry:
		q.ownRegistry = true
	case ref.Origin == dep.Folder:
		q.namesake = "it comes from a folder on this disk, which may or may not be the published one"
	case !advisory.Describes(ref):
		q.namesake = "it comes from outside the registry that the advisory is about"
	case e.ownRegistry != nil:
		q.ownRegistry = e.ownRegistry(ref.Artifact)
	}
	return q
}

func (e *Evaluator) answerFor(ref dep.Reference) answer {
	advisories := e.known[ref.Canonical()]
	if len(advisories) == 0 {
		return answer{}
	}
	q := e.question(ref)
	e.mu.Lock()
	defer e.mu.Unlock()
	if known, ok := e.answers[q]; ok {
		return known
	}
	if _, ok := e.flaws[q.target]; !ok {
		e.flaws[q.target] = groupAliases(compile(advisories, q.subpath))
	}
	subject := report.Subject(string(q.Type), q.Name+"@"+cmp.Or(q.version, q.spec))
	verdicts := judge(q, e.flaws[q.target])
	e.noteExploits(verdicts)
	e.answers[q] = answer{subject, verdicts}
	return e.answers[q]
}

func (e *Evaluator) noteExploits(verdicts []verdict) {
	for _, v := range verdicts {
		for _, name := range v.Names() {
			v.Exploited, v.EPSS = v.Exploited || e.Exploits[name].Exploited, max(v.EPSS, e.Exploits[name].EPSS)
		}
	}
}
