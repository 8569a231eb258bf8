package program

import (
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	execOptions = "-d|--detach -i|--interactive -t|--tty -T|--no-TTY|--no-tty --privileged " +
		"-e|--env=env --env-file=load -u|--user= -w|--workdir= --detach-keys= --index= "
	runOptions = execOptions + "--rm --init --read-only -P|--publish-all -q|--quiet --name= --entrypoint= -v|--volume= --mount= --volumes-from= --tmpfs= " +
		"-p|--publish= --expose= --network|--net= --network-alias= --add-host= --dns= --dns-search= " +
		"--ip= --ip6= --mac-address= --link= -h|--hostname= --domainname= " +
		"-l|--label= --label-file=load --annotation= -a|--attach= --platform= --pull= --restart= " +
		"--runtime= --gpus= --device= --cap-add= --cap-drop= --security-opt= " +
		"--group-add= --userns= --pid= --ipc= --uts= --cgroupns= --cgroup-parent= --sysctl= " +
		"--ulimit= --shm-size= -m|--memory= --memory-swap= --memory-reservation= " +
		"--cpus= -c|--cpu-shares= --cpuset-cpus= --cpu-period= --cpu-quota= --pids-limit= " +
		"--oom-score-adj= --log-driver= --log-opt= --storage-opt= --volume-driver= " +
		"--stop-signal= --stop-timeout= --cidfile=write --health-cmd= --health-interval= " +
		"--health-retries= --health-timeout= --health-start-period= --pod= --secret= --arch= " +
		"--blkio-weight= --blkio-weight-device= --cpu-count= --cpu-percent= --cpu-rt-period= --cpu-rt-runtime= --cpuset-mems= " +
		"--device-cgroup-rule= --device-read-bps= --device-read-iops= --device-write-bps= --device-write-iops= --dns-option= " +
		"--health-start-interval= --io-maxbandwidth= --io-maxiops= --isolation= --kernel-memory= --link-local-ip= --memory-swappiness= " +
		"--env-from-file=load"
	dockerListing = "-a|--all -q|--quiet -f|--filter= --format= --no-trunc -n|--last= -l|--latest -s|--size --digests --tree"
	dockerLogs    = "-f|--follow -n|--tail= --since= --until= -t|--timestamps --details --no-color --no-log-prefix --index="
	dockerPrune   = "-a|--all -f|--force --filter= --volumes --dry-run"
	composeFiles  = "-f|--file=load -p|--project-name= --profile= --env-file=load " +
		"--project-directory= --ansi= --progress= --parallel= --compatibility --dry-run"
)

