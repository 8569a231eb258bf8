package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/query"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Resource is something that a server keeps, such as a database, a volume or a bucket.
type Resource struct {
	Kind      string // in the program's own words, but the same for all its spellings
	Name      word.Word
	Namespace string // the one that it lies in, in a cluster
}

// The kinds that are told apart outside this file.
const (
	DatabaseKind  = "database"
	NamespaceKind = "namespace"
	ContainerKind = "container"
	// EnvironmentKind is an environment of conda.
	EnvironmentKind = "environment"
	// PortKind is a port of this machine on which a new container listens.
	PortKind = "port"
	// ProjectKind is a project of Docker Compose. Starting one also succeeds if it is there already.
	ProjectKind = "project"
)

// resourceCommand is a pair of commands, whose remaining operands name what they make and remove.
type resourceCommand struct {
	programs, kind string
	makes, removes []string
}

var resourceCommands = [...]resourceCommand{
	{"createdb", DatabaseKind, []string{""}, nil},
	{"dropdb", DatabaseKind, nil, []string{""}},
	{"createuser", "role", []string{""}, nil},
	{"dropuser", "role", nil, []string{""}},
	{"mysqladmin", DatabaseKind, []string{"create"}, []string{"drop"}},
	{"docker podman nerdctl finch", "volume", []string{"volume create"}, []string{"volume rm"}},
	{"docker podman", "secret", []string{"secret create"}, []string{"secret rm"}},
	{"helm", "release", []string{"install"}, []string{"uninstall"}},
	{"aws", "bucket", []string{"s3 mb", "s3api create-bucket"}, []string{"s3 rb", "s3 rm", "s3api delete-bucket", "s3api delete-object*"}},
	{"gsutil mc s3cmd", "bucket", []string{"mb"}, []string{"rb", "rm"}},
	{"gcloud", "bucket", []string{"storage buckets create"}, []string{"storage buckets delete", "storage rm"}},
	{"wrangler", "bucket", []string{"r2 bucket create"}, []string{"r2 bucket delete"}},
	{"wrangler", DatabaseKind, []string{"d1 create"}, []string{"d1 delete"}},
	{"turso", DatabaseKind, []string{"db create"}, []string{"db destroy"}},
	{"heroku fly", "app", []string{"create", "apps:create", "apps create"}, []string{"apps:destroy", "apps destroy"}},
	{"terraform", "workspace", []string{"workspace new"}, []string{"workspace delete"}},
	{"pulumi", "stack", []string{"stack init"}, []string{"stack rm"}},
	{"simctl", "simulator", []string{"create"}, []string{"delete", "erase"}},
	{"lxc incus limactl multipass", "machine", []string{"create", "launch"}, []string{"delete"}},
	{"bq", "dataset", []string{"mk"}, []string{"rm"}},
	{"conda mamba micromamba", EnvironmentKind, []string{"create", "env create"}, []string{"env remove"}},
}

// Makes returns what the call creates. If it succeeds, they were not there before, or it does not say.
func Makes(inv *Invocation, world Surroundings) []Resource {
	switch {
	case inv.DryRun():
		return nil
	case inv.Name == "kubectl" || inv.Name == "oc":
		return makesInCluster(inv)
	case utils.HasField("psql mysql", inv.Name):
		return databasesNamed(query.SQL(word.Join(Statements(inv, world), ";\n").Text, query.Standard).Databases, inv.Args)
	case inv.Domain() == Containers && slices.Contains(inv.Subs, "up"):
		return composeProject(inv)
	case inv.Domain() == Containers && utils.HasField("run container/run", strings.Join(inv.Subs, "/")):
		return makesContainer(inv)
	}
	if made := named(inv, func(c *resourceCommand) []string { return c.makes }); made != nil {
		return made[:1] // any further operand is a chart, an image or the like
	}
	return namedByVerb(inv, "create")
}

// mayMake is a quick test that holds for every call for which [Makes] returns something, and for the wrappers around one.
func mayMake(inv *Invocation) bool {
	if inv.Domain() == Databases || utils.HasField("npx pnpx bunx uvx xcrun", inv.Name) {
		return true
	}
	if utils.HasField("kubectl oc docker podman docker-compose", inv.Name) {
		return slices.ContainsFunc(inv.Subs, func(sub string) bool { return utils.HasField("create run exec volume secret", sub) })
	}
	// Azure's create also succeeds for what is there already.
	return named(inv, func(c *resourceCommand) []string { return c.makes }) != nil || inv.Name != "az" && namedByVerb(inv, "create") != nil
}

