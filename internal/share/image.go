package share

import (
	"errors"

	"github.com/fxamacker/cbor/v2"

	"github.com/blastradius/blastradius/internal/dep"
)

// ImagePrefix starts the identity of an image's row. No repository's has a space there.
const ImagePrefix = "image "

// ImageHead describes the row of an image, which has its digest in the place of a commit.
func ImageHead(image dep.KnownImage) Head {
	return Head{Identity: ImagePrefix + image.Ref.String(), Name: image.Ref.Name, Commit: image.Contents.Digest, ReadAt: image.ResolvedAt}
}

// PackImage gives the form in which an image is shared: one CBOR item.
func PackImage(image dep.KnownImage) ([]byte, error) { return cbor.Marshal(image) }

// UnpackImage reverses PackImage, and refuses an image that is not the one that its row names.
func UnpackImage(head Head, packed []byte) (dep.KnownImage, error) {
	var image dep.KnownImage
	if err := dep.Decode(packed, &image); err != nil {
		return image, err
	}
	image.ResolvedAt = head.ReadAt
	if own := ImageHead(image); own.Identity != head.Identity || own.Name != head.Name || own.Commit != head.Commit || own.Commit == "" {
		return image, errors.New("it holds another image than its row names")
	}
	return image, nil
}
