package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/store"
)

// Team is a shared index. Put and Renew change a row only at the revision given, and otherwise return share.ErrOvertaken.
type Team interface {
	// Name holds no credentials.
	Name() string
	Heads(ctx context.Context) ([]share.Held, error)
	Get(ctx context.Context, identity string) (share.Held, []byte, error)
	Put(ctx context.Context, head share.Head, snapshot []byte, revision int64) error
	Renew(ctx context.Context, head share.Head, revision int64) error
}

// PushRequest says where to push.
type PushRequest struct {
	Team Team
	// ApplyExclusions lets the user's exclusions remove what the team already has.
	ApplyExclusions bool
}

// pusher is one run of Push.
type pusher struct {
	Env
	PushRequest
}

// offer is one repository's snapshot, not yet read.
type offer struct {
	share.Head
	files func() ([]dep.File, error)
	// precedes knows the history of a checkout; nil for none.
	precedes func(earlier, later string) bool
}

// Push gives the team each indexed repository's default branch, where the team's copy is older,
// and word of those that are missing, unread or gone.
func Push(ctx context.Context, env Env, request PushRequest) (report.Repositories, error) {
	repos, err := env.Store.Repositories(ctx)
	absences, absencesErr := env.Store.Absences(ctx)
	heads, headsErr := request.Team.Heads(ctx)
	if err := cmp.Or(err, absencesErr, headsErr); err != nil {
		return report.Repositories{}, err
	}
	if len(repos)+len(absences) == 0 {
		return report.Repositories{}, ErrEmptyIndex
	}
	held := map[string]share.Held{}
	for _, head := range heads {
		held[head.Identity] = head
	}
	for _, repo := range absences {
		isOldNews := repo.Head.IsGone() && held[repo.Identity].IsGone()
		if !isOldNews && repo.Head.Lapse.Cause != share.Deferred {
			repos = append(repos, repo)
		}
	}
	outcomes, err := eachRepository(ctx, env, repos, repositoryLabel, func(repo store.Repository) (repositoryOutcome, error) {
		return pusher{env, request}.pushOne(ctx, repo, held[repo.Identity])
	})
	if err != nil {
		return report.Repositories{}, err
	}
	var log outcomeLog
	log.add(outcomes...)
	for _, repo := range repos {
		if !git.IsHosted(repo.Identity) {
			log.gap(repo.Label, "was not pushed, because only a local path names it: give it a remote, and index it again", false)
		}
	}
	return env.describe(ctx, log, false)
}

var (
	errUnread  = errors.New("its default branch could not be read")
	errShrinks = errors.New("was not pushed, because your exclusions would remove what the team has: " +
		"index and push it without them, or pass --apply-exclusions to remove that for everyone")
)

func (p pusher) pushOne(ctx context.Context, repo store.Repository, held share.Held) (repositoryOutcome, error) {
	switch {
	case !git.IsHosted(repo.Identity):
		return outcomeOf(repo, "skipped: no remote"), nil
	case repo.Team == p.Team.Name():
		return outcomeOf(repo, unchanged), nil
	}
	o, err := p.offerOf(ctx, repo)
	if err != nil {
		return failureOf(repo, "was not pushed", err), ctx.Err()
	}
	for {
		status, err := p.push(ctx, o, held)
		outcome := outcomeOf(repo, status)
		switch {
		case errors.Is(err, errUnread):
			return failureOf(repo, "was not pushed", err), ctx.Err()
		case errors.Is(err, errShrinks):
			outcome.notice = err.Error()
			return outcome, nil
		case !errors.Is(err, share.ErrOvertaken):
			return outcome, err
		}
		if held, _, err = p.Team.Get(ctx, repo.Identity); err != nil {
			return repositoryOutcome{}, err
		}
	}
}

