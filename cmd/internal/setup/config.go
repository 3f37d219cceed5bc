package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/glob"
)

const hidden = "(hidden)"

// ActiveConfig words the settings as config.json would hold them, with no secret.
func ActiveConfig(active config.User) (string, error) {
	content, err := configText(active)
	if err != nil {
		return "", err
	}
	root, err := hujson.Parse([]byte(content))
	if err != nil {
		return "", err
	}
	for value := range root.All() {
		if object, ok := value.Value.(*hujson.Object); ok {
			hideSecrets(object)
		}
	}
	return root.String(), nil
}

func hideSecrets(object *hujson.Object) {
	for i, member := range object.Members {
		if literal, ok := member.Value.Value.(hujson.Literal); ok && literal.Kind() == '"' && literal.String() != "" {
			object.Members[i].Value.Value = hujson.String(shown(member.Name.Value.(hujson.Literal).String(), literal.String()))
		}
	}
}

// shown keeps only the host of an address, since its user, path and query may each hold a token. A webhook's is secret as a whole.
func shown(key, value string) string {
	isNamed := func(suffix string) bool { return strings.HasSuffix(key, suffix) }
	if slices.ContainsFunc([]string{"webhook_url", "key", "token", "secret", "password"}, isNamed) {
		return hidden
	}
	if !isNamed("url") && !strings.Contains(value, "://") {
		return value
	}
	address, err := url.Parse(value)
	if err != nil || address.Host == "" {
		return hidden
	}
	if origin := address.Scheme + "://" + address.Host; origin != strings.TrimSuffix(value, "/") {
		return origin + "/" + hidden
	}
	return value
}

func configText(settings config.User) (string, error) {
	for _, set := range []*glob.Set{&settings.Exclude.Repositories, &settings.Exclude.Paths, &settings.Exclude.Artifacts} {
		*set = append(glob.Set{}, *set...) // An empty list shows what goes there, as null does not.
	}
	content, err := json.MarshalIndent(settings, "", "  ")
	return string(content) + "\n", err
}

// InitConfig writes every setting with its default, where the user has no settings yet.
func InitConfig(home config.Home) error {
	content, err := configText(config.Defaults())
	if err := errors.Join(err, os.MkdirAll(string(home), 0o700)); err != nil {
		return err
	}
	file, err := os.OpenFile(home.Config(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already: edit it, or move it aside", home.Config())
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}
