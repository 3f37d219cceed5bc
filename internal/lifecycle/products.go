package lifecycle

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// products maps the names of official images and of systems, and those that version managers use, to endoflife.date's.
// The data's own identifiers lack most images.
var products = sync.OnceValue(func() map[string]string {
	table := map[string]string{
		"alpine": "alpine-linux", "amazonlinux": "amazon-linux", "rockylinux": "rocky-linux", "oraclelinux": "oracle-linux",
		"node": "nodejs", "golang": "go", "postgres": "postgresql", "mongo": "mongodb", "httpd": "apache-http-server",
		"temurin": "eclipse-temurin", "adopt": "eclipse-temurin", "amazoncorretto": "amazon-corretto", "corretto": "amazon-corretto",
		"zulu": "azul-zulu", "otp": "erlang", "cassandra": "apache-cassandra", "buildpack-deps": "debian",
		"rocky": "rocky-linux", "amzn": "amazon-linux", "ol": "oracle-linux", "adoptopenjdk": "eclipse-temurin",
		"openjdk": "openjdk-builds-from-oracle", "nginx-unprivileged": "nginx",
	}
	for name := range strings.FieldsSeq(`debian ubuntu centos almalinux fedora rhel nodejs python go ruby php perl dotnet eclipse-temurin rust
		elixir erlang postgresql mysql mariadb redis valkey mongodb elasticsearch kibana logstash rabbitmq memcached nginx haproxy traefik
		tomcat terraform influxdb neo4j solr`) {
		table[name] = name
	}
	return table
})

// IsKnown reports whether any image or runtime is matched to a product.
func IsKnown(product string) bool {
	return slices.Contains(slices.Collect(maps.Values(products())), product)
}

// OfName takes the name of a runtime, or a system's ID in os-release. It reports false for one that is no known product.
func OfName(name, version string) (Release, bool) {
	product := products()[strings.ToLower(name)]
	return Release{product, strings.ToLower(version)}, product != ""
}

// OfImage lists what an image may be made of: its own product, and each system that its name or tag mentions.
// Any word may be the code name of a system, so Calendar.Find passes over most of those.
func OfImage(name, tag string) []Release {
	tag, _, _ = strings.Cut(strings.ToLower(tag), "@")
	words := strings.Split(tag, "-")
	var releases []Release
	if product := productOfImage(name); product != "" && words[0] != "" {
		releases = append(releases, Release{product, words[0]})
	}
	if strings.Contains(name, "distroless/") {
		words = slices.Concat(strings.Split(path.Base(name), "-"), words)
	} else if strings.Contains(name, ".redhat.com/") {
		words = slices.Concat(strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '-' }), words)
	}
	for i, word := range words {
		releases = append(releases, releasesInWord(word, strings.Join(words[i+1:min(i+2, len(words))], ""))...)
	}
	return releases
}

// productOfImage takes only publishers whose tags are the product's versions. A team's own python:1.4 is not Python 1.4.
func productOfImage(name string) string {
	folder, base := path.Split(name)
	switch {
	case strings.HasPrefix(name, "mcr.microsoft.com/dotnet/") && slices.Contains([]string{"sdk", "aspnet", "runtime", "runtime-deps"}, base) && !strings.Contains(name, "framework"):
		return "dotnet"
	case folder == "" || strings.HasSuffix(folder, "/library/") || strings.HasPrefix(folder, "docker.elastic.co/"):
		return products()[base]
	case slices.Contains([]string{
		"bitnami/", "bitnamilegacy/", "cimg/", "circleci/", "valkey/", "hashicorp/", "amd64/", "arm64v8/", "nginxinc/", "rockylinux/",
		"public.ecr.aws/lambda/", "public.ecr.aws/amazonlinux/", "public.ecr.aws/nginx/", "public.ecr.aws/ubuntu/", "quay.io/centos/", "quay.io/fedora/",
	}, folder):
		return products()[base]
	default:
		return ""
	}
}

// releasesInWord reads "bullseye" and "alpine3.16", and with the next word "temurin-11".
func releasesInWord(word, next string) []Release {
	name := strings.TrimRight(word, "0123456789.")
	version := word[len(name):]
	if version == "" && strings.Trim(next, "0123456789.") == "" && name != "alpine" {
		version = next
	}
	product := map[string]string{
		"alpine": "alpine-linux", "debian": "debian", "ubuntu": "ubuntu", "ubi": "rhel", "centos": "centos",
		"nodejs": "nodejs", "temurin": "eclipse-temurin", "amazoncorretto": "amazon-corretto",
	}[name]
	switch {
	case product != "" && version != "":
		return []Release{{product, version}}
	case name == word && product == "" && word != "":
		return []Release{{"debian", word}, {"ubuntu", word}}
	default:
		return nil
	}
}
