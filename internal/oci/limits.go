package oci

import (
	"bufio"
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// The limits. docs/images.md lists them.
const (
	maxIndexDepth   = 4
	maxManifestSize = 4 << 20
	maxLayers       = 256
	maxEntries      = 5_000_000
	maxImageSize    = 16 << 30
	// maxKeptSize bounds an image's package databases together, and its attestation.
	maxKeptSize = 64 << 20
	// A stream may expand to freeExpansion, and beyond that to maxRatio times what has been read of it.
	freeExpansion = 256 << 20
	maxRatio      = 100
	maxZstdWindow = 128 << 20
)

// IsDigest reports whether a text is a digest that can be verified. Such a text is safe in a path.
func IsDigest(text string) bool { return hashOf(text) != nil }

func hashOf(digest string) hash.Hash {
	algorithm, sum, _ := strings.Cut(digest, ":")
	switch {
	case strings.Trim(sum, "0123456789abcdef") != "":
		return nil
	case algorithm == "sha256" && len(sum) == 2*sha256.Size:
		return sha256.New()
	case algorithm == "sha512" && len(sum) == 2*sha512.Size:
		return sha512.New()
	default:
		return nil
	}
}

// verified fails at its end unless the content has the digest, and as soon as it passes the limit.
type verified struct {
	io.ReadCloser
	digest      string
	hash        hash.Hash
	read, limit int64
}

func openVerified(ctx context.Context, open opener, digest string, limit int64) (io.ReadCloser, error) {
	if !IsDigest(digest) {
		return nil, fmt.Errorf("%.80q is no SHA-256 or SHA-512 digest", digest)
	}
	body, err := open(ctx, digest)
	if err != nil {
		return nil, err
	}
	return &verified{ReadCloser: body, digest: digest, hash: hashOf(digest), limit: limit}, nil
}

func (v *verified) Read(p []byte) (int, error) {
	n, err := v.ReadCloser.Read(p)
	v.hash.Write(p[:n])
	v.read += int64(n)
	if v.read > v.limit {
		return 0, fmt.Errorf("%s is longer than %d bytes", v.digest, v.limit)
	}
	if errors.Is(err, io.EOF) && !strings.HasSuffix(v.digest, ":"+hex.EncodeToString(v.hash.Sum(nil))) {
		return 0, fmt.Errorf("the content of %s does not have that digest", v.digest)
	}
	return n, err
}

// counted knows how much was read through it.
type counted struct {
	io.Reader
	count int64
}

func (c *counted) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += int64(n)
	return n, err
}

// expanding refuses a decompression bomb.
type expanding struct {
	counted
	packed *counted
	close  func()
}

func (e *expanding) Read(p []byte) (int, error) {
	if e.count > freeExpansion+maxRatio*e.packed.count || e.count > 4*maxImageSize {
		return 0, fmt.Errorf("it expands to more than %d times its size, or to more than %d GiB", maxRatio, 4*maxImageSize>>30)
	}
	return e.counted.Read(p)
}

func (e *expanding) Close() error {
	e.close()
	return nil
}

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
)

// decompress goes by the first bytes, since archives and some registries give no media type or a wrong one.
func decompress(packed io.Reader) (io.ReadCloser, error) {
	result := &expanding{packed: &counted{Reader: packed}, close: func() {}}
	buffered := bufio.NewReaderSize(result.packed, 64<<10)
	head, err := buffered.Peek(len(zstdMagic))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case strings.HasPrefix(string(head), gzipMagic):
		result.Reader, err = gzip.NewReader(buffered)
		return result, err
	case string(head) == zstdMagic:
		decoder, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		result.Reader, result.close = decoder, decoder.Close
		return result, err
	default:
		result.Reader = buffered
		return result, nil
	}
}
