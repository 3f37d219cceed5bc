package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/store"
)

// Team is a shared index. Put and Renew change a row only at the revision given, and otherwise return share.ErrOvertaken.
type Team interface {
	// Name holds no credentials.
	Name() string
	Heads(ctx context.Context) ([]share.Row, error)
	ImageHeads(ctx context.Context) ([]share.Row, error)
	Get(ctx context.Context, identity string) (share.Row, []byte, error)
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
	Index
	PushRequest
}

// offer is one repository's snapshot, not yet read.
type offer struct {
	share.Head
	read func() (share.Snapshot, error)
	// precedes knows the history of a checkout; nil for none.
	precedes func(earlier, later string) bool
}

// Push gives the team each indexed repository's default branch, where the team's copy is older,
// and word of those that are missing, unread or gone.
func (x Index) Push(ctx context.Context, request PushRequest) (report.Repositories, error) {
	repos, err := x.Store.Repositories(ctx)
	absences, absencesErr := x.Store.Absences(ctx)
	heads, headsErr := request.Team.Heads(ctx)
	if err := cmp.Or(err, absencesErr, headsErr); err != nil {
		return report.Repositories{}, err
	}
	if len(repos)+len(absences) == 0 {
		return report.Repositories{}, ErrEmpty
	}
	stored := map[string]share.Row{}
	for _, head := range heads {
		stored[head.Identity] = head
	}
	for _, repo := range absences {
		isOldNews := repo.Head.IsGone() && stored[repo.Identity].IsGone()
		if !isOldNews && repo.Head.Lapse.Cause != share.Deferred {
			repos = append(repos, repo)
		}
	}
	outcomes, err := parallel.Map(ctx, x.Work, repos, Label, func(repo store.Repository) (repositoryOutcome, error) {
		return pusher{x, request}.pushOne(ctx, repo, stored[repo.Identity])
	})
	if err == nil {
		err = x.pushImages(ctx, request.Team, repos)
	}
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
	return x.describe(ctx, log, false)
}

var (
	errUnread  = errors.New("its default branch could not be read")
	errShrinks = errors.New("was not pushed, because your exclusions would remove what the team has: " +
		"index and push it without them, or pass --apply-exclusions to remove that for everyone")
)

func (p pusher) pushOne(ctx context.Context, repo store.Repository, stored share.Row) (repositoryOutcome, error) {
	switch {
	case !git.IsHosted(repo.Identity):
		return outcomeOf(repo, "skipped: no remote"), nil
	case repo.Team == p.Team.Name():
		return outcomeOf(repo, unchanged), nil
	}
	o, err := p.offerOf(ctx, repo, stored.Head)
	if err != nil {
		return failureOf(repo, "was not pushed", err), ctx.Err()
	}
	for {
		status, err := p.push(ctx, o, stored)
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
		if stored, _, err = p.Team.Get(ctx, repo.Identity); err != nil {
			return repositoryOutcome{}, err
		}
	}
}

// offerOf reads a checkout from git and never from the index, whose rows hold whatever branch and edits are on disk.
func (x Index) offerOf(ctx context.Context, repo store.Repository, stored share.Head) (offer, error) {
	if repo.Folder == "" {
		// A row that was pulled keeps its team's filter, though the user's own exclusions were applied too.
		if mark := x.Loader.Exclude.ContentMark(); repo.Head.Filter != mark {
			repo.Head.Filter += mark
		}
		return offer{Head: repo.Head, read: func() (share.Snapshot, error) { return x.readStored(ctx, repo) }}, nil
	}
	checkout, ok := checkoutOf(repo)
	if !ok {
		return offer{}, errors.New("its checkout is gone: index its new folder, or `forget` it")
	}
	tip, err := checkout.DefaultTip(ctx, git.Tip{Commit: stored.Commit, CommittedAt: stored.CommittedAt})
	if tip.HeardAt.After(x.Now) {
		tip.HeardAt = x.Now
	}
	head := share.Head{Identity: repo.Identity, Name: repo.Name, Commit: tip.Commit, CommittedAt: tip.CommittedAt, ReadAt: tip.HeardAt, Recipe: x.recipe()}
	if tip.Local {
		head.Lapse = share.Lapse{Cause: share.Unpushed, Since: tip.HeardAt}
	}
	return offer{
		Head:     head,
		read:     sync.OnceValues(func() (share.Snapshot, error) { return x.readCommit(ctx, checkout, tip.Commit) }),
		precedes: func(earlier, later string) bool { return checkout.Precedes(ctx, earlier, later) },
	}, err
}

