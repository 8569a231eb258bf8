package presets

import (
	"os"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/internal/sys"
	"github.com/hookrail/hookrail/pkg/utils"
)

// maxLookBack is how many earlier calls are searched for the one that made a resource. Past it the rule applies.
const maxLookBack = 1000

// destroysOnlyNew reports whether all that a call can destroy was made earlier in the command.
func (c *Case) destroysOnlyNew(call *facts.Call) bool {
	reached := program.Reaches(call.Invocation)
	isOld := func(resource program.Resource) bool { return !c.isNew(call, resource) }
	return len(reached) > 0 && !slices.ContainsFunc(reached, isOld) || c.worksInNewContainer(call)
}

// worksInNewContainer reports whether a database's client talks to a container that the command has started:
// from inside it, or through a port that it publishes.
func (c *Case) worksInNewContainer(call *facts.Call) bool {
	if call.Domain() != program.Databases && call.Name != "dropdb" {
		return false
	}
	host, _ := call.Value("--host -h")
	port, _ := call.Value("--port")
	if call.Name == "redis-cli" {
		port, _ = call.Value("-p")
	}
	namesAddress := slices.ContainsFunc(call.Args, func(arg word.Word) bool { return strings.Contains(arg.Text, "://") || arg.Hole() != nil })
	if namesAddress || host.Text != "" && !isOnThisMachine("tcp://"+host.Text) {
		return false
	}
	for outer := c.Parent(call.Scope); outer != nil; outer = c.Parent(outer.Scope) {
		if outer.Domain() == program.Containers && outer.Sub() == "exec" {
			return c.isNew(outer, program.Resource{Kind: program.ContainerKind, Name: outer.Operand(0)})
		}
	}
	// Without a host, the clients of PostgreSQL and MySQL use a socket.
	usesPort := !call.Remote && (host.Text != "" || call.Name == "redis-cli")
	return usesPort && c.madeBefore(call, program.Resource{Kind: program.PortKind, Name: port}, func(maker *facts.Call) bool { return c.serverOf(maker) == "" })
}

// isNew reports whether an earlier call has made a resource, or its namespace, on the server that call works on.
func (c *Case) isNew(call *facts.Call, resource program.Resource) bool {
	if hole := resource.Name.Hole(); hole != nil && hole.Call > 0 && c.Calls[hole.Call-1].StartsWith("volume create") {
		maker := c.Calls[hole.Call-1]
		made := program.Makes(maker.Invocation, maker.World)
		return len(made) == 0 || made[0].Name.Text == "" || isScratchName(made[0].Name) // without a name, the server chooses one
	}
	if hole := resource.Name.Leading(); hole != nil && c.printsNewID(hole) {
		return true
	}
	sameServer := func(maker *facts.Call) bool { return c.serverOf(maker) == c.serverOf(call) }
	if c.madeBefore(call, resource, sameServer) {
		return true
	}
	namespace, _ := call.Value("--namespace")
	return resource.Namespace != "" && c.madeBefore(call, program.Resource{Kind: program.NamespaceKind, Name: namespace}, sameServer)
}

// printsNewID reports whether a hole is the id of a simulator that the command has made. simctl makes a new one even if the name is taken.
func (c *Case) printsNewID(hole *word.Hole) bool {
	printer := c.printer(hole)
	return printer != nil && strings.Contains(printer.String(), "simctl create ")
}

func (c *Case) madeBefore(call *facts.Call, resource program.Resource, fits func(maker *facts.Call) bool) bool {
	isIt := func(made program.Resource) bool {
		return made.Kind == resource.Kind && made.Namespace == resource.Namespace && isSameName(made.Name, resource.Name)
	}
	for _, earlier := range slices.Backward(c.Calls[max(call.Number-1-maxLookBack, 0) : call.Number-1]) {
		if switchesServer(earlier) {
			return false
		}
		// Making something that exists fails, except for Docker's volumes and conda's environments.
		// Without that proof, only the name can say that nothing was there.
		if slices.ContainsFunc(program.Makes(earlier.Invocation, earlier.World), isIt) && fits(earlier) {
			acceptsExisting := earlier.StartsWith("volume create") && earlier.Name != "podman" || resource.Kind == program.EnvironmentKind
			return !acceptsExisting && c.hasSucceeded(earlier, call) || isScratchName(resource.Name)
		}
	}
	return false
}

