package git

import (
	"bufio"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strings"
)

// Entries lists the files of a commit.
func (c Checkout) Entries(ctx context.Context, commit string) ([]Entry, error) {
	records, err := c.records(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	entries := make([]Entry, len(records))
	for i, record := range records {
		about, path, _ := strings.Cut(record, "\t")
		mode, _, _ := strings.Cut(about, " ")
		entries[i] = Entry{Path: path, Mode: mode, Blob: about[strings.LastIndexByte(about, ' ')+1:]}
	}
	return entries, err
}

// Changes lists what differs between two commits, as the second has it.
func (c Checkout) Changes(ctx context.Context, from, to string) ([]Entry, error) {
	out, err := c.run(ctx, "diff-tree", "-r", "-z", "--no-renames", from, to)
	return changes(out), err
}

// ChangesSince lists what each recent commit that the tips reach, and base does not, has changed.
func (c Checkout) ChangesSince(ctx context.Context, base string, tips []string) ([]Entry, error) {
	ids, err := c.Since(ctx, base, tips)
	if err != nil {
		return nil, err
	}
	out, err := c.feed(ctx, revisions(ids, nil), "diff-tree", "--stdin", "-r", "-z", "--no-renames", "--no-commit-id")
	return changes(out), err
}

func changes(out string) (entries []Entry) {
	for records := strings.Split(out, "\x00"); len(records) > 1; records = records[2:] {
		if f := strings.Fields(records[0]); len(f) == 5 && f[4] == "D" {
			entries = append(entries, Entry{Path: records[1]})
		} else if len(f) == 5 {
			entries = append(entries, Entry{Path: records[1], Mode: f[1], Blob: f[3]})
		}
	}
	return entries
}

// PatchIDs fingerprints changes, whatever lines they land on. Each is a commit, or "COMMIT BASE". An empty one has no id.
func (c Checkout) PatchIDs(ctx context.Context, changes []string) ([]string, error) {
	patches, err := c.feed(ctx, revisions(changes, nil), "diff-tree", "--stdin", "-p", "-U0", "--full-index", "--no-ext-diff", "--no-textconv", "--no-renames")
	if err != nil {
		return nil, err
	}
	out, err := c.feed(ctx, patches, "patch-id", "--stable")
	var ids []string
	for _, pair := range commits(out) {
		ids = append(ids, pair.ID)
	}
	return ids, err
}

// Stored picks out the objects that the repository has, reachable or not.
func (c Checkout) Stored(ctx context.Context, ids []string) (stored []string, err error) {
	out, err := c.feed(ctx, revisions(ids, nil), "cat-file", "--batch-check=%(objectname)")
	for _, answer := range commits(out) {
		if answer.Subject == "" {
			stored = append(stored, answer.ID)
		}
	}
	return stored, err
}

// Reachable picks out the blobs that the recent history of the tips holds. When time runs out it has those found so far.
func (c Checkout) Reachable(ctx context.Context, blobs, tips []string) (map[string]bool, error) {
	wanted, found := map[string]bool{}, map[string]bool{}
	for _, blob := range blobs {
		wanted[blob] = true
	}
	cmd := c.command(ctx, "rev-list", "--objects", "--no-object-names", "--missing=allow-any", mostCommits, "--stdin")
	cmd.Stdin = strings.NewReader(revisions(tips, nil))
	objects, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return found, err
	}
	for lines := bufio.NewScanner(objects); len(found) < len(wanted) && lines.Scan(); {
		if wanted[lines.Text()] {
			found[lines.Text()] = true
		}
	}
	_, _ = cmd.Process.Kill(), cmd.Wait() // The rest of the listing is of no use.
	return found, nil
}

// Blobs reads stored content through no filter, and leaves out those that are missing.
func (c Checkout) Blobs(ctx context.Context, ids []string) (map[string]string, error) {
	out, err := c.feed(ctx, revisions(ids, nil), "cat-file", "--batch=%(objectname) %(objectsize)")
	blobs := map[string]string{}
	for out != "" {
		var header, id string
		var size int
		header, out, _ = strings.Cut(out, "\n")
		if _, missing := fmt.Sscan(header, &id, &size); missing == nil && size < len(out) {
			blobs[id], out = out[:size], out[size+1:]
		}
	}
	return blobs, err
}

// BlobID is the name that git gives content, in a repository whose ids are as long as the example.
func BlobID(content, example string) string {
	hash := sha1.New()
	if len(example) == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	_, _ = io.Copy(hash, strings.NewReader(content)) // A hash takes any write.
	return hex.EncodeToString(hash.Sum(nil))
}
