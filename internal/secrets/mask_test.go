package secrets

import (
	"strings"
	"testing"
)

func TestMask(t *testing.T) {
	// # stands for the password in the input, and for the mask in the output.
	for _, shape := range []string{
		"psql --password # -h db", "tool --password=# run", `tool --api-key "#"`, "tool --token #", "mysql -uroot -p# shop",
		"/usr/bin/mysqldump -p'#' shop", "curl -u bob:# https://host/", "curl -su 'bob:#' host", "curl --user=bob:# host", "curl --user bob:'#' host", `curl -u "bob":"#" host`,
		`curl -H "Authorization: Bearer #" host`, "curl -H 'authorization: Basic #'", "curl -H 'X-Api-Key: #' host",
		"curl -H 'Cookie: #' host", "NAME_TOKEN=# make", "export PGPASSWORD='#'; psql", "sshpass -p # ssh -p 22 host",
		"docker login -u bob -p # registry", "redis-cli -a # ping", "git clone https://bob:#@host/repo",
		`curl -d '{"password":"#"}'`, `curl -d "{\"password\": \"#\"}"`, "curl 'https://host/?access_token=#&a=1'",
		"echo # | sudo -S ls", "echo '#' | sudo -u root -kS ls", `printf '%s\n' "#" | docker login -u bob --password-stdin`, "echo -n #|gh auth login --with-token",
		"ssh host 'echo # | sudo -S ls'", "sudo -S ls <<< #", "sudo --stdin ls <<<'#'", "echo # | sudo chpasswd", "echo # | sudo -S bash", "echo # | gh secret set A",
		"echo # | passwd bob", "htpasswd -b f u #>/dev/null", "echo # | openssl enc -pass stdin", `mysql -e "create user a identified by '#'"`, "ALTER USER a IDENTIFIED WITH plugin BY '#';", "create user a identified by #;",
		`psql -c "alter role a with password '#'"`, "SET PASSWORD FOR a = PASSWORD('#')", "htpasswd -b f u #", "htpasswd -nbB u '#' 2>/dev/null", "openssl passwd -6 #",
		"mysqladmin -u root password #", "rabbitmqctl add_user bob #", "wpa_passphrase net #", "smbclient -U bob%# //h/s", "lftp -u bob,# host", "ssh-keygen -N # -f a",
		"openssl enc -k # -in a", "aws configure set aws_secret_access_key #", "Command: `mysql -p# shop`",
	} {
		text, want := strings.ReplaceAll(shape, "#", "hunter"), strings.ReplaceAll(shape, "#", masked)
		if got := Mask(text); got != want {
			t.Errorf("Mask(%q) = %q", text, got)
		}
		if got := Mask(want); got != want {
			t.Errorf("masking %q again gave %q", want, got)
		}
	}
}

func TestMaskAPasswordWithSpaces(t *testing.T) {
	if got := Mask("echo 'two words' | sudo -S ls"); got != "echo '"+masked+"' | sudo -S ls" {
		t.Errorf("got %q", got)
	}
}

