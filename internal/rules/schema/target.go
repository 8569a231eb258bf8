package schema

import (
	"cmp"
	"net/netip"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Target is the database that a call works on. The zero value says that nothing is known.
type Target struct {
	Remote string // names the other machine that it is on, if it is on one
	Name   string
	File   string // of an embedded database
	Known  bool
}

const (
	urlVariables = "DATABASE_URL DIRECT_URL DB_URL POSTGRES_URL POSTGRESQL_URL MYSQL_URL DATABASE_URI SQLALCHEMY_DATABASE_URI DB_DSN " +
		"GOOSE_DBSTRING FLYWAY_URL TURSO_DATABASE_URL MONGODB_URI MONGO_URL ConnectionStrings__DefaultConnection"
	hostVariables = "DB_HOST DATABASE_HOST POSTGRES_HOST PGHOST MYSQL_HOST"
	nameVariables = "DB_DATABASE DB_NAME DATABASE_NAME POSTGRES_DB PGDATABASE MYSQL_DATABASE"

	serverSchemes = "postgres postgresql postgis pgx pgx5 mysql mysql2 mariadb trilogy sqlserver mssql mongodb libsql cockroach cockroachdb " +
		"redshift clickhouse oracle prisma ecto pg"
)

// Target returns the database that the call is aimed at.
func (p *Project) Target() Target {
	if remote := p.platform(); remote != "" {
		return Target{Remote: remote, Known: true}
	}
	given := p.given()
	sources := slices.Concat(given, p.ownFiles())
	for _, address := range p.call.DatabaseAddresses() {
		if target := parseAddress(address, sources); target.Known {
			return target
		}
	}
	config := p.stageConfig()
	variables := variablesIn(config)
	if setting(config, "driver") == "d1-http" {
		return Target{Remote: "Cloudflare D1", Known: true}
	}
	target := Target{}
	if len(variables) == 0 && !utils.HasField("rails rake flyway", p.call.Name) { // for these, a variable beats the config
		target = addressIn(config)
	}
	target = cmp.Or(target, lookUp(sources, variables), addressIn(config))
	if isDeployed(p.stage) && target.Remote == "" {
		target.Remote, target.Known = "the "+p.stage+" database", true
	}
	return target
}

func (p *Project) stageConfig() string {
	config := p.config()
	if part, divided := section(config, cmp.Or(p.stage, "development")); divided {
		return part
	}
	return config
}

// platform names the hosted database of a tool that works on one, or the machine to which the call is sent.
func (p *Project) platform() string {
	switch call := p.call; {
	case call.Name == "supabase" && !call.Has("--db-url"):
		if call.IsOn("--linked") || call.StartsWith("db push") && !call.IsOn("--local") {
			return "the linked Supabase project"
		}
	case call.Name == "wrangler" && call.Has("--remote"):
		return "Cloudflare D1"
	}
	for outer := p.facts.Parent(p.call.Scope); outer != nil; outer = p.facts.Parent(outer.Scope) {
		if reachesDeployment(outer) {
			return "the database behind " + outer.Name
		}
	}
	return ""
}

// reachesDeployment reports whether a wrapper runs its command on a server, or with a deployment's settings.
func reachesDeployment(wrapper *facts.Call) bool {
	if wrapper.Domain() == program.Services { // a secret manager
		return slices.ContainsFunc(wrapper.Options, func(o program.Option) bool { return isDeployed(o.Value.Text) })
	}
	return wrapper.Domain() == program.Cloud || utils.HasField("ssh kubectl oc", wrapper.Name)
}

// isDeployed reports whether a name speaks of an environment that others use.
func isDeployed(name string) bool {
	return slices.ContainsFunc(utils.NameWords(name), func(part string) bool { return utils.HasField("prod production prd live staging stg", part) })
}

// variablesIn returns the variables that a config takes its connection from: env("NAME"), process.env.NAME and the like.
func variablesIn(config string) (names []string) {
	isSeparator := func(r rune) bool { return r != '_' && (r < 'A' || r > 'Z') }
	for line := range strings.Lines(config) {
		if !strings.Contains(strings.ToLower(line), "env") {
			continue
		}
		for name := range strings.FieldsFuncSeq(line, isSeparator) {
			isAddress := slices.ContainsFunc([]string{"_URL", "_URI", "_DSN", "_STRING"}, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
			if isAddress && !strings.Contains(name, "SHADOW") || utils.HasField(hostVariables, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// lookUp returns the database that the strongest source names, by the config's own variables or the usual ones.
func lookUp(sources []variables, named []string) Target {
	value := func(names string) string {
		for _, source := range sources {
			for name := range strings.FieldsSeq(names) {
				if value, isSet := source(name); isSet {
					return value.Text
				}
			}
		}
		return ""
	}
	for _, names := range [][]string{named, strings.Fields(urlVariables + " " + hostVariables)} {
		for _, source := range sources {
			for _, name := range names {
				address, isSet := source(name)
				if strings.Contains(address.Text, "${") { // a .env file may build one value from others
					address = word.Plain(os.Expand(address.Text, value))
				}
				switch {
				case !isSet:
				case utils.HasField(hostVariables, name) && address.Known():
					return Target{Remote: remoteHost(address.Text), Name: value(nameVariables), Known: true}
				case parseAddress(address, sources).Known:
					return parseAddress(address, sources)
				}
			}
		}
	}
	name := value(nameVariables)
	return Target{Name: name, Known: name != ""}
}

// addressIn returns the first URL or host that a config spells out.
func addressIn(config string) Target {
	for _, text := range configWords(config) {
		if target := parseText(text); target.Known {
			return target
		}
	}
	if host := setting(config, "host"); host != "" {
		return Target{Remote: remoteHost(host), Known: true}
	}
	return Target{}
}

// parseAddress reads a URL or a connection string, in which a variable may stand for the whole or a part.
func parseAddress(address word.Word, sources []variables) Target {
	deployed := ""
	filled := address.Fill(func(hole *word.Hole) string {
		for _, source := range sources {
			if value, isSet := source(hole.Name); hole.Name != "" && isSet && value.Known() {
				return value.Text
			}
		}
		if comesFromDeployment(hole) {
			deployed = "the database in " + cmp.Or(hole.Name, "a command's output")
		}
		return "unknown"
	})
	target := parseText(filled.Text)
	if deployed != "" && target.Remote == "" {
		target.Remote, target.Known = deployed, true
	}
	return target
}

// comesFromDeployment reports whether unknown text, or what it is cut out of, is named after a deployment or a hosting service.
func comesFromDeployment(hole *word.Hole) bool {
	const hosts = "heroku neon neonctl pscale turso railway"
	saysSo := func(h *word.Hole) bool {
		return isDeployed(h.Source) || utils.AnyInFields(utils.NameWords(h.Source), hosts)
	}
	return saysSo(hole) || slices.ContainsFunc(slices.Collect(word.Join(hole.From, "").Sources()), saysSo)
}

func parseText(text string) Target {
	before, rest, isURL := strings.Cut(text, "://")
	scheme, _, _ := strings.Cut(before[strings.LastIndexAny(before, ":=")+1:], "+")
	switch {
	case strings.HasPrefix(text, "file:") || strings.HasPrefix(text, "sqlite"):
		_, file, _ := strings.Cut(text, ":")
		if strings.HasPrefix(text, "sqlite") {
			file = strings.TrimPrefix(file, "///") // a fourth slash starts an absolute path
		}
		return Target{Name: strings.TrimSuffix(path.Base(file), path.Ext(file)), File: file, Known: true}
	case isURL && utils.HasField(serverSchemes, scheme), strings.Contains(text, "@tcp("):
		// A password may hold any character, so the host starts after the last @.
		rest, _, _ = strings.Cut(cmp.Or(rest, text)[strings.LastIndexByte(cmp.Or(rest, text), '@')+1:], "?")
		authority, name, _ := strings.Cut(rest, "/")
		authority, _, _ = strings.Cut(strings.TrimSuffix(strings.TrimPrefix(authority, "tcp("), ")"), ";")
		return Target{Remote: remoteHost(authority), Name: name, Known: true}
	}
	var target Target
	for pair := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ' ' || r == ';' }) {
		switch key, value, _ := strings.Cut(pair, "="); strings.ToLower(key) {
		case "host", "server":
			target.Remote, target.Known = remoteHost(strings.TrimPrefix(value, "tcp:")), value != ""
		case "dbname", "database":
			target.Name = value
		}
	}
	if !target.Known {
		return Target{}
	}
	return target
}

// remoteHost returns the host without its port, or "" if it is this machine or a container on it.
// A name without a dot is most often a service of Docker Compose.
func remoteHost(authority string) string {
	host, _, _ := strings.Cut(strings.ToLower(authority), ":")
	if bracketed, _, isIPv6 := strings.Cut(strings.TrimPrefix(authority, "["), "]"); isIPv6 {
		host = bracketed
	}
	host, _, _ = strings.Cut(host, ",")
	if address, err := netip.ParseAddr(host); err == nil {
		if address.IsLoopback() || address.IsUnspecified() {
			return ""
		}
		return host
	}
	isLocal := func(suffix string) bool { return strings.HasSuffix(host, suffix) }
	isCode := strings.ContainsAny(host, "$<%/") || strings.Contains(host, "env.") || strings.HasPrefix(host, "os.")
	if isCode || slices.ContainsFunc([]string{".localhost", ".test", ".docker.internal", ".containers.internal", ".orb.local", ".ddev.site"}, isLocal) {
		return ""
	}
	if strings.Contains(host, ".") || isDeployed(host) {
		return host
	}
	return ""
}
