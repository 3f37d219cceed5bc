package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

const insertImage = "INSERT INTO images VALUES (?, ?) ON CONFLICT DO UPDATE SET contents = excluded.contents"

// ImageContents gives what a digest holds. It is not ok when this reader has not read it.
func (s *Store) ImageContents(ctx context.Context, digest string) (contents dep.ImageContents, ok bool, err error) {
	found, err := collect(ctx, s.db, func(rows *sql.Rows, contents *dep.ImageContents) error {
		var blob sql.RawBytes
		return errors.Join(rows.Scan(&blob), dep.Decode(blob, contents))
	}, "SELECT contents FROM images WHERE digest = ?", digest)
	if len(found) == 0 {
		return contents, false, err
	}
	return found[0], found[0].Reader >= dep.ImageReader, err
}

// PutImageContents keeps what a digest holds.
func (s *Store) PutImageContents(ctx context.Context, contents dep.ImageContents) error {
	_, err := s.db.ExecContext(ctx, insertImage, contents.Digest, encoded{contents})
	return err
}

// PutImage keeps what a reference stands for, and what that holds.
func (s *Store) PutImage(ctx context.Context, image dep.KnownImage) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		_, contentsErr := tx.ExecContext(ctx, insertImage, image.Contents.Digest, encoded{image.Contents})
		_, err := tx.ExecContext(ctx, "INSERT OR REPLACE INTO image_refs VALUES (?, ?, ?, ?, ?)",
			image.Ref.Name, image.Ref.Spec, image.Contents.Digest, image.ResolvedAt.UnixMicro(), strings.Join(image.Newer, " "))
		return errors.Join(contentsErr, err)
	})
}

// Image gives what a reference last stood for. One with a digest is known under whichever tag that digest was read.
func (s *Store) Image(ctx context.Context, ref dep.ImageRef) (image dep.KnownImage, ok bool, err error) {
	_, digest := ref.Parts()
	found, err := s.images(ctx, "WHERE name = ?1 AND (spec = ?2 OR digest = ?3) ORDER BY spec = ?2 DESC LIMIT 1", ref.Name, ref.Spec, digest)
	if len(found) == 0 {
		return image, false, err
	}
	image = found[0]
	if image.Ref != ref {
		image.Ref, image.Newer = ref, nil
	}
	return image, true, err
}

// Images lists all that have been read.
func (s *Store) Images(ctx context.Context) ([]dep.KnownImage, error) {
	return s.images(ctx, "ORDER BY name, spec")
}

func (s *Store) images(ctx context.Context, clauses string, args ...any) ([]dep.KnownImage, error) {
	return collect(ctx, s.db, func(rows *sql.Rows, image *dep.KnownImage) error {
		var blob sql.RawBytes
		var newer string
		err := rows.Scan(&image.Ref.Name, &image.Ref.Spec, instant{&image.ResolvedAt}, &newer, &blob)
		image.Newer = strings.Fields(newer)
		return errors.Join(err, dep.Decode(blob, &image.Contents))
	}, "SELECT name, spec, resolved_at, newer, contents FROM image_refs JOIN images USING (digest) "+clauses, args...)
}

// HasImages reports whether any reference has been read.
func (s *Store) HasImages(ctx context.Context) (has bool, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM image_refs)").Scan(&has)
	return has, err
}

// DropImages forgets every tag of some images, and the contents that no reference leads to any more.
func (s *Store) DropImages(ctx context.Context, names []string) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM image_refs WHERE name IN (SELECT value FROM json_each(?));
		DELETE FROM images WHERE digest NOT IN (SELECT digest FROM image_refs)`, jsonList(names))
	return err
}

// UsesInFile gives the direct references of one file.
func (s *Store) UsesInFile(ctx context.Context, repository int64, file string) ([]dep.Use, error) {
	return s.uses(ctx, "refs.repository = ? AND refs.file = ?", repository, file)
}