// offerOf reads a checkout from git and never from the index, whose rows hold whatever branch and edits are on disk.
func (e Env) offerOf(ctx context.Context, repo store.Repository) (offer, error) {
	if repo.Folder == "" {
		// A row that was pulled keeps its team's filter, though the user's own exclusions were applied too.
		if mark := e.Config.Exclude.ContentMark(); repo.Head.Filter != mark {
			repo.Head.Filter += mark
		}
		return offer{Head: repo.Head, files: func() ([]dep.File, error) { return e.Store.Files(ctx, repo.ID) }}, nil
	}
	checkout, ok := checkoutOf(repo)
	if !ok {
		return offer{}, errors.New("its checkout is gone: index its new folder, or `forget` it")
	}
	tip, err := checkout.DefaultTip(ctx)
	if tip.HeardAt.After(e.Now) {
		tip.HeardAt = e.Now
	}
	head := share.Head{Identity: repo.Identity, Name: repo.Name, Commit: tip.Commit, CommittedAt: tip.CommittedAt, ReadAt: tip.HeardAt, Recipe: e.recipe()}
	if tip.Local {
		head.Lapse = share.Lapse{Cause: share.Unpushed, Since: tip.HeardAt}
	}
	return offer{
		Head:     head,
		files:    sync.OnceValues(func() ([]dep.File, error) { return e.filesAt(ctx, checkout, tip.Commit) }),
		precedes: func(earlier, later string) bool { return checkout.Precedes(ctx, earlier, later) },
	}, err
}

func (p pusher) push(ctx context.Context, o offer, held share.Held) (status string, err error) {
	renewed, isRenewed := o.Renews(held.Head, p.Now)
	switch {
	case held.Revision == 0 || p.supersedes(o, held.Head):
	case isRenewed && renewed.Lapse.Cause == share.Missing:
		return "marked missing", p.Team.Renew(ctx, renewed, held.Revision)
	case isRenewed:
		return unchanged, p.Team.Renew(ctx, renewed, held.Revision)
	case o.Commit == held.Commit:
		return unchanged, nil
	case o.IsUnpushed() && held.HasFacts() && !held.IsUnpushed():
		return "skipped: its remote is not known to have the commit", nil
	default:
		return "skipped: the team's is newer", nil
	}
	if o.IsGone() {
		return "removed", p.Team.Put(ctx, o.Head, nil, held.Revision)
	}
	if !o.HasFacts() {
		return neverRead, p.Team.Put(ctx, o.Head, nil, held.Revision)
	}
	if err := p.checkKeeps(ctx, o, held.Head); err != nil {
		return "skipped: your exclusions apply", err
	}
	files, err := o.files()
	snapshot, packErr := share.Pack(files)
	if err := cmp.Or(err, packErr); err != nil {
		return "", fmt.Errorf("%w: %w", errUnread, err)
	}
	if o.Commit == held.Commit && !held.IsUnpushed() {
		// Another reading of the same commit is no later look at the remote.
		renewed.Recipe = o.Recipe
		o.Head = renewed
	}
	o.Listing = share.WiderListing(o.Listing, held.Listing)
	return "pushed", p.Team.Put(ctx, o.Head, snapshot, held.Revision)
}

// supersedes trusts history, where the checkout has it, over the commits' dates.
func (p pusher) supersedes(o offer, held share.Head) bool {
	switch {
	case p.ApplyExclusions && o.HasFacts() && o.Commit == held.Commit && o.Filter != held.Filter:
		return true
	case o.precedes == nil || !held.HasFacts() || held.Commit == o.Commit || o.IsUnpushed() != held.IsUnpushed():
		return o.Supersedes(held, p.Now)
	case held.Overrules(o.Head, p.Now):
		// A forced push has taken the checkout's commit off the branch.
		return false
	default:
		return o.precedes(held.Commit, o.Commit) || o.Supersedes(held, p.Now) && !o.precedes(o.Commit, held.Commit)
	}
}

// checkKeeps returns errShrinks if the offer's exclusions may take something out of the team's snapshot.
func (p pusher) checkKeeps(ctx context.Context, o offer, held share.Head) error {
	if p.ApplyExclusions || !held.HasFacts() || o.Filter == "" || o.Filter == held.Filter {
		return nil
	}
	if o.Filter != p.Config.Exclude.ContentMark() {
		// The rows were read under other exclusions, which are no longer known.
		return errShrinks
	}
	_, theirs, err := download(ctx, p.Team, held.Identity)
	if errors.Is(err, errDamaged) {
		return nil
	}
	if err == nil && p.excludesAny(theirs) {
		return errShrinks
	}
	return err
}
