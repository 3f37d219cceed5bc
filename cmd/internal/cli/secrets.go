package cli

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
)

// withoutStraySecrets masks the credentials in each argument that has no use for them,
// so that no command can print them, store them or name a file after them.
func withoutStraySecrets(args []string) []string {
	masked := make([]string, len(args))
	for i, arg := range args {
		masked[i] = arg
		if !usesSecrets(args, i) {
			masked[i] = redact(arg, arg)
		}
	}
	return masked
}

// usesSecrets reports whether an argument may be an address to connect to, or a shell command, which must stay as it is.
func usesSecrets(args []string, i int) bool {
	if i == 0 {
		return false
	}
	flag, _, _ := strings.Cut(args[i], "=")
	if !strings.HasPrefix(flag, "-") {
		flag = args[i-1]
	}
	switch {
	case strings.HasPrefix(flag, "-o") || flag == "--output":
		return false
	case slices.Contains([]string{"preview", "guard", "journey"}, args[0]):
		return true
	default:
		return strings.Contains(args[i], "://") && (flag == "--index" || args[0] == "index" || args[0] == "team")
	}
}

// redact masks, in a text, the credentials that these arguments hold.
func redact(text string, args ...string) string {
	for _, arg := range args {
		for _, secret := range secretsIn(arg) {
			mask := "***@"
			if key, _, _ := strings.Cut(secret, "="); !strings.HasSuffix(secret, "@") {
				mask = key + "=***"
			}
			quoted := strconv.Quote(secret)
			text = strings.NewReplacer(secret, mask, quoted[1:len(quoted)-1], mask).Replace(text)
		}
	}
	return text
}

// secretsIn finds each "USER:PASSWORD@", "TOKEN@" and "password=VALUE" in an argument, whether or not it is a valid URL.
func secretsIn(arg string) []string {
	if flag, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(flag, "--") {
		arg = value
	}
	if _, err := os.Lstat(arg); err == nil {
		return nil
	}
	var secrets []string
	for _, field := range strings.FieldsFunc(arg, func(r rune) bool { return strings.ContainsRune("?&; ", r) }) {
		key, value, _ := strings.Cut(strings.ToLower(field), "=")
		if value != "" && (strings.HasSuffix(key, "password") || strings.HasSuffix(key, "token")) {
			secrets = append(secrets, field)
		}
	}
	if user := userIn(arg); user != "" {
		secrets = append(secrets, user)
	}
	return secrets
}

// userIn is the part of an address that ends with the "@" before its host; empty if there is no secret in that.
func userIn(arg string) string {
	_, address, isURL := strings.Cut(arg, "://")
	if !isURL {
		address = arg
	}
	end := strings.LastIndex(address, "@") + 1
	user, host := address[:end], address[end:]
	name, password, _ := strings.Cut(strings.TrimSuffix(user, "@"), ":")
	if isURL && password == "" && name != "git" && !strings.Contains(name, "/") {
		return user
	}
	// These only look like an address: npm:name@1.0.0, pkg:npm/name@1.0.0, image:tag@sha256:... and git@host:path@ref.
	_, typeErr := ecosystem.ParseType(name)
	isArtifact := typeErr == nil || name == "pkg" || strings.HasPrefix(host, "sha256:") || strings.HasPrefix(name, "git@")
	if password == "" || !isURL && isArtifact {
		return ""
	}
	return user
}
