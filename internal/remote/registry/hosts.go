package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/blastradius/blastradius/internal/config"
)

const (
	setting   = "images.registries in config.json"
	dockerHub = "docker.io"
	// patience is how long a host may stay silent.
	patience = 30 * time.Second
)

// hosts decides what may be contacted.
type hosts struct{ config.Images }

// isPublic knows the registries that are asked without being listed. None of them lets a customer choose a host name.
func isPublic(host string) bool {
	return slices.Contains([]string{
		dockerHub, "ghcr.io", "quay.io", "gcr.io", "mirror.gcr.io", "registry.k8s.io", "public.ecr.aws", "mcr.microsoft.com", "registry.gitlab.com",
	}, host)
}

func endpointOf(host string) string {
	if host == dockerHub {
		return "registry-1.docker.io"
	}
	return host
}

// sameHost takes a missing port for that of HTTPS.
func sameHost(a, b string) bool {
	return strings.EqualFold(strings.TrimSuffix(a, ":443"), strings.TrimSuffix(b, ":443"))
}

func (h hosts) isListed(host string) bool {
	return slices.ContainsFunc(h.Registries, func(listed string) bool { return sameHost(listed, host) })
}

// isNamed is true of the registries and the token servers of the user's settings.
func (h hosts) isNamed(host string) bool {
	return h.isListed(host) || slices.ContainsFunc(slices.Collect(maps.Values(h.TokenServers)), func(named string) bool { return sameHost(named, host) })
}

func (h hosts) allowRegistry(host string) error {
	if h.isListed(host) || h.Public && isPublic(host) {
		return nil
	}
	return fmt.Errorf("%s is not contacted unless you add it to %s", host, setting)
}

// mayHaveCredentials reports whether a token server may be sent a registry's credentials.
func (h hosts) mayHaveCredentials(registry, server string) bool {
	known := map[string]string{dockerHub: "auth.docker.io", "registry.gitlab.com": "gitlab.com"}
	return sameHost(server, endpointOf(registry)) || sameHost(server, cmp.Or(h.TokenServers[registry], known[registry]))
}

// allowsPlain is for a host of the user's settings that is this machine.
func (h hosts) allowsPlain(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	ip, _ := netip.ParseAddr(name)
	return h.isNamed(host) && (name == "localhost" || ip.IsLoopback())
}

// allowURL is asked about every request: to a registry, to its token server, and wherever either redirects.
func (h hosts) allowURL(target *url.URL) error {
	ip, err := netip.ParseAddr(target.Hostname())
	switch {
	case err == nil && isPrivate(ip) && !h.isNamed(target.Host):
		return errPrivate(target.Host)
	case target.Scheme == "https" || target.Scheme == "http" && h.allowsPlain(target.Host):
		return nil
	default:
		return fmt.Errorf("%s is not contacted without HTTPS", target.Host)
	}
}

func errPrivate(host string) error {
	return fmt.Errorf("%s is a private address, and is not contacted unless you add it to %s", host, setting)
}

func isPrivate(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	// These are "this network", carriers' and clouds' shared space, protocol assignments, benchmarks, and IPv4 inside IPv6.
	for _, prefix := range []string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "::/96", "64:ff9b:1::/48", "2002::/16"} {
		if netip.MustParsePrefix(prefix).Contains(ip) {
			return true
		}
	}
	if netip.MustParsePrefix("64:ff9b::/96").Contains(ip) {
		return isPrivate(netip.AddrFrom4([4]byte(ip.AsSlice()[12:])))
	}
	return !ip.IsGlobalUnicast() || ip.IsPrivate()
}

func (h hosts) client() *http.Client {
	var proxies sync.Map
	transport := &http.Transport{
		Proxy: func(request *http.Request) (*url.URL, error) {
			proxy, err := http.ProxyFromEnvironment(request)
			if proxy != nil {
				port := map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}[proxy.Scheme]
				proxies.Store(net.JoinHostPort(proxy.Hostname(), cmp.Or(proxy.Port(), port)), true)
			}
			return proxy, err
		},
		DialContext: func(ctx context.Context, network, host string) (net.Conn, error) {
			_, isProxy := proxies.Load(host)
			return dial(ctx, network, host, isProxy || h.isNamed(host) || h.isNamed(strings.TrimSuffix(host, ":80")))
		},
		// A layer's digest is of the bytes as they are stored.
		DisableCompression: true, IdleConnTimeout: patience / 2,
	}
	return &http.Client{Transport: transport, CheckRedirect: h.checkRedirect}
}

// checkRedirect drops credentials for any other host or port. Go itself would keep them for a subdomain or another port.
func (h hosts) checkRedirect(request *http.Request, via []*http.Request) error {
	const mostRedirects = 5
	if len(via) > mostRedirects {
		return errors.New("it redirects too often")
	}
	request.Header.Del("Referer")
	if request.URL.Host != via[0].URL.Host || request.URL.Scheme != via[0].URL.Scheme {
		request.Header.Del("Authorization")
		if request.Method == http.MethodPost {
			return errors.New("it redirects a login to another host")
		}
	}
	return h.allowURL(request.URL)
}

// dial looks at the address that a name has resolved to, just before it connects.
func dial(ctx context.Context, network, host string, mayBePrivate bool) (net.Conn, error) {
	dialer := net.Dialer{Timeout: patience, Control: func(_, resolved string, _ syscall.RawConn) error {
		if at, err := netip.ParseAddrPort(resolved); !mayBePrivate && (err != nil || isPrivate(at.Addr())) {
			return errPrivate(host)
		}
		return nil
	}}
	conn, err := dialer.DialContext(ctx, network, host)
	if err != nil {
		return nil, err
	}
	return impatient{conn}, nil
}

// impatient is a connection that fails when it falls silent.
type impatient struct{ net.Conn }

func (c impatient) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}
