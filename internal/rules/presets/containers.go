package presets

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
)

var containers = Preset{
	Name: "containers", Summary: "These rules stop deleting volumes or virtual machines, and pruning a whole machine. Removing a container or an image passes.",
	Rules: []Rule{{
		ID: "containers.volumes", Verdict: hook.Ask, Grade: 3, Domain: program.Containers, Call: removesVolumes,
		Reason:  "this deletes volumes, which hold the data that outlives a container",
		Instead: "leave the volumes: docker compose down without -v keeps them",
		Stops: []string{
			"docker volume rm pgdata", "docker compose -f dev.yml down -v",
			"docker-compose down --volumes", "podman volume prune -f", "docker system prune --volumes",
		},
		Passes: []string{
			"docker compose down", "docker rm -f web", "docker volume ls",
			"docker compose --dry-run down -v", "docker run --rm -v pgdata:/data alpine ls /data",
		},
	}, {
		ID: "containers.prune", Verdict: hook.Ask, Grade: 3, Domain: program.Containers, Call: prunesMachine,
		Reason:  "this removes containers or images of every project on the machine",
		Instead: "remove this project's own by name, or narrow it with --filter label=",
		Stops: []string{
			"docker system prune -af", "podman system reset", "docker image prune -a",
			"docker container prune -f", "docker rm -f $(docker ps -aq)", "docker ps -aq | xargs docker rm -f",
		},
		Passes: []string{
			"docker image prune -f", "docker builder prune -f", "docker rmi app:old",
			"docker container prune --filter label=app=shop", "docker rm $(docker ps -aq --filter name=shop)",
		},
	}, {
		ID: "containers.swarm", Verdict: hook.Ask, Grade: 3,
		Match:   []string{"docker {stack,service,secret,config,node} rm", "docker swarm leave --force", "podman secret rm"},
		Reason:  "this removes a running service, a secret or a node from a swarm",
		Instead: "list them first, and let the user confirm",
		Stops:   []string{"docker stack rm shop", "docker swarm leave --force"},
		Passes:  []string{"docker stack ls", "docker service logs shop"},
	}, {
		ID: "containers.machines", Verdict: hook.Ask, Grade: 3, Domain: program.Machines,
		Match: []string{"podman machine rm", "podman machine reset"}, Call: destroys,
		Reason:  "this deletes a virtual machine or a development environment, with its disks",
		Instead: "stop it instead",
		Stops:   []string{"vagrant destroy -f", "virsh undefine db --remove-all-storage", "colima delete", "podman machine rm -f", "ddev delete -Oy"},
		Passes:  []string{"vagrant halt", "vagrant box prune", "virsh list --all", "ddev restart"},
	}},
}

func removesVolumes(_ *Case, call *facts.Call) Finding {
	switch call.Sub() {
	case "volume rm", "volume prune", "compose down", "compose rm", "down", "rm":
		return when(call.Effect == program.Irreversible)
	case "system prune":
		return when(call.Has("--volumes"))
	}
	return Finding{}
}

func prunesMachine(c *Case, call *facts.Call) Finding {
	switch call.Sub() {
	case "system prune", "system reset":
		filter, _ := call.Value("--filter")
		return when(!strings.HasPrefix(filter.Text, "label="))
	case "container prune":
		return when(!call.Has("--filter"))
	case "image prune":
		return when(call.Has("--all") && !call.Has("--filter"))
	case "rm", "rmi", "container rm", "image rm":
		for hole := range word.Join(call.Operands, " ").Sources() {
			if hole.Call > 0 && listsEverything(c.Calls[hole.Call-1]) && !hasFilterBetween(c.Calls[hole.Call:call.Number-1]) {
				return when(true)
			}
		}
		return when(call.Has("--all"))
	}
	return Finding{}
}

func listsEverything(call *facts.Call) bool {
	listsIDs := call.Domain() == program.Containers && call.Effect == program.ReadOnly && call.Has("--quiet")
	narrowed := call.Has("--filter --latest --last") || len(call.Operands) > 0
	ofOneProject := call.Name == "docker-compose" || firstOf(call.Subs) == "compose"
	return listsIDs && !narrowed && !ofOneProject
}

func hasFilterBetween(calls []*facts.Call) bool {
	return slices.ContainsFunc(calls, func(call *facts.Call) bool { return !call.Wraps })
}
