package presets

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/yamltree"
	"github.com/hookrail/hookrail/internal/program"
	"github.com/hookrail/hookrail/pkg/utils"
)

const maxKubeconfig = 4 << 20

// target is one name of what a call is aimed at.
type target struct{ kind, name string }

func isKubernetes(call *facts.Call) bool {
	return utils.HasField("kubectl oc helm helmfile", call.Name)
}

// targetsOf returns the names of the cluster, account or environment that a call works on.
func (c *Case) targetsOf(call *facts.Call) (targets []target) {
	if call.Domain() == program.Containers {
		// Its profiles, targets and environments are those of a build, or of containers on this machine.
		given := append(call.GlobalValues("--context --host"), call.Values("--context")...)
		if len(given) > 0 {
			return []target{{"context", given[0].Text}}
		}
		return []target{{"context", c.variable(call, "DOCKER_CONTEXT DOCKER_HOST")}}
	}
	if isKubernetes(call) {
		context, namespace := c.kubernetesTarget(call)
		if isLocalCluster(context) {
			return nil
		}
		targets = append(targets, target{"context", context}, target{"namespace", namespace})
	}
	for _, option := range slices.Concat(call.Globals, call.Options) {
		switch {
		case isProductionSwitch(option) && option.Value.Text != "false":
			targets = append(targets, target{"option", option.Spelled})
		case call.NamesTarget(option), option.Is("-var-file"), option.Is("-a -e -g -s -P") && !isKubernetes(call):
			targets = append(targets, target{cmp.Or(kindOf(option), "target"), valueOf(call, option)})
		}
	}
	return append(targets, c.impliedTargets(call)...)
}

// isProductionSwitch goes by the spelling, since few grammars list these.
func isProductionSwitch(option program.Option) bool {
	return option.Spelled == "--prod" || option.Spelled == "--production"
}

func kindOf(option program.Option) string {
	for spelling := range option.Spellings() {
		if name, isLong := strings.CutPrefix(spelling, "--"); isLong {
			return name
		}
	}
	return ""
}

// valueOf also finds the value of an option that the grammar does not list.
func valueOf(call *facts.Call, option program.Option) string {
	if option.HasValue || option.Listed() {
		return option.Value.Text
	}
	for i, arg := range call.Args[:len(call.Args)-1] {
		if arg.Text == option.Spelled {
			return call.Args[i+1].Text
		}
	}
	return ""
}

// impliedTargets returns the targets that no option of the call names.
func (c *Case) impliedTargets(call *facts.Call) (targets []target) {
	usesAWS := call.Name == "aws" || call.Name == "eksctl" || call.Domain() == program.Provisioning
	if usesAWS && !call.Has("--profile") {
		profile := c.variable(call, "AWS_PROFILE AWS_DEFAULT_PROFILE AWS_VAULT")
		if parent := c.Parent(call.Scope); parent != nil && parent.Name == "aws-vault" {
			profile = parent.Operand(0).Text
		}
		targets = append(targets, target{"profile", profile})
	}
	switch {
	case call.Name == "terraform":
		selected := cmp.Or(c.variable(call, "TF_WORKSPACE"), c.chosen(call, "terraform workspace select", "terraform workspace new"))
		if selected == "" && call.Dir.Known() && !call.Remote {
			selected, _ = utils.ReadText(filepath.Join(call.Dir.Text, ".terraform", "environment"), 1<<10) // there is none for the default one
		}
		targets = append(targets, target{"workspace", strings.TrimSpace(selected)})
		if below, inProject := strings.CutPrefix(call.Dir.Text, c.Places.Start()+"/"); inProject {
			targets = append(targets, target{"folder", below})
		}
	case isKubernetes(call) && !call.Has("--context --kube-context --kubeconfig"):
		// Many people keep one file for each cluster, all with a context called default.
		if files := filepath.SplitList(c.variable(call, "KUBECONFIG")); len(files) == 1 {
			targets = append(targets, target{"kubeconfig", filepath.Base(files[0])})
		}
	case call.Name == "argocd" && call.StartsWith("app"):
		for _, operand := range call.Operands[1:] {
			targets = append(targets, target{"application", operand.Text})
		}
	case call.Name == "cap":
		targets = append(targets, target{"stage", call.Operand(0).Text})
	case call.Name == "pulumi" && !call.Has("--stack"):
		targets = append(targets, target{"stack", cmp.Or(c.variable(call, "PULUMI_STACK"), c.chosen(call, "pulumi stack select"))})
	case call.Name == "gcloud" && !call.Has("--project"):
		targets = append(targets, target{"project", cmp.Or(c.variable(call, "CLOUDSDK_CORE_PROJECT CLOUDSDK_ACTIVE_CONFIG_NAME"),
			c.chosen(call, "gcloud config set project", "gcloud config configurations activate"))})
	case call.Domain() == program.Migrations:
		targets = append(targets, target{"environment", c.variable(call, "RAILS_ENV MIX_ENV APP_ENV NODE_ENV DJANGO_SETTINGS_MODULE")})
	}
	return targets
}

