package toolguard

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/pkg/utils"
)

const maxHost = 253

// address is where a URL leads, read as a browser would. net/url alone is too strict: it
// refuses or misreads spellings that clients follow, such as https:example.com and http://0x7f.1.
type address struct {
	scheme, host, port, path string
	unreadable               bool // parsers may disagree about the host
}

func parseAddress(text string) (a address) {
	text = strings.TrimFunc(text, func(r rune) bool { return r <= ' ' })
	text = strings.Map(func(r rune) rune {
		if r == '\t' || r == '\n' || r == '\r' {
			return -1
		}
		return r
	}, text)
	a.scheme, text = cutScheme(text)
	for a.scheme == "view-source" || a.scheme == "blob" {
		a.scheme, text = cutScheme(text)
	}
	if end := strings.IndexAny(text, "?#"); end >= 0 {
		text = text[:end]
	}
	a.scheme = cmp.Or(a.scheme, "https")
	defaultPort := defaultPortOf(a.scheme)
	switch {
	case defaultPort != "":
		text = strings.TrimLeft(text, `/\`)
	case strings.HasPrefix(text, "//"):
		text = text[len("//"):]
	default:
		text = "/" + text
	}
	authority, rest, _ := strings.Cut(text, "/")
	a.path = path.Clean("/" + unescape(strings.ReplaceAll(rest, `\`, "/")))
	hostPort := url.URL{Host: authority[strings.LastIndexByte(authority, '@')+1:]}
	a.port = cmp.Or(strings.TrimLeft(hostPort.Port(), "0"), defaultPort)
	var ok bool
	if a.host, ok = canonicalHost(unescape(hostPort.Hostname())); !ok || strings.Contains(authority, `\`) {
		a.host, a.unreadable = "", true
	}
	return a
}

// cutScheme takes localhost:3000 for a host and a port.
func cutScheme(text string) (scheme, rest string) {
	scheme, rest, ok := strings.Cut(text, ":")
	scheme = strings.ToLower(scheme)
	isPort := rest != "" && '0' <= rest[0] && rest[0] <= '9' && defaultPortOf(scheme) == ""
	if !ok || isPort || scheme == "" || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-") != "" {
		return "", text
	}
	return scheme, rest
}

func defaultPortOf(scheme string) string {
	switch scheme {
	case "http", "ws":
		return "80"
	case "https", "wss":
		return "443"
	case "ftp":
		return "21"
	}
	return ""
}

// unescape decodes each valid %XX and leaves the others, as servers do.
func unescape(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '%' {
			if decoded, err := url.PathUnescape(text[i:min(i+3, len(text))]); err == nil {
				out.WriteString(decoded)
				i += 2
				continue
			}
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// canonicalHost fails on a name outside ASCII, which may map to any other.
func canonicalHost(host string) (string, bool) {
	host = strings.TrimRight(strings.ToLower(host), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().WithZone("").String(), true
	}
	if ip, ok := parseLooseIPv4(host); ok {
		return ip.String(), true
	}
	return host, len(host) <= maxHost && strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
}

// parseLooseIPv4 reads one to four decimal, octal or hexadecimal numbers, of which the last fills the rest.
func parseLooseIPv4(host string) (netip.Addr, bool) {
	parts := strings.SplitN(host, ".", 4)
	var ip uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		if part == "0x" {
			part = "0"
		}
		number, err := strconv.ParseUint(part, 0, bits)
		if err != nil || strings.Contains(part, "_") || strings.HasPrefix(part, "0b") || strings.HasPrefix(part, "0o") {
			return netip.Addr{}, false
		}
		ip = ip<<bits | number
	}
	return netip.AddrFrom4([4]byte{byte(ip >> 24), byte(ip >> 16), byte(ip >> 8), byte(ip)}), true
}

func (a address) bracketedHost() string {
	if strings.Contains(a.host, ":") {
		return "[" + a.host + "]"
	}
	return a.host
}

// String returns the URL in one spelling, without credentials, query or fragment.
func (a address) String() string {
	port := ""
	if a.port != defaultPortOf(a.scheme) {
		port = ":" + a.port
	}
	return a.scheme + "://" + a.bracketedHost() + port + a.path
}

// urlPattern is [SCHEME://]HOST[:PORT][/PATH]. A part that is left out matches anything.
type urlPattern struct {
	scheme, port           string
	host, path, foldedPath utils.Glob
}

func parseURLPattern(text string) (*urlPattern, error) {
	var p urlPattern
	if scheme, rest, ok := strings.Cut(text, "://"); ok {
		p.scheme, text = strings.Trim(strings.ToLower(scheme), "*"), rest
	}
	authority, rest, _ := strings.Cut(text, "/")
	hostPort := url.URL{Host: strings.TrimSuffix(authority, ":*")}
	host, plain := canonicalHost(hostPort.Hostname())
	switch {
	case host == "" && p.scheme == "" || strings.ContainsAny(text, "?#") || strings.Contains(authority, "@"):
		return nil, errors.New("write the URL as [SCHEME://]HOST[:PORT][/PATH], without a user, query or fragment")
	case !plain && (!utils.HasGlob(host) || strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789-_.*{},") != ""):
		return nil, errors.New("a host is ASCII (use its xn-- form), with * and {a,b} as patterns; a path cannot stand inside its braces")
	}
	p.port, rest = hostPort.Port(), path.Clean("/"+unescape(rest))
	if rest = strings.TrimSuffix(strings.TrimSuffix(rest, "/**"), "/"); rest == "/*" {
		rest = ""
	}
	var errs [3]error
	p.host, errs[0] = utils.WordGlob(cmp.Or(host, "*"))
	p.path, errs[1] = utils.PathGlob(rest + "{,/**}")
	p.foldedPath, errs[2] = utils.PathGlob(strings.ToLower(rest) + "{,/**}")
	return &p, cmp.Or(errs[:]...)
}

// match is wide where a match stops the call: then a host covers its subdomains, and the path has no case.
func (p *urlPattern) match(a address, wide bool) facts.Match {
	if p.scheme != "" && p.scheme != a.scheme {
		return facts.No
	}
	if a.unreadable {
		return facts.Maybe
	}
	if p.port != "" && p.port != a.port || !p.matchesHost(a.host, wide) {
		return facts.No
	}
	return certain(p.path.Match(a.path) || wide && p.foldedPath.Match(strings.ToLower(a.path)))
}

func (p *urlPattern) matchesHost(host string, withSubdomains bool) bool {
	for !p.host.Match(host) {
		_, parent, hasParent := strings.Cut(host, ".")
		if !withSubdomains || !hasParent {
			return false
		}
		host = parent
	}
	return true
}
