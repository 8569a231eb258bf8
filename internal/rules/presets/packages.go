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

var packages = Preset{
	Name: "packages", Summary: "These rules stop publishing and unpublishing packages, deleting from registries, and removing system packages.",
	Rules: []Rule{{
		ID: "packages.publish", Verdict: hook.Ask, Grade: 3, Call: reachesRegistry,
		Match: []string{
			"{npm,pnpm,yarn,bun,deno,jsr,lerna,changeset,vsce,ovsx} publish",
			"yarn workspace * publish", "yarn workspace * npm publish", "yarn workspaces foreach npm publish", "pnpm {recursive,multi,m} publish",
			"yarn npm publish", "{cargo,poetry,uv,hatch,pdm,flit,rye,maturin,wasm-pack,gleam} publish",
			"{twine,maturin,cabal,stack,luarocks,conan,anaconda} upload", "{gem,nuget,choco,helm} push", "gem {pu,pus}",
			"dotnet nuget push", "pod trunk push", "{dart,flutter} pub publish", "{mix,rebar3} hex.publish",
			"ansible-galaxy collection publish", "goreleaser release", "cargo release --execute", "cargo +* publish",
		},
		Reason:  "a published version cannot be taken back or used again",
		Instead: "check the package with the dry run, and leave the release to the user or to CI",
		Stops: []string{
			"npm publish --access public", "pnpm -r publish", "cargo publish -p core",
			"yarn publish --dry-run", "npm pub", "twine upload dist/*", "gem push a.gem", "dotnet nuget push a.nupkg", "uv publish",
		},
		Passes: []string{
			"npm publish --dry-run", "cargo publish -n", "npm pack",
			"npm publish --registry http://localhost:4873", "twine check dist/*", "dotnet publish -c Release", "goreleaser release --snapshot",
		},
	}, {
		ID: "packages.push-image", Verdict: hook.Ask, Grade: 2, Match: []string{"{docker,podman,nerdctl} push", "{docker,podman,nerdctl} image push"},
		Call: func(_ *Case, call *facts.Call) Finding {
			return when(!isOnThisMachine("docker://" + call.Operand(0).Text))
		},
		Reason:  "this publishes an image, and replaces the one that others pull under its tag",
		Instead: "build it locally, and leave the release to the user or to CI",
		Stops:   []string{"docker push registry.example.com/shop:latest"},
		Passes:  []string{"docker push localhost:5000/shop", "docker build -t registry.example.com/shop ."},
	}, {
		ID: "packages.publish-task", Verdict: hook.Ask, Grade: 3, Programs: "mvn gradle sbt rake semantic-release release-it np", Call: runsReleaseTask,
		Reason:  "this task publishes a version, which cannot be taken back",
		Instead: "build or install it locally, and leave the release to the user or to CI",
		Stops:   []string{"mvn clean deploy -DskipTests", "./gradlew :core:publish", "npx semantic-release", "bundle exec rake release"},
		Passes:  []string{"mvn clean install", "./gradlew publishToMavenLocal", "npx semantic-release --dry-run", "sbt publishLocal"},
	}, {
		ID: "packages.unpublish", Verdict: hook.Ask, Grade: 3, Call: reachesRegistry,
		Match: []string{
			"{npm,pnpm,yarn} {unpublish,deprecate}",
			"{npm,pnpm,yarn} {owner,author,dist-tag,dist-tags,tag,team,org} {rm,remove,destroy}", "npm {access,token} revoke", "npm token delete", "{vsce,apm} unpublish",
			"{cargo,gem} yank", "gem {y,ya,yan}", "{cargo,gem} owner {--remove,-r}", "nuget delete",
			"dotnet nuget delete", "pod trunk {delete,deprecate}", "mix hex.retire", "anaconda remove",
		},
		Reason:  "this takes a version or its maintainer away from everyone who depends on it",
		Instead: "publish a fixed version, or leave it to the user",
		Stops: []string{
			"npm unpublish left@1.0.0 --force", "npm deprecate left 'use right'", "cargo yank --version 1.0.0", "gem yank a -v 1.0", "npm owner rm dev left",
		},
		Passes: []string{"npm unpublish left --dry-run", "cargo yank --undo --version 1.0.0", "npm uninstall left", "npm owner ls left"},
	}, {
		ID: "packages.delete-artifact", Verdict: hook.Ask, Grade: 3, Domain: program.Registries, Call: destroys,
		Reason:  "this deletes images or packages that deployments may still pull",
		Instead: "list the tags first, and let the user confirm",
		Stops: []string{
			"crane delete registry.example.com/app:1", "skopeo delete docker://registry.example.com/app:1", "regctl tag rm registry.example.com/app:1",
		},
		Passes: []string{"crane ls registry.example.com/app", "skopeo inspect docker://registry.example.com/delete"},
	}, {
		ID: "packages.remove-system", Verdict: hook.Ask, Grade: 2, Call: changesLastingSystem,
		Match: []string{
			"apt {remove,purge,autoremove,autopurge}", "dpkg -r", "dpkg -P", "dnf {remove,rm,erase,autoremove}",
			"dnf {group,groups} remove", "dnf history {undo,rollback}", "rpm -e", "zypper {remove,rm}", "pacman -R",
			"apk del", "{conda,mamba,micromamba} env remove", "{conda,mamba,micromamba} remove --all", "emerge -C", "emerge -c",
			"brew {uninstall,uninstal,remove,rm,autoremove}", "brew bundle cleanup --force", "{port,flatpak,choco,winget,scoop,mas} {uninstall,remove}",
			"{snap,pkg,opkg} {remove,delete,autoremove}", "nix-env {-e,--uninstall}", "nix profile remove", "nix-collect-garbage {-d,--delete-old}",
		},
		Programs: "xbps-remove",
		Reason:   "this removes software that the machine or other projects may need, and perhaps its data",
		Instead:  "simulate it first, and let the user confirm",
		Stops: []string{
			"sudo apt-get -y purge postgresql", "sudo pacman -Rns linux", "brew uninstall --force node", "rpm -e --nodeps glibc", "sudo snap remove lxd",
		},
		Passes: []string{
			"apt-get -s remove nginx", "apt-cache search remove", "brew install jq", "pacman -Qe",
			"pip uninstall -y left", "docker run --rm debian apt-get remove -y tzdata",
		},
	}},
}

