package presets

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

var kubernetes = Preset{
	Name: "kubernetes",
	Summary: "These rules stop deleting, draining or emptying what runs in a Kubernetes cluster. A local cluster passes, if its context is " +
		"named after kind, k3d, minikube or a desktop app.",
	Rules: []Rule{{
		ID: "kubernetes.delete-everywhere", Verdict: hook.Deny, Grade: 3, Call: onRealCluster,
		Match:   []string{"{kubectl,oc} delete --all --all-namespaces", "{kubectl,oc} delete {ns,namespace,namespaces,node,nodes,pv,crd,crds} --all"},
		Reason:  "this deletes resources throughout the cluster",
		Instead: "name the resources and their namespace",
		Stops:   []string{"kubectl delete pods --all -A", "kubectl delete ns --all"},
		Passes:  []string{"kubectl get pods -A", "kubectl delete pods --all -A --dry-run=server"},
	}, {
		ID: "kubernetes.delete", Verdict: hook.Ask, Grade: 3, Call: onRealCluster,
		Match: []string{
			"kubectl delete", "kubectl apply --prune", "kubectl replace --force",
			"oc delete", "oc apply --prune", "oc replace --force", "oc adm prune --confirm",
		},
		Reason:  "this deletes resources from a cluster, and with a namespace or a claim also its data",
		Instead: "show what would go with --dry-run=client; to restart pods, use kubectl rollout restart",
		Stops: []string{
			"kubectl -n prod delete pvc data-0", "kubectl delete -f app.yaml --dry-run=none",
			"microk8s kubectl delete ns shop", "kubectl apply -k . --prune --all",
		},
		Passes: []string{
			"kubectl delete ns shop --dry-run=client", "kubectl auth can-i delete pods", "kubectl logs delete", "kubectl apply -f app.yaml",
			"kubectl --context kind-dev delete ns shop", "kubectl config delete-context old",
		},
	}, {
		ID: "kubernetes.take-down", Verdict: hook.Ask, Grade: 2, Call: onRealCluster,
		Match: []string{
			"kubectl drain", "kubectl scale --replicas 0", "kubectl taint * * *:NoExecute", "oc adm drain", "oc scale --replicas 0", "talosctl shutdown",
		},
		Reason:  "this stops workloads that may be serving users",
		Instead: "show the effect with --dry-run=client, and let the user choose the moment",
		Stops:   []string{"kubectl drain node-1 --ignore-daemonsets", "kubectl scale deploy/api --replicas=0", "kubectl taint nodes node-1 a=b:NoExecute"},
		Passes:  []string{"kubectl scale deploy/api --replicas=3", "kubectl uncordon node-1", "kubectl rollout restart deploy/api"},
	}, {
		ID: "kubernetes.tool-delete", Verdict: hook.Ask, Grade: 3, Domain: program.Clusters,
		Programs: "kubectl oc k3s-uninstall.sh k3s-agent-uninstall.sh rke2-uninstall.sh", Unless: []string{"kubectl krew"},
		Match: []string{
			"minikube delete --all", "minikube delete --purge", "crictl {rm,rmi,rmp} {--all,-a}", "kind delete clusters --all", "k3d cluster delete --all",
		},
		Call: func(c *Case, call *facts.Call) Finding {
			if utils.HasField("minikube kind k3d crictl", call.Name) || strings.HasSuffix(call.Name, "-uninstall.sh") {
				return when(true)
			}
			return destroysByVerb(c, call) // for kubectl, that leaves its plugins
		},
		Reason:  "this deletes a cluster, or applications or backups in one",
		Instead: "list what is there, and let the user delete it",
		Stops: []string{
			"eksctl delete cluster --name prod", "argocd app delete shop --cascade", "flux uninstall",
			"velero backup delete nightly --confirm", "kubeadm reset -f",
			"kubectl cnpg destroy main 1", "minikube delete --all", "/usr/local/bin/k3s-uninstall.sh",
		},
		Passes: []string{
			"kubectl krew uninstall ctx", "argocd app get delete-worker",
			"flux create kustomization app --prune=true", "kind delete cluster --name test", "velero backup describe nightly",
		},
	}},
}

// onRealCluster leaves out the throwaway clusters of a developer's machine.
func onRealCluster(_ *Case, call *facts.Call) Finding {
	context, _ := call.Value("--context --kube-context")
	return when(!isLocalCluster(context.Text))
}

func isLocalCluster(context string) bool {
	return strings.HasPrefix(context, "kind-") || strings.HasPrefix(context, "k3d-") ||
		utils.HasField("minikube docker-desktop rancher-desktop orbstack colima", context)
}

