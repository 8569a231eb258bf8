// Package personal finds what is private without being a credential: email addresses,
// home folders, private host names, and words that the user lists.
package personal

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/pkg/utils"
)

// The ids of the rules.
const (
	EmailRule = "personal-email"
	HomeRule  = "personal-home-path"
	HostRule  = "personal-hostname"
	TermRule  = "personal-term"
)

const (
	standInUsers = "user username name you yourname your-name me dev developer test example runner ubuntu node app admin " +
		"shared public default linuxbrew vscode alice bob foo someone x"
	standInDomains = "test example invalid localhost png jpg jpeg gif svg webp js ts css json service"
)

type shape struct {
	rule     string
	keywords []string
	pattern  *regexp.Regexp // its last group that matched is the finding
	harmless func(value string) bool
}

// Shapes returns a finder for addresses, home folders and private hosts.
func Shapes() func(text string) []secrets.Finding {
	const private = `\.(?:internal|intranet|corp|lan|local|localdomain|home\.arpa|ts\.net)`
	shapes := []shape{
		{EmailRule, []string{"@"}, regexp.MustCompile(`(?:^|[^\w.%+:/\\-]|mailto:)([\w.%+-]+@(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,})\b`), isStandInAddress},
		{
			HomeRule, []string{"/home/", "Users"}, regexp.MustCompile(`(?:(?:^|[^\w.}~)-])/(?:home|Users)/|\b[A-Za-z]:[\\/]+Users[\\/]+)(\pL[\pL\d._-]*)`),
			func(user string) bool {
				return utils.HasField(standInUsers, strings.ToLower(strings.TrimRight(user, ".")))
			},
		},
		{
			// a.b.local is as often a field, so a host needs a URL, a user, a port or a hyphen to be one.
			HostRule, []string{".int", ".corp", ".lan", ".local", ".arpa", ".ts.net"},
			regexp.MustCompile(`(?:(?://|@|(?i:host|server)\w*["']?\s*[:=]\s*["']?)([a-z0-9.-]+` + private + `)|([a-z0-9.-]+` + private + `):\d|` +
				`([a-z0-9.]+[-\d][a-z0-9.-]*` + private + `)|([a-z0-9.-]+\.(?:corp|internal|intranet)\.[a-z0-9-]+\.(?:com|net|org|io)))(?:$|[^\w.(-]|\.(?:\s|$)|\d)`),
			isWellKnownHost,
		},
	}
	return func(text string) (found []secrets.Finding) {
		for _, s := range shapes {
			found = s.appendAll(found, text)
		}
		return found
	}
}

func (s shape) appendAll(found []secrets.Finding, text string) []secrets.Finding {
	offset := 0
	for line := range strings.Lines(text) {
		if slices.ContainsFunc(s.keywords, func(keyword string) bool { return strings.Contains(line, keyword) }) {
			for _, groups := range s.pattern.FindAllStringSubmatchIndex(line, -1) {
				last := len(groups) - 2
				for groups[last] < 0 {
					last -= 2
				}
				if value := line[groups[last]:groups[last+1]]; !s.harmless(value) {
					found = append(found, secrets.Finding{Rule: s.rule, Start: offset + groups[last], End: offset + groups[last+1], Value: value})
				}
			}
		}
		offset += len(line)
	}
	return found
}

func isStandInAddress(address string) bool {
	address = strings.ToLower(address)
	user, domain, _ := strings.Cut(address, "@")
	isRobot := user == "git" || strings.Contains(address, "noreply") || strings.Contains(address, "no-reply")
	isReserved := strings.Contains("."+domain, ".example.") || utils.HasField(standInDomains, domain[strings.LastIndexByte(domain, '.')+1:])
	return isRobot || isReserved
}

func isWellKnownHost(host string) bool {
	isVersion := host[0] == 'v' && strings.Trim(host[1:strings.IndexByte(host, '.')+1], "0123456789.") == "" // PASETO's v4.local
	return isVersion || strings.HasSuffix(host, ".docker.internal") || strings.Contains(host, "example") || utils.HasField(
		"metadata.google.internal localhost.localdomain cluster.local kubernetes.default.svc.cluster.local host.containers.internal", host)
}
