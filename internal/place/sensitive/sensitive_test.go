package sensitive_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/place/sensitive"
	"github.com/hookrail/hookrail/internal/testkit/testworld"
	"github.com/hookrail/hookrail/pkg/utils"
)

func TestKind(t *testing.T) {
	home := utils.Resolve(t.TempDir())
	begin := "-----BEGIN "
	err := testworld.WriteFiles(home,
		"p/tls.pem", begin+"CERTIFICATE-----\n"+begin+"PRIVATE KEY-----\n", "p/key.pem", begin+"PUBLIC KEY-----\n", "p/talk.key", "PK\x03\x04",
		"p/.npmrc", "//example.com/:_authToken=${NPM_TOKEN}\n", "q/.npmrc", "//example.com/:_authToken=abc\n",
		"p/service-account.json", `{"private_key":"x"}`, "p/credentials.json", `{"title":"Sign in"}`, ".ssh/sockets/x", "")
	if err != nil {
		t.Fatal(err)
	}
	files := sensitive.New(utils.Env{"HOME=" + home, "KUBECONFIG=/srv/a:/srv/b", "XDG_CONFIG_HOME=/srv/config"})
	for want, paths := range map[sensitive.Kind]string{
		sensitive.EnvFile:    "p/.env p/.ENV p/.env.local p/.env.production p/.env_old p/.env.bak p/.envrc p/prod.env p/.dev.vars",
		sensitive.PrivateKey: ".ssh/id_rsa .ssh/work /root/.ssh/deploy /Users/a/.SSH/x ~/.ssh/x p/id_ed25519 p/tls.pem p/server.key p/a.p12 /etc/ssh/ssh_host_rsa_key",
		sensitive.Store: ".aws/credentials .aws/credentials.bak .aws/sso/cache/a.json .kube/config .netrc .npmrc q/.npmrc .claude/.credentials.json " +
			"/home/other/.docker/config.json /srv/b /srv/config/gh/hosts.yml /etc/shadow /proc/1/environ p/service-account.json Library/Keychains/login.keychain-db",
		sensitive.None: "p/.env.example p/.env.production.sample p/example.env p/.env.d.ts p/.environment p/env.go p/process.env .ssh .ssh/id_rsa.pub .ssh/config " +
			".ssh/known_hosts.old .ssh/authorized_keys .ssh/sockets .aws/config p/key.pem p/cert.pem p/talk.key p/testdata/server.key p/.npmrc p/credentials.json " +
			"p/credentials.ts .config/hubspot /etc/passwd",
	} {
		for path := range strings.FieldsSeq(paths) {
			if path[0] != '~' {
				path = utils.Abs(home, path)
			}
			if got := files.Kind(path); got != want {
				t.Errorf("%s: got %s, want %s", path, got, want)
			}
		}
	}
	for _, want := range []string{home + "/.ssh", home + "/.aws/credentials", "/srv/a"} {
		if !slices.Contains(files.Stores(), want) {
			t.Errorf("Stores lacks %s", want)
		}
	}
}
