package program

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	kubectlGlobals = "-n|--namespace= --context= --cluster= --kubeconfig=load! --user= " +
		"-s|--server=! --token=! --as=! --as-group=! --request-timeout= -v|--v= " +
		"--certificate-authority=load --client-certificate=load --client-key=load --insecure-skip-tls-verify! --cache-dir=! -h|--help " +
		"--tls-server-name=! --as-uid=! --as-user-extra=! --username=! --password=! --profile=! --profile-output=! --kuberc=! --log-flush-frequency=! --vmodule=!"
	kubectlObjects = "-f|--filename=load -k|--kustomize=load -R|--recursive -l|--selector= --field-selector= -A|--all-namespaces -o|--output= "
	kubectlChanges = kubectlObjects + "--all --wait --now --ignore-not-found --cascade=? --dry-run=? --force --grace-period= --timeout= --replicas= --prune " +
		"-p|--patch= --type= --from-file= --from-env-file=load --from-literal= --image="
	ansibleOptions = "-i|--inventory|--inventory-file=load -l|--limit= -e|--extra-vars= -t|--tags= " +
		"--skip-tags= -u|--user= -c|--connection= -f|--forks= -T|--timeout= " +
		"-b|--become --become-user= --become-method= -K|--ask-become-pass -k|--ask-pass " +
		"--private-key|--key-file=load --vault-id= --vault-password-file|--vault-pass-file=load " +
		"-M|--module-path= --start-at-task= --ssh-common-args= --ssh-extra-args= -C|--check -D|--diff -v|--verbose -h|--help --version "
	ansibleDryRun = "--check --syntax-check --list-hosts --list-tasks --list-tags --version -h"
)

