package osv

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"time"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// maxArchiveSize is far above the largest ecosystem's.
const maxArchiveSize = 4 << 30

func (c *Client) bulkFile(t ecosystem.Type, name string) string {
	return c.bulk + "/" + url.PathEscape(t.OSV()) + "/" + url.PathEscape(name)
}

// Archive replaces the file's content with the zip of all the type's records.
func (c *Client) Archive(ctx context.Context, t ecosystem.Type, file *os.File) error {
	return c.send(ctx, c.bulkFile(t, "all.zip"), nil, func(body io.Reader) error {
		if err := file.Truncate(0); err != nil {
			return err
		}
		size, err := io.Copy(io.NewOffsetWriter(file, 0), io.LimitReader(body, maxArchiveSize+1))
		if size > maxArchiveSize {
			return fmt.Errorf("%w: an archive may have %d GiB", advisory.ErrTooLarge, maxArchiveSize>>30)
		}
		return err
	})
}

// Changes lists the records that were modified at or after a time, newest first.
func (c *Client) Changes(ctx context.Context, t ecosystem.Type, since time.Time) (changes []advisory.Stamp, err error) {
	err = c.send(ctx, c.bulkFile(t, "modified_id.csv"), nil, func(body io.Reader) (err error) {
		changes, err = readChanges(body, since)
		return err
	})
	return changes, err
}

func readChanges(body io.Reader, since time.Time) ([]advisory.Stamp, error) {
	rows := csv.NewReader(body)
	rows.FieldsPerRecord = 2
	var changes []advisory.Stamp
	for {
		row, err := rows.Read()
		// Every ecosystem has records, so a list without rows is broken, and no sign that nothing changed.
		if errors.Is(err, io.EOF) && len(changes) > 0 {
			return changes, nil
		}
		if err != nil {
			return nil, fmt.Errorf("the list of changes cannot be read: %w", err)
		}
		modified, err := time.Parse(time.RFC3339, row[0])
		if err != nil || modified.Before(since) {
			return changes, err
		}
		changes = append(changes, advisory.Stamp{ID: row[1], Modified: modified})
	}
}

// BulkRecord gets one record from the bulk download.
func (c *Client) BulkRecord(ctx context.Context, t ecosystem.Type, id string) (advisory.Record, error) {
	return c.record(ctx, c.bulkFile(t, id+".json"), id)
}

// Get reads a file from any address, with the client's retries and timeouts.
func (c *Client) Get(ctx context.Context, address string, read func(io.Reader) error) error {
	return c.send(ctx, address, nil, read)
}