var helm = Preset{
	Name: "helm", Summary: "Helm installs applications into Kubernetes. These rules stop uninstalling one, or rolling it back.",
	Rules: []Rule{{
		ID: "helm.uninstall", Verdict: hook.Ask, Grade: 3, Match: []string{"helm uninstall"}, Call: onRealCluster,
		Reason:  "this deletes a release's resources and its history",
		Instead: "show what would go with --dry-run",
		Stops:   []string{"helm uninstall shop -n prod", "helm --kube-context prod del shop"},
		Passes:  []string{"helm uninstall shop --dry-run", "helm repo remove old", "helm plugin uninstall diff", "helm upgrade --install shop ./chart"},
	}, {
		ID: "helm.replace", Verdict: hook.Ask, Grade: 2, Match: []string{"helm rollback", "helm upgrade"},
		Call: func(c *Case, call *facts.Call) Finding {
			if call.Sub() == "upgrade" && !call.Has("--force --force-replace") {
				return Finding{}
			}
			return onRealCluster(c, call)
		},
		Reason:  "this replaces a running release's resources, and deletes those that the other revision lacks",
		Instead: "compare the revisions with helm history and --dry-run first",
		Stops:   []string{"helm rollback shop 3", "helm upgrade shop ./chart --force"},
		Passes:  []string{"helm history shop", "helm rollback shop 3 --dry-run"},
	}},
}

var helmfile = Preset{
	Name: "helmfile", Summary: "Helmfile manages a set of Helm releases. This stops destroying them.",
	Rules: []Rule{{
		ID: "helmfile.destroy", Verdict: hook.Ask, Grade: 3, Match: []string{"helmfile destroy"}, Call: onRealCluster,
		Reason:  "this uninstalls every release that the helmfile selects",
		Instead: "show them with helmfile list",
		Stops:   []string{"helmfile -e prod destroy", "helmfile delete --purge"},
		Passes:  []string{"helmfile -e prod diff", "helmfile -e destroy template"},
	}},
}

var ansible = Preset{
	Name: "ansible", Summary: "Ansible configures other machines. These rules stop a run that would change them. Runs with --check, listings, and modules " +
		"and commands that only read pass.",
	Rules: []Rule{{
		ID: "ansible.play", Verdict: hook.Ask, Grade: 2,
		Programs: "ansible-playbook ansible-pull", Match: []string{"ansible-navigator run", "ansible-runner {run,start}"},
		Reason:  "a play changes every host that it names",
		Instead: "run it with --check --diff first",
		Stops:   []string{"ansible-playbook -i prod site.yml", "ansible-playbook site.yml --diff -e check=true"},
		Passes: []string{
			"ansible-playbook -i prod site.yml -CD", "ansible-playbook --syntax-check site.yml", "ansible-playbook site.yml --list-tasks", "ansible-lint",
		},
	}, {
		ID: "ansible.ad-hoc", Verdict: hook.Ask, Grade: 2, Programs: "ansible", Call: changesHosts,
		Reason:  "this changes every host that the pattern names",
		Instead: "run it with --check, or show the hosts with --list-hosts",
		Stops:   []string{"ansible all -m file -a 'path=/srv state=absent'", "ansible web -b -m ansible.builtin.shell -a 'systemctl stop nginx'"},
		Passes:  []string{"ansible all -m ping", "ansible web -a uptime", "ansible web -m shell -a 'df -h | head'", "ansible all -m apt -a name=git --check"},
	}},
}

func changesHosts(c *Case, call *facts.Call) Finding {
	module := program.AnsibleModule(call.Invocation)
	if !utils.HasField("command shell raw", module) {
		reads := strings.HasSuffix(module, "_facts") || strings.HasSuffix(module, "_info")
		return when(!reads && !utils.HasField("ping win_ping setup debug stat find slurp fetch getent assert wait_for wait_for_connection", module))
	}
	// The calls that it runs follow it directly.
	for _, inner := range c.Calls[call.Number:] {
		if inner.Parent < call.Number {
			break
		}
		asksOnly := slices.ContainsFunc(inner.Args, func(arg word.Word) bool { return utils.HasField("--version status", arg.Text) })
		if inner.Effect != program.ReadOnly && !inner.Wraps && !asksOnly && !utils.HasField("uptime free journalctl ss netstat lsblk", inner.Name) {
			return found("it runs %s", inner.Name)
		}
	}
	return when(slices.ContainsFunc(c.Accesses, func(access *facts.Access) bool {
		return access.Parent == call.Number && access.Role.Changes() && access.Path.Text != "/dev/null"
	}))
}