// variable returns the first of the named variables that the command or the client's environment sets.
func (c *Case) variable(call *facts.Call, names string) string {
	for name := range strings.FieldsSeq(names) {
		if value, isSet := call.World.Getenv(name); isSet {
			return value.Text
		}
		if value := c.Env.Get(name); value != "" && !call.Remote {
			return value
		}
	}
	return ""
}

// chosen returns the word that follows one of commands in the last earlier step that starts with one.
func (c *Case) chosen(call *facts.Call, commands ...string) string {
	for _, step := range slices.Backward(c.Calls[:call.Number-1]) {
		line := step.Name
		for _, w := range step.Words() {
			if slices.Contains(commands, line) {
				return w.Text
			}
			line += " " + w.Text
		}
	}
	return ""
}

func (c *Case) kubernetesTarget(call *facts.Call) (context, namespace string) {
	contextOption, _ := call.Value("--context --kube-context")
	namespaceOption, _ := call.Value("--namespace")
	context = cmp.Or(contextOption.Text, c.chosen(call, "kubectl config use-context", "kubectl config use", "kubectl ctx", "kubectx"))
	namespace = cmp.Or(namespaceOption.Text, c.chosen(call, "kubens", "kubectl ns", "oc project"), c.configuredNamespace(call))
	if call.Name == "helm" {
		context, namespace = cmp.Or(context, c.variable(call, "HELM_KUBECONTEXT")), cmp.Or(namespace, c.variable(call, "HELM_NAMESPACE"))
	}
	if call.Remote || context != "" && namespace != "" {
		return context, namespace
	}
	fileOption, _ := call.Value("--kubeconfig")
	// Of several files, the first that says something wins.
	for _, path := range filepath.SplitList(cmp.Or(fileOption.Text, c.variable(call, "KUBECONFIG"), c.Env.Home()+"/.kube/config")) {
		text, _ := utils.ReadText(utils.Abs(call.Dir.Text, path), maxKubeconfig) // kubectl skips a missing one too
		config, _ := yamltree.Parse(text)
		context = cmp.Or(context, config.Field("current-context").Text())
		for _, entry := range config.Field("contexts").Items() {
			if entry.Field("name").Text() == context {
				namespace = cmp.Or(namespace, entry.Field("context").Field("namespace").Text())
			}
		}
	}
	return context, namespace
}

// configuredNamespace returns the namespace that an earlier kubectl config set-context has set.
func (c *Case) configuredNamespace(call *facts.Call) string {
	for _, step := range slices.Backward(c.Calls[:call.Number-1]) {
		if namespace, isSet := step.Value("--namespace"); isSet && step.Name == "kubectl" && step.Operand(0).Text == "set-context" {
			return namespace.Text
		}
	}
	return ""
}