// earlierStatements returns what the command has already run with success in a call's database, where it may have made a table.
func (c *Case) earlierStatements(call *facts.Call) (statements []word.Word) {
	const maxCalls = 32
	for _, earlier := range c.Calls[max(call.Number-1-maxCalls, 0) : call.Number-1] {
		if earlier.Name != call.Name || c.databaseOf(earlier) != c.databaseOf(call) || !c.hasSucceeded(earlier, call) {
			continue
		}
		// A client that reads a file or its input goes on after an error, so only an argument proves anything.
		for _, text := range program.Statements(earlier.Invocation, earlier.World) {
			if text.Known() && text != earlier.Stdin {
				statements = append(statements, text)
			}
		}
	}
	return statements
}

// databaseOf returns text that is the same for two calls of a client only if they open the same database.
func (c *Case) databaseOf(call *facts.Call) string {
	names := append(call.Values("--dbname --database -d"), call.Operand(0))
	return c.serverOf(call) + "\n" + call.Dir.String() + "\n" + word.Join(names, "\n").String()
}

func (c *Case) hasSucceeded(earlier, call *facts.Call) bool {
	wrapper := c.Parent(earlier.Scope)
	for ; call != nil; call = c.Parent(call.Scope) { // what runs in a container knows nothing of the steps before it
		if call.After(earlier) || wrapper != nil && call.After(wrapper) {
			return true
		}
	}
	return false
}

// isSameName compares holes too, which are equal only if they come from one expansion, or name one variable or number.
func isSameName(a, b word.Word) bool {
	isSteady := !a.Has(word.Output) && !a.Has(word.Computed) && !strings.Contains(a.String(), "RANDOM")
	return a.Text != "" && (a.Text == b.Text || isSteady && a.String() == b.String())
}

// isScratchName reports whether a name says that it is for one experiment, or is made unique by a number or the date.
func isScratchName(name word.Word) bool {
	const scratch = "temp scratch probe throwaway try trial test tests testdb tempdb testvol tempvol check verify smoke repro bench e2e ci"
	isUnique := name.Prefix() != "" && (name.Has(word.Number) || name.Has(word.Output))
	return isUnique || slices.ContainsFunc(utils.NameWords(name.Prefix()), func(part string) bool {
		return strings.HasPrefix(part, "tmp") || utils.HasField(scratch, strings.TrimRight(part, "0123456789"))
	})
}

// serverOf also tells the machines and containers apart in which two calls run.
func (c *Case) serverOf(call *facts.Call) string {
	server := program.Server(call.Invocation, call.World)
	for inner := call; inner.Remote && inner.Parent > 0; inner = c.Parent(inner.Scope) {
		if outer := c.Parent(inner.Scope); !outer.Remote {
			server += "\n" + outer.Name + " " + outer.Operand(0).String() + "\n" + program.Server(outer.Invocation, outer.World)
		}
	}
	return server
}

func switchesServer(call *facts.Call) bool {
	return call.Name == "kubectx" || slices.ContainsFunc([]string{"config use*", "config set*", "context use"}, call.StartsWith)
}

// isNewFile reports whether an embedded database is not on disk, and an earlier step makes it or copies it there.
func (c *Case) isNewFile(call *facts.Call, path word.Word) bool {
	if _, err := os.Lstat(path.Text); !sys.IsMissing(err) {
		return false
	}
	isThere := func(w word.Word) bool { return w.Text != "" && call.World.Resolve(w).Text == path.Text }
	if slices.ContainsFunc(c.Accesses, func(access *facts.Access) bool {
		return isThere(access.MovedTo) || isThere(access.Path) && access.LinkTo.Text != ""
	}) {
		return false
	}
	return slices.ContainsFunc(c.Accesses, func(access *facts.Access) bool {
		return access.Step < call.Number && isThere(access.Path) && access.Role != program.Delete
	})
}
