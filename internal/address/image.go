// Package address takes apart the names of images and the sources of modules.
// It uses no regular expression, because the usual libraries compile theirs at start-up.
package address

import "strings"

const (
	digits       = "0123456789"
	lowerOrDigit = "abcdefghijklmnopqrstuvwxyz" + digits
	alphanumeric = "ABCDEFGHIJKLMNOPQRSTUVWXYZ" + lowerOrDigit
)

// Image splits a reference into its name, in Docker's familiar form, and its spec: "tag",
// "tag@digest", "@digest" or nothing. It is not ok for a text that Docker would refuse, but a digest may have any length.
// The grammar is that of https://pkg.go.dev/github.com/distribution/reference.
func Image(text string) (name, spec string, ok bool) {
	name, digest, hasDigest := strings.Cut(text, "@")
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
		name, spec = name[:colon], name[colon+1:]
		if !isTag(spec) {
			return "", "", false
		}
	}
	if hasDigest {
		spec += "@" + digest
	}
	host, path := splitHost(name)
	if hasDigest && !isDigest(digest) || !isHost(host) && !isPath(host) || !isPath(path) {
		return "", "", false
	}
	if host != "docker.io" && host != "index.docker.io" {
		return name, spec, true
	}
	if official, ok := strings.CutPrefix(path, "library/"); ok && !strings.Contains(official, "/") {
		path = official
	}
	return path, spec, true
}

// ImageHost splits an image's name into its registry and its path there.
func ImageHost(name string) (host, path string) {
	host, path = splitHost(name)
	if host == "docker.io" && !strings.Contains(path, "/") {
		path = "library/" + path
	}
	return strings.ToLower(host), path
}

func splitHost(name string) (host, path string) {
	first, rest, found := strings.Cut(name, "/")
	if found && (strings.ContainsAny(first, ".:") || first == "localhost" || first != strings.ToLower(first)) {
		return first, rest
	}
	return "docker.io", name
}

func isHost(host string) bool {
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		if !madeOf(host[colon+1:], digits) {
			return false
		}
		host = host[:colon]
	}
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		return madeOf(host[1:len(host)-1], digits+"abcdefABCDEF:")
	}
	for label := range strings.SplitSeq(host, ".") {
		if !madeOf(label, alphanumeric+"-") || strings.Trim(label, "-") != label {
			return false
		}
	}
	return true
}

func isPath(path string) bool {
	for part := range strings.SplitSeq(path, "/") {
		if part == "" || strings.Trim(part, "._-") != part {
			return false
		}
		for separator := range strings.FieldsFuncSeq(part, func(r rune) bool { return strings.ContainsRune(lowerOrDigit, r) }) {
			if separator != "." && separator != "_" && separator != "__" && !madeOf(separator, "-") {
				return false
			}
		}
	}
	return len(path) <= 255
}

func isTag(tag string) bool {
	return madeOf(tag, alphanumeric+"_.-") && tag[0] != '.' && tag[0] != '-' && len(tag) <= 128
}

func isDigest(digest string) bool {
	algorithm, sum, _ := strings.Cut(digest, ":")
	return madeOf(algorithm, lowerOrDigit) && madeOf(sum, digits+"abcdef")
}

// madeOf is false for an empty text.
func madeOf(text, allowed string) bool { return text != "" && strings.Trim(text, allowed) == "" }