var containerTools = []Spec{
	{
		Names: "docker podman nerdctl finch", Proof: Proof{Check: checkDocker}, Style: OwnOptions, Domain: Containers,
		Options: "-H|--host|--url=! -c|--context|--connection= --config=! -l|--log-level= -n|--namespace= " +
			"-D|--debug -v|--version --tls --tlsverify --tlscacert=load --tlscert=load --tlskey=load",
		Subs: []Spec{
			{Names: "exec", Options: execOptions, Operands: operandThenArgv, Style: Remote | OptionsFirst, Prints: Nothing},
			{Names: "run", Options: runOptions, Operands: operandThenArgv, Style: Remote | OptionsFirst, Refine: runsEntrypoint},
			{Names: "ps images", Options: dockerListing, Effect: ReadOnly},
			{Names: "logs", Options: dockerLogs, Effect: ReadOnly},
			{Names: "cp", Options: "-a|--archive -L|--follow-link -q|--quiet", Refine: refineContainerCopy},
			{
				Names:   "inspect version info history top port diff stats search",
				Options: "-f|--format= --type= -s|--size -a|--all --no-stream --no-trunc -H|--human -q|--quiet --limit=", Effect: ReadOnly,
			},
			{Names: "build", Options: "-f|--file=load -t|--tag= --build-arg= --target= --platform= --secret= --push -o|--output="},
			{Names: "push login", Options: "-u|--username= -p|--password= --password-stdin", Effect: Outside},
			{Names: "save export", Options: "-o|--output=write"},
			{Names: "rm rmi", Options: "-f|--force -v|--volumes -l|--link -a|--all"},
			{Names: "compose", Options: composeFiles, Style: OwnOptions, Subs: composeCommands, DryRun: "--dry-run"},
			{Names: "container", Subs: []Spec{
				{Names: "exec", Options: execOptions, Operands: operandThenArgv, Style: Remote | OptionsFirst, Prints: Nothing},
				{Names: "run", Options: runOptions, Operands: operandThenArgv, Style: Remote | OptionsFirst, Refine: runsEntrypoint},
				{Names: "ls|list|ps inspect", Options: dockerListing, Effect: ReadOnly},
				{Names: "logs", Options: dockerLogs, Effect: ReadOnly},
				{Names: "rm|remove", Options: "-f|--force -v|--volumes -l|--link -a|--all"},
				{Names: "prune", Options: dockerPrune, Effect: Outside},
			}},
			{Names: "volume secret config stack service node machine", Subs: []Spec{
				{Names: "ls|list inspect ps", Options: dockerListing, Effect: ReadOnly},
				{Names: "create", Options: "--name= --label= -d|--driver= -o|--opt="},
				{Names: "rm|remove|down prune reset", Options: dockerPrune, Effect: Irreversible},
			}},
			{Names: "image network context builder buildx pod", Subs: []Spec{
				{Names: "ls|list inspect history show du", Options: dockerListing, Effect: ReadOnly},
				{Names: "rm|remove prune", Options: dockerPrune},
				{Names: "push", Effect: Outside},
			}},
			{Names: "system", Subs: []Spec{
				{Names: "df info", Options: "-v|--verbose -f|--format=", Effect: ReadOnly},
				{Names: "prune reset", Options: dockerPrune, Effect: Irreversible},
			}},
			{Names: "unshare", Operands: command, Prints: Nothing},
			{Names: "swarm", Effect: Outside},
		},
	},
	{Names: "docker-compose podman-compose", Proof: Proof{Doubt: ReachesHost}, Options: composeFiles, Style: OwnOptions, Subs: composeCommands, DryRun: "--dry-run", Domain: Containers},
	{
		Names: "lxc incus", Options: "--project= --env=env --cwd= --user=", Domain: Machines,
		Refine: byVerb, Subs: []Spec{{Names: "exec", Operands: operandThenArgv, Style: Remote}},
	},
	{Names: "vagrant", Domain: Machines, Refine: byVerb, Subs: []Spec{{Names: "ssh", Options: "-c|--command=code", Style: Remote}}},
	{Names: "multipass", Domain: Machines, Refine: byVerb, Subs: []Spec{{Names: "exec", Operands: operandThenArgv, Style: Remote}}},
	{
		Names:   "colima limactl orb|orbctl rdctl virsh vboxmanage qm pct pvesm pveceph govc prlctl tart machinectl wsl",
		Options: "-c|--connect= -p|--profile=", Domain: Machines, Refine: byVerb,
	},
}

var composeCommands = []Spec{
	{Names: "exec", Options: execOptions, Operands: operandThenArgv, Style: Remote | OptionsFirst, Prints: Nothing},
	{Names: "run", Options: runOptions, Operands: operandThenArgv, Style: Remote | OptionsFirst, Refine: runsEntrypoint},
	{Names: "ps ls images top port version", Options: "-a|--all -q|--quiet --format= --filter= --status= --services --no-trunc --short", Effect: ReadOnly},
	{Names: "logs", Options: dockerLogs, Effect: ReadOnly},
	{Names: "up", Options: "-d|--detach -V|--renew-anon-volumes -t|--timeout= --scale= --pull="},
	{Names: "push publish", Effect: Outside},
	{Names: "config", Options: "-q|--quiet -o|--output=write --format= --hash= --services --volumes --networks --images --profiles --no-interpolate"},
	{Names: "down rm", Options: "-v|--volumes|--volume -f|--force -s|--stop --rmi= -t|--timeout= --remove-orphans", Refine: func(e *Effects) {
		if e.Has("-v") {
			e.Raise(Irreversible)
		}
	}},
}

const toolImages = "terraform opentofu aws kubectl helm rclone restic mc flyway liquibase migrate dbmate doctl stripe"

// runsEntrypoint puts the entrypoint before a container's arguments. An image
// that is named after a known tool, such as hashicorp/terraform, has that tool as its own.
func runsEntrypoint(e *Effects) {
	if len(e.Operands) == 0 {
		return
	}
	args := e.Operands[1:]
	entrypoint, _ := e.Value("--entrypoint")
	if entrypoint.Text == "" && len(args) > 0 {
		image, _, _ := strings.Cut(e.Operands[0].Base().Text, ":")
		if name := strings.TrimSuffix(image, "-cli"); utils.HasField(toolImages, name) && !utils.HasField("sh bash "+name, args[0].Base().Text) {
			entrypoint = word.Plain(name)
		}
	}
	if entrypoint.Text != "" {
		e.Runs = []Run{{Argv: append([]word.Word{entrypoint}, args...)}}
	}
}
