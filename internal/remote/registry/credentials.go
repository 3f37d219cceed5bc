package registry

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/text"
)

// credentials are in the form that Docker's helpers print. The zero value is anonymous.
type credentials struct{ Username, Secret string }

// identityTokenUser says that the secret is an OAuth refresh token.
const identityTokenUser = "<token>"

func (c credentials) basic() string {
	if c.Secret == "" {
		return ""
	}
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(c.Username+":"+c.Secret))
}

// dockerConfig is the part of https://docs.docker.com/reference/cli/docker/login/#credential-stores that is read.
type dockerConfig struct {
	Auths       map[string]struct{ Auth, Username, Password, IdentityToken string }
	CredsStore  string
	CredHelpers map[string]string
}

// dockerCredentials gives what `docker login` saved for exactly this host. Whatever goes wrong leaves the user anonymous.
func dockerCredentials(ctx context.Context, getenv func(string) string, host string) credentials {
	folder := getenv("DOCKER_CONFIG")
	if folder == "" && config.UserFolder(getenv) != "" {
		folder = filepath.Join(config.UserFolder(getenv), ".docker")
	}
	var saved dockerConfig
	content, err := text.Read(os.DirFS(folder), "config.json")
	if err != nil || json.Unmarshal([]byte(content), &saved) != nil {
		return credentials{}
	}
	server := host
	if host == dockerHub {
		server = "https://index.docker.io/v1/"
	}
	if helper := cmp.Or(saved.CredHelpers[server], saved.CredHelpers[host], saved.CredsStore); helper != "" {
		if login := askHelper(ctx, helper, server); login.Secret != "" {
			return login
		}
	}
	entry := cmp.Or(saved.Auths[server], saved.Auths[host], saved.Auths["https://"+host], saved.Auths["http://"+host])
	if entry.IdentityToken != "" {
		return credentials{identityTokenUser, entry.IdentityToken}
	}
	decoded, _ := base64.StdEncoding.DecodeString(entry.Auth)
	user, password, _ := strings.Cut(string(decoded), ":")
	return credentials{cmp.Or(user, entry.Username), cmp.Or(password, entry.Password)}
}

func askHelper(ctx context.Context, helper, server string) (login credentials) {
	// With a slash the name would be a path from the working folder, which may be a repository.
	if strings.ContainsAny(helper, `/\`) {
		return credentials{}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	command := exec.CommandContext(ctx, "docker-credential-"+helper, "get")
	command.Stdin = strings.NewReader(server)
	if reply, err := command.Output(); err != nil || json.Unmarshal(reply, &login) != nil {
		return credentials{}
	}
	return login
}
