package hooks

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/agent"
	"github.com/blastradius/blastradius/pipeline/impact"
	"github.com/blastradius/blastradius/pipeline/session"
	"github.com/blastradius/blastradius/reporters"
)

// mostFiles bounds what one command, such as `cat */package.json`, is told about.
const mostFiles = 3

// injectBefore holds malware, and says what can be said before the tool runs.
func (c *call) injectBefore(ctx context.Context) (answer, error) {
	touches, installs := c.work(ctx)
	return c.eachOf(ctx, touches, c.fileBefore, installs, c.installBefore)
}

// injectAfter says what showed only once the tool had run, and keeps the index fresh.
func (c *call) injectAfter(ctx context.Context) (answer, error) {
	touches, installs := c.work(ctx)
	if c.host.speaksBefore && c.command != "" {
		touches = slices.DeleteFunc(touches, func(t touch) bool { return !t.writes })
	}
	return c.eachOf(ctx, touches, c.fileAfter, installs, c.installAfter)
}

// work is the manifests that the tool touches, and the packages that it installs.
func (c *call) work(ctx context.Context) ([]touch, []agent.Install) {
	touches, installs := slices.Clone(c.allTouches()), []agent.Install(nil)
	if c.command != "" {
		installs = agent.Installs(ctx, c.command, c.dir, c.env.UserFolder)
	}
	touches = slices.DeleteFunc(touches, func(t touch) bool {
		loader := c.env.Loader()
		if !agent.IsManifest(loader, t.path) {
			return true
		}
		// Most JSON files show in their first bytes that they are no manifests. A write may change that.
		return !t.writes && loader.Skips(os.DirFS(filepath.Dir(t.path)), filepath.Base(t.path))
	})
	// Every edit is looked at, since any may add malware.
	reads := 0
	return slices.DeleteFunc(touches, func(t touch) bool {
		if t.content == nil && t.edits == nil {
			reads++
			return reads > mostFiles
		}
		return false
	}), installs
}

type visitor[T any] func(context.Context, *agent.Visit, T) (answer, error)

func (c *call) eachOf(ctx context.Context, touches []touch, onFile visitor[touch], installs []agent.Install, onInstall visitor[agent.Install]) (answer, error) {
	if len(touches)+len(installs) == 0 {
		return answer{}, nil
	}
	return c.withIndex(ctx, func(env session.Session) (said answer, failures error) {
		in := func(dir string, work func(*agent.Visit) (answer, error)) {
			visit, err := agent.VisitFolder(ctx, env.Agent(), c.dir, dir)
			var more answer
			if err == nil {
				more, err = work(visit)
			}
			// Two commands of a line may install the same package.
			if more.hold == "" || !strings.Contains(said.hold, more.hold) {
				said = said.and(more)
			}
			failures = errors.Join(failures, err)
		}
		for _, t := range touches {
			in(filepath.Dir(t.path), func(visit *agent.Visit) (answer, error) {
				if err := visit.ReadProjectsOf(ctx, filepath.Base(t.path)); err != nil {
					return answer{}, err
				}
				return onFile(ctx, visit, t)
			})
		}
		for _, i := range installs {
			in(i.Dir, func(visit *agent.Visit) (answer, error) { return onInstall(ctx, visit, i) })
		}
		return said, failures
	})
}

func (c *call) fileBefore(ctx context.Context, visit *agent.Visit, t touch) (answer, error) {
	file := visit.Path(filepath.Base(t.path))
	if !t.writes {
		brief, err := visit.BriefFile(ctx, file)
		return c.early(visit, brief), err
	}
	before := visit.State(file)
	left := c.conversation.Leave(t.path, before)
	content, ok := t.predicted()
	if !ok {
		return answer{}, left
	}
	changed, err := visit.With(file, content)
	if err != nil {
		return answer{}, err
	}
	brief, err := changed.BriefChange(ctx, before)
	return c.early(visit, brief), errors.Join(left, err)
}

// early is the answer before a tool runs. What a host would drop, or a hold would make untrue, is left for afterwards.
func (c *call) early(visit *agent.Visit, brief report.Brief) answer {
	switch {
	case len(brief.Malware) > 0:
		return answer{hold: reporters.MalwareHold(brief.Malware)}
	case c.host.speaksBefore:
		return answer{context: c.tell(visit, brief)}
	default:
		return answer{}
	}
}

func (c *call) fileAfter(ctx context.Context, visit *agent.Visit, t touch) (answer, error) {
	file := visit.Path(filepath.Base(t.path))
	before, err := c.stateBefore(visit, file, t)
	if err != nil {
		return answer{}, err
	}
	brief, err := visit.BriefChange(ctx, before)
	return answer{context: c.tell(visit, brief)}, err
}

// stateBefore is that of now, where nothing tells of a change.
func (c *call) stateBefore(visit *agent.Visit, file string, t touch) (impact.FileState, error) {
	var left impact.FileState
	if t.writes && c.conversation.Take(t.path, &left) {
		return left, nil
	}
	if content, ok := t.original(); ok {
		earlier, err := visit.With(file, content)
		if err != nil {
			return left, err
		}
		visit = earlier
	}
	return visit.State(file), nil
}