// Reaches returns the resources within which all that the call destroys lies, or nil if that is not known.
func Reaches(inv *Invocation) []Resource {
	switch {
	case inv.Name == "kubectl" || inv.Name == "oc":
		return reachesInCluster(inv)
	case inv.Domain() == Containers && slices.Contains(inv.Subs, "down"):
		return composeProject(inv)
	case utils.HasField("psql mysql pg_restore", inv.Name):
		names := inv.Values("--dbname --database")
		if len(names) == 0 && inv.Name != "pg_restore" {
			names = slices.Clone(inv.Operands[:min(len(inv.Operands), 1)])
		}
		for i, name := range names {
			if _, database, isURL := splitDatabaseURL(name); isURL {
				names[i] = database
			}
		}
		return resourcesOf(DatabaseKind, "", names)
	}
	if removed := named(inv, func(c *resourceCommand) []string { return c.removes }); removed != nil {
		return removed
	}
	return namedByVerb(inv, "delete destroy rm remove drop")
}

// namedByVerb serves the clients whose commands are a kind of thing, a verb and names: "pubsub topics create NAME".
func namedByVerb(inv *Invocation, verbs string) []Resource {
	if domain := inv.Domain(); domain != Cloud && domain != Services && domain != Clusters || inv.Has("--all --prefix") {
		return nil
	}
	if inv.Name == "kafka-topics" && slices.ContainsFunc(strings.Fields(verbs), func(verb string) bool { return inv.Has("--" + verb) }) {
		return resourcesOf("topic", "", inv.Values("--topic"))
	}
	verb, words := inv.Verb(), inv.Words()
	if !utils.HasField(verbs, verb.Name) {
		return nil
	}
	kind := inv.Name + " " + word.Join(words[:verb.Index], " ").Text + strings.Replace(words[verb.Index].Text, verb.Name, "", 1)
	if words[verb.Index].Text == verb.Name && verb.Index == 0 {
		return nil // the kind comes after the verb, and cannot be told from a name
	}
	resources := resourcesOf(kind, "", inv.Values("--name -n"))
	for i := verb.Index + 1; i < len(words); i++ {
		resource := Resource{Kind: kind, Name: words[i]}
		// In "create NAME --instance shop", shop is not made. It only has to be the same when NAME is deleted.
		if len(resources) > 0 && inv.MayBeValue(i-len(inv.Subs)) {
			resource.Kind += " " + inv.Args[slices.Index(inv.Args[1:], words[i])].Text
		}
		resources = append(resources, resource)
	}
	return resources
}

// splitDatabaseURL returns the host and port of a URL, and the database in its path.
func splitDatabaseURL(url word.Word) (server []word.Word, database word.Word, ok bool) {
	_, rest, isURL := strings.Cut(url.Raw(), "://")
	rest, parameters, _ := strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "?")
	authority, name, _ := strings.Cut(rest, "/")
	if !isURL || utils.AnyInFields(utils.NameWords(parameters), "host hostaddr port dbname service") { // these override the rest
		return nil, database, false
	}
	for part := range strings.SplitSeq(authority, ":") {
		server = append(server, url.With(part))
	}
	return server, url.With(name), true
}

func resourcesOf(kind, namespace string, names []word.Word) (resources []Resource) {
	for _, name := range names {
		resources = append(resources, Resource{Kind: kind, Name: name, Namespace: namespace})
	}
	return resources
}

// databasesNamed makes resources of names that were cut out of the words in from.
func databasesNamed(names []string, from []word.Word) (databases []Resource) {
	for _, name := range names {
		databases = append(databases, Resource{Kind: DatabaseKind, Name: word.Join(from, "").With(name)})
	}
	return databases
}

// Database returns the resource for a name that stands in the call's statements.
func (inv *Invocation) Database(name string) Resource {
	return databasesNamed([]string{name}, inv.Args)[0]
}

func named(inv *Invocation, commandsOf func(*resourceCommand) []string) []Resource {
	for i := range resourceCommands {
		c := &resourceCommands[i]
		if !utils.HasField(c.programs, inv.Name) {
			continue
		}
		if at := slices.IndexFunc(commandsOf(c), inv.StartsWith); at >= 0 {
			names := append(inv.Values("--bucket --name"), inv.Words()[len(strings.Fields(commandsOf(c)[at])):]...)
			if c.kind == "bucket" {
				names = bucketsOf(names)
			}
			return resourcesOf(c.kind, inv.namespace(), names)
		}
	}
	return nil
}

// bucketsOf cuts s3://bucket/key and alias/bucket/key after the bucket.
func bucketsOf(paths []word.Word) (buckets []word.Word) {
	for _, path := range paths {
		parts := strings.SplitN(path.Raw(), "/", 4)
		if strings.Contains(path.Text, "://") {
			parts = parts[2:3]
		}
		buckets = append(buckets, path.With(strings.Join(parts[:min(len(parts), 2)], "/")))
	}
	return buckets
}

func (inv *Invocation) namespace() string {
	namespace, _ := inv.Value("--namespace")
	return namespace.String()
}

func composeProject(inv *Invocation) []Resource {
	return resourcesOf(ProjectKind, "", inv.GlobalValues("--project-name"))
}