// reachesRegistry leaves out a release without its upload, taking a yank back, and registries on this machine.
func reachesRegistry(_ *Case, call *facts.Call) Finding {
	isLocal := func(w word.Word) bool { return isOnThisMachine(w.Text[strings.LastIndexByte(w.Text, '=')+1:]) }
	if call.Name == "goreleaser" && strings.Contains(word.Join(call.Values("--skip"), ",").Text, "publish") {
		return Finding{}
	}
	return when(!call.IsOn("--undo -h") && !slices.ContainsFunc(call.Args, isLocal))
}

func runsReleaseTask(_ *Case, call *facts.Call) Finding {
	if call.Domain() != program.Migrations {
		return when(!call.IsOn("--no-publish --version -v -h --release-version --changelog"))
	}
	// Only Maven's release plugin knows this property.
	rehearses := slices.ContainsFunc(call.Values("-D"), func(w word.Word) bool { return w.Text == "dryRun" || w.Text == "dryRun=true" })
	return when(slices.ContainsFunc(call.Operands, func(operand word.Word) bool {
		switch task := operand.Text; call.Name {
		case "mvn":
			return utils.HasField("deploy deploy:deploy deploy:deploy-file", task) || task == "release:perform" && !rehearses
		case "rake":
			return task == "release"
		default:
			task = strings.TrimPrefix(task[strings.LastIndexByte(task, ':')+1:], "+")
			if call.Name == "gradle" && program.AbbreviatesTask(task, "publish") {
				return true
			}
			return strings.HasPrefix(task, "publish") && !strings.Contains(task, "Local") && task != "publishM2"
		}
	}))
}

// changesLastingSystem leaves out a container that was started for this one command.
func changesLastingSystem(c *Case, call *facts.Call) Finding {
	for outer := c.Parent(call.Scope); outer != nil; outer = c.Parent(outer.Scope) {
		if outer.Domain() == program.Containers && slices.Contains(outer.Subs, "run") {
			return Finding{}
		}
	}
	return when(true)
}