func TestMaskKeepsOrdinaryText(t *testing.T) {
	for _, text := range []string{
		"", "git status", "mkdir -p a/b && ssh -p 22 host", "mysql -p shop", "mysql shop; mkdir -pv a", "sort -u a:b",
		"docker login --password-stdin registry", "echo $AWS_SECRET_ACCESS_KEY", `TOKEN=$(cat f) make`, `TOKEN="a$(rm -r b)"`,
		`curl -H "Authorization: Bearer $TOKEN"`, "MAX_TOKENS=100 CACHE_KEY=abc run", "curl -u bob host", "curl -u 'bob:' host",
		"bash-block [print-token]: it prints the token: gh auth token", "https://host:8080/a@b", Marker("jwt"),
		"echo text | sudo tee a", "echo text | sudo ls -S", "echo text | sort -S 1G", "echo text || sudo -S ls", "echo $PW | sudo -S ls", "echo rm -r a | su",
		"echo text | sudo -E ls -S", "echo text | sudo -E RUNS", "echo text | sudo -n true", "echo text | git config set a", "echo text | gh secret list", "echo text | cat stdin",
		"echo text | openssl enc -pass $PW", "echo text | ls -S", "rabbitmqctl -dd list_users a b", "echo text | grep passwd", "echo text; sudo -S ls", "sudo tee a <<< text", "cat <<< text", "htpasswd -c file bob", "htpasswd -b file", "openssl rand 16",
		"it is identified by name", "the password is wrong", `grep "password" a`, "cat ~/.ssh/deploy_key && ls", "the -token flag",
	} {
		if got := Mask(text); got != text {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}

func TestTellingName(t *testing.T) {
	for want, names := range map[bool]string{
		true: "AWS_SECRET_ACCESS_KEY GITHUB_TOKEN TOKEN token PGPASSWORD MYSQL_PWD DB_PASS SSHPASS apiKey APIKey apikey " +
			"OPENAI_KEY SECRET_KEY_BASE GH_PAT API_KEY_PROD API_KEY_2 clientSecret PRIVATE_KEY AZURE_CREDENTIALS GPG_PASSPHRASE",
		false: "SSH_AUTH_SOCK PWD OLDPWD KEY key TOKEN_FILE MAX_TOKENS CACHE_KEY PUBLIC_KEY PASS TESTS_PASS MONKEY BYPASS " +
			"NEXT_PUBLIC_API_KEY GOOGLE_APPLICATION_CREDENTIALS AWS_ACCESS_KEY_ID NEXT_TOKEN SECRET_NAME USE_TOKEN PATH " +
			"PASSWORD_STORE_DIR TOKENIZERS_PARALLELISM GIT_ASKPASS SORT_KEY pat _ 1",
	} {
		for name := range strings.FieldsSeq(names) {
			if TellingName(name) != want {
				t.Errorf("TellingName(%s) = %t", name, !want)
			}
		}
	}
}

func BenchmarkMask(b *testing.B) {
	for b.Loop() {
		Mask("cd /home/dev/project && git commit -m 'Fix the parser' && go test -run TestKey ./internal/...")
	}
}

func TestStorageAlsoHidesUnexplainedTokens(t *testing.T) {
	mask := Scanner{}.ForStorage().Mask
	if got := mask("deploy house_" + envValue); got != "deploy house_"+masked {
		t.Errorf("got %q", got)
	}
	const ordinary = "git show 3f9a1c0be47d52a86e01f3b7c9d45e2a61b08f7c && go test -run TestStorageAlsoHides3Tokens Zq8wKd3x71 01HZX8Q7K3M9T4W6B2R5NVJCYD"
	if got := mask(ordinary); got != ordinary {
		t.Errorf("got %q", got)
	}
}

// Every prefix of these texts is a command or a file that was cut short.
func TestLooseReadersTakeAnyText(t *testing.T) {
	for _, text := range []string{
		"echo 'p\xff' | sudo -u '' -S <<< \"x", "htpasswd -b '' \"\" 2> identified with a by '\"'\"' password(", "A_KEY='\\\xff\nB_TOKEN=${A:-é" + envValue + "\\n#,;='",
		"A_TOKEN=#" + envValue + " \nA_TOKEN: \u0085" + envValue + "\nA_TOKEN=\v\f" + envValue,
	} {
		for end := range len(text) + 1 {
			cut := text[:end]
			if got := (Scanner{}).ForStorage().Mask(cut); got != cut && !strings.Contains(got, masked) {
				t.Errorf("Mask(%q) = %q", cut, got)
			}
			if known := FromEnv(parseEnvFile([]byte(cut))); len(known) > 0 && !MayHoldRandom(cut) {
				t.Errorf("the quick test misses the value in %q", cut)
			}
			MayHoldKeyLine(cut)
		}
	}
}