func (p pusher) push(ctx context.Context, o offer, stored share.Row) (status string, err error) {
	renewed, isRenewed := o.Renews(stored.Head, p.Now)
	switch {
	case stored.Revision == 0 || p.supersedes(o, stored.Head):
	case isRenewed && renewed.Lapse.Cause == share.Missing:
		return "marked missing", p.Team.Renew(ctx, renewed, stored.Revision)
	case isRenewed:
		return unchanged, p.Team.Renew(ctx, renewed, stored.Revision)
	case o.Commit == stored.Commit:
		return unchanged, nil
	case o.IsUnpushed() && stored.HasFacts() && !stored.IsUnpushed():
		return "skipped: its remote is not known to have the commit", nil
	default:
		return "skipped: the team's is newer", nil
	}
	if o.IsGone() {
		return "removed", p.Team.Put(ctx, o.Head, nil, stored.Revision)
	}
	if !o.HasFacts() {
		return neverRead, p.Team.Put(ctx, o.Head, nil, stored.Revision)
	}
	if err := p.checkKeeps(ctx, o, stored.Head); err != nil {
		return "skipped: your exclusions apply", err
	}
	snapshot, err := o.read()
	packed, packErr := share.Pack(snapshot)
	if err := cmp.Or(err, packErr); err != nil {
		return "", fmt.Errorf("%w: %w", errUnread, err)
	}
	if o.Commit == stored.Commit && !stored.IsUnpushed() {
		// Another reading of the same commit is no later look at the remote.
		renewed.Recipe = o.Recipe
		o.Head = renewed
	}
	o.Listing = share.WiderListing(o.Listing, stored.Listing)
	return "pushed", p.Team.Put(ctx, o.Head, packed, stored.Revision)
}

// supersedes trusts history, where the checkout has it, over the commits' dates.
func (p pusher) supersedes(o offer, stored share.Head) bool {
	switch {
	case p.ApplyExclusions && o.HasFacts() && o.Commit == stored.Commit && o.Filter != stored.Filter:
		return true
	case o.precedes == nil || !stored.HasFacts() || stored.Commit == o.Commit || o.IsUnpushed() != stored.IsUnpushed():
		return o.Supersedes(stored, p.Now)
	case stored.Overrules(o.Head, p.Now):
		// A forced push has taken the checkout's commit off the branch.
		return false
	default:
		return o.precedes(stored.Commit, o.Commit) || o.Supersedes(stored, p.Now) && !o.precedes(o.Commit, stored.Commit)
	}
}

// checkKeeps returns errShrinks if the offer's exclusions may take something out of the team's snapshot.
func (p pusher) checkKeeps(ctx context.Context, o offer, stored share.Head) error {
	if p.ApplyExclusions || !stored.HasFacts() || o.Filter == "" || o.Filter == stored.Filter {
		return nil
	}
	if o.Filter != p.Loader.Exclude.ContentMark() {
		// The rows were read under other exclusions, which are no longer known.
		return errShrinks
	}
	_, theirs, err := download(ctx, p.Team, stored.Identity)
	if errors.Is(err, errDamaged) {
		return nil
	}
	if err == nil && (p.excludesAny(theirs.Files) || p.excludesImports(theirs.Imports)) {
		return errShrinks
	}
	return err
}
