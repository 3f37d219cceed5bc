package report

import "time"

// Image is the image that holds a package. All the findings of one reference share it.
type Image struct {
	// Artifact is the image that was read. An archive has its file's name.
	Artifact Artifact
	// Release is as OSV names it: Debian:12.
	Digest, Platform, Release string
	// ReadAt is when the registry last named this digest; zero for an archive.
	ReadAt time.Time
	// Via are the images in between, where the reference is to one that is built on this and was not read itself.
	Via []Hop
	// Newer is nil unless a later tag was read and is better.
	Newer *NewerTag
}

// NewerTag is the tag of an image's line that clears the most.
type NewerTag struct {
	Tag, Digest string
	// Clears and Brings are the ids of the flaws with a fix that only one of the two images has, sorted.
	Clears, Brings []string
}

// IsOnlyCounted reports whether a flaw is in an image and leaves nothing to do: it has no fix, or the distribution calls it unimportant.
func (v Vulnerability) IsOnlyCounted() bool {
	return v.Image != nil && (v.FixedIn == "" || v.Informational != "")
}

// Declared is the dependency that a finding's line stands for: for a package in an image, that image.
func (f Finding) Declared() Artifact {
	if image := f.Vulnerability().Image; image != nil {
		return image.Artifact
	}
	return f.Artifact()
}