// makesContainer returns a container and its ports, unless it is given data that was there before.
func makesContainer(inv *Invocation) []Resource {
	if inv.Has("--volume --mount --volumes-from --network --pod") {
		return nil
	}
	made := resourcesOf(ContainerKind, "", inv.Values("--name"))
	for _, mapping := range inv.Values("--publish") {
		if parts := strings.Split(mapping.Raw(), ":"); len(parts) > 1 {
			made = append(made, Resource{Kind: PortKind, Name: mapping.With(parts[len(parts)-2])})
		}
	}
	return made
}

// namespacedKinds are the usual kinds of object that lie in a namespace, each with its short name.
const namespacedKinds = "pod|po deployment|deploy service|svc job cronjob|cj configmap|cm secret statefulset|sts daemonset|ds replicaset|rs " +
	"persistentvolumeclaim|pvc ingress|ing serviceaccount|sa role rolebinding all"

// clusterKind returns the usual name of a kind of object, or "" for one that is not known.
func clusterKind(spelled string) string {
	spelled, _, _ = strings.Cut(strings.ToLower(spelled), ".")
	for _, name := range [...]string{spelled, strings.TrimSuffix(spelled, "s"), strings.TrimSuffix(spelled, "es")} {
		if usual, _, _ := strings.Cut(findName(namespacedKinds+" namespace|ns", name), "|"); usual != "" {
			return usual
		}
	}
	return ""
}

func inCluster(inv *Invocation, kind string, names []word.Word) []Resource {
	if kind == NamespaceKind {
		return resourcesOf(kind, "", names)
	}
	return resourcesOf(kind, inv.namespace(), names)
}

func makesInCluster(inv *Invocation) []Resource {
	switch kind := clusterKind(inv.Operand(0).Text); {
	case inv.Sub() == "run" && len(inv.Operands) > 0:
		return inCluster(inv, "pod", inv.Operands[:1])
	case inv.Sub() != "create" || kind == "":
	case (kind == "secret" || kind == "service") && len(inv.Operands) > 2: // a type stands before the name
		return inCluster(inv, kind, inv.Operands[2:3])
	case len(inv.Operands) > 1:
		return inCluster(inv, kind, inv.Operands[1:2])
	}
	return nil
}

func reachesInCluster(inv *Invocation) (reached []Resource) {
	if !utils.HasField("delete scale", inv.Sub()) || inv.Has("--all-namespaces --filename --kustomize") {
		return nil
	}
	kinds, names := inv.Operand(0).Text, inv.Operands[min(len(inv.Operands), 1):]
	if strings.Contains(kinds, "/") {
		kinds, names = "", inv.Operands
	} else if len(names) == 0 {
		names = []word.Word{word.Plain("*")} // --all or a selector, which only a new namespace can cover
	}
	for _, name := range names {
		ownKinds := kinds
		if kind, bare, hasKind := strings.Cut(name.Raw(), "/"); hasKind {
			ownKinds, name = kind, name.With(bare)
		}
		for kind := range strings.SplitSeq(ownKinds, ",") {
			if kind = clusterKind(kind); kind == "" {
				return nil
			}
			reached = append(reached, inCluster(inv, kind, []word.Word{name})...)
		}
	}
	return reached
}

// Server returns text that is the same for two calls only if they are aimed at the same server or account.
func Server(inv *Invocation, world Surroundings) string {
	const (
		options = "--host --port --socket --context --kube-context --kubeconfig --cluster --server --profile --project --endpoint-url " +
			"--login-path --defaults-file --region --zone --subscription --account --app -a -g --bootstrap-server"
		variables = "PGHOST PGPORT PGSERVICE MYSQL_HOST KUBECONFIG DOCKER_HOST DOCKER_CONTEXT AWS_PROFILE AWS_ENDPOINT_URL CLOUDSDK_CORE_PROJECT"
	)
	parts := slices.Concat(inv.GlobalValues(options), inv.Values(options))
	for name := range strings.FieldsSeq(variables) {
		if value, ok := world.Getenv(name); ok {
			parts = append(parts, value)
		}
	}
	for _, operand := range slices.Concat(inv.Operands, inv.Values("--dbname")) {
		switch server, _, isURL := splitDatabaseURL(operand); {
		case inv.Domain() != Databases:
		case isURL:
			parts = append(parts, server...)
		case strings.ContainsAny(operand.Text, ":=") || operand.Hole() != nil:
			parts = append(parts, operand) // a connection string
		}
	}
	// Naming the default host or port is the same as naming none.
	parts = slices.DeleteFunc(parts, func(part word.Word) bool { return utils.HasField("localhost 127.0.0.1 5432 3306", part.Text) })
	slices.SortFunc(parts, func(a, b word.Word) int { return strings.Compare(a.String(), b.String()) })
	return word.Join(parts, "\n").String()
}