var clusterTools = []Spec{
	{Names: "kubectl|kubecolor|k oc", Proof: Proof{Check: checkKubectl}, Options: kubectlGlobals, DryRun: "--dry-run -h", Effect: Outside, Refine: byVerb, Subs: []Spec{
		{
			Names: "get describe top events", Effect: ReadOnly, Refine: refineKubectlGet,
			Options: kubectlObjects + "-w|--watch --watch-only --show-labels --show-kind " +
				"-L|--label-columns= --sort-by= --no-headers --ignore-not-found --template= " +
				"--chunk-size= --show-events --containers --for= --types= --raw=!",
		},
		{
			Names: "logs",
			Options: "-c|--container= -f|--follow -p|--previous --tail= --since= --since-time= --timestamps " +
				"--prefix --all-containers --all-pods -l|--selector= --limit-bytes= --max-log-requests=",
			Effect: ReadOnly,
		},
		{
			Names:   "version explain api-resources api-versions",
			Options: "--client --short -o|--output= --recursive --api-version= --api-group= --namespaced --verbs=", Effect: ReadOnly,
		},
		{
			Names:    "exec",
			Options:  "-c|--container= -i|--stdin -t|--tty -q|--quiet --pod-running-timeout= -f|--filename=load",
			Operands: operandThenArgv, Style: Remote, Effect: Outside, Prints: Nothing, Refine: refineKubectlExec,
		},
		{
			Names: "rsh", Options: "-c|--container= -t|--tty -T|--no-tty --shell=",
			Operands: operandThenArgv, Style: Remote | OptionsFirst, Effect: Outside, Prints: Nothing,
		},
		{Names: "run debug", Options: "--image= --env=env -c|--container= --dry-run=?", Style: Remote, Effect: Outside, Refine: runsAfterDashes},
		{Names: "delete", Options: kubectlChanges, Effect: Irreversible},
		{
			Names:   "apply create replace patch edit scale autoscale expose set label annotate taint drain cordon uncordon certificate attach adm",
			Options: kubectlChanges, Effect: Outside,
		},
		{Names: "cp", Options: "-c|--container= --retries= --no-preserve", Effect: Outside, Refine: refineContainerCopy},
		{Names: "rollout", Effect: Outside, Subs: []Spec{
			{Names: "status history", Options: kubectlObjects + "-w|--watch --timeout= --revision=", Effect: ReadOnly},
			{Names: "restart undo pause resume", Options: kubectlChanges, Effect: Outside},
		}},
		{Names: "config", Subs: []Spec{{Names: "current-context get-contexts get-clusters", Options: "-o|--output= --no-headers", Effect: ReadOnly}}},
		{
			Names: "auth", Effect: Outside,
			Subs: []Spec{{Names: "can-i whoami", Options: "-A|--all-namespaces --list -q|--quiet --subresource=", Effect: ReadOnly}},
		},
		{Names: "diff wait kustomize cluster-info port-forward proxy completion plugin help", Options: kubectlObjects},
	}},
	{Names: "k3s k0s microk8s", Subs: []Spec{{Names: "kubectl helm", Style: OptionsFirst, Prints: Nothing, Refine: runsSubcommand}}},
	{Names: "minikube kind k3d", Options: "-p|--profile= -n|--name="},
	{
		Names: "helm", Proof: Proof{Check: checkHelm}, DryRun: "--dry-run -h",
		Options: "-n|--namespace= --kube-context= --kubeconfig=load! --kube-apiserver=! " +
			"--kube-token=! --registry-config=! --repository-config=! --debug -h|--help",
		Subs: []Spec{
			{
				Names:   "list|ls status history|hist version search show|inspect",
				Options: "-A|--all-namespaces -a|--all -q|--short -o|--output= -f|--filter= --revision= --max= --version= --versions", Effect: ReadOnly,
			},
			{
				Names:   "install upgrade rollback test push",
				Options: "-f|--values=load --set= --set-string= --set-json= --set-file= --version= --timeout= --dry-run=? --post-renderer= --force|--force-replace", Effect: Outside,
			},
			{Names: "uninstall|un|del|delete", Options: "--dry-run=? --keep-history --timeout= --description=", Effect: Irreversible},
			{
				Names:   "get template lint diff repo dependency|dep plugin package pull create registry env verify completion help",
				Options: "-f|--values=load --set=",
			},
		},
	},
	{
		Names: "helmfile", DryRun: "-h",
		Options: "-f|--file=load -e|--environment= -l|--selector= -n|--namespace= --kube-context= -b|--helm-binary= " +
			"--state-values-set= --state-values-file=load --log-level= -i|--interactive -q|--quiet --debug",
		Subs: []Spec{
			{Names: "destroy|delete", Effect: Irreversible}, {Names: "apply sync test", Effect: Outside},
			{Names: "diff template lint list status build deps repos fetch cache write-values version"},
		},
	},
	{
		Names: "argocd argo flux istioctl linkerd cilium velero kn tkn kubeadm kops eksctl talosctl clusterctl rosa rancher kapp skaffold tilt devspace " +
			"okteto virtctl calicoctl kubeseal k3sup rke kubeone vcluster kumactl tanzu ocm openshift-install tk timoni werf",
		Options: commonOptions + " -n=", Domain: Clusters, Refine: byVerb,
	},
	{Names: "ansible-playbook ansible-pull", Options: ansibleOptions, Operands: []Role{Load}, DryRun: ansibleDryRun, Effect: Outside},
	{
		Names:   "ansible",
		Options: ansibleOptions + "-m|--module-name= -a|--args= -B|--background= -P|--poll= -o|--one-line",
		DryRun:  ansibleDryRun, Style: Remote, Effect: Outside, Refine: refineAnsible,
	},
	{Names: "ansible-navigator ansible-runner", Options: ansibleOptions, DryRun: ansibleDryRun, Effect: Outside},
}

// refineKubectlGet keeps what may print a secret's value from counting as mere reading.
func refineKubectlGet(e *Effects) {
	isSecret := func(w word.Word) bool { return !w.Known() || strings.Contains(strings.ToLower(w.Text), "secret") }
	if e.Has("-o --template") && (e.Has("-f -k") || slices.ContainsFunc(e.Operands, isSecret)) {
		e.Raise(Local)
	}
}

// refineKubectlExec knows that no operand names the pod if a file does.
func refineKubectlExec(e *Effects) {
	if e.DashDash == 0 {
		e.Runs = nil
		runsAfterDashes(e)
	}
}

// runsSubcommand is for a program that bundles another under its own name.
func runsSubcommand(e *Effects) {
	e.RunArgv(e.Args[slices.IndexFunc(e.Args, func(arg word.Word) bool { return arg.Text == e.Subs[0] }):])
}

// AnsibleModule returns the short name of the module that an ad hoc ansible call runs.
func AnsibleModule(inv *Invocation) string {
	module, ok := inv.Value("-m")
	if !ok {
		return "command"
	}
	return module.Text[strings.LastIndexByte(module.Text, '.')+1:]
}

func refineAnsible(e *Effects) {
	if code, ok := e.Value("-a"); ok && !e.DryRun() && utils.HasField("command shell raw", AnsibleModule(e.Invocation)) {
		e.RunCode(code)
	}
}
