package secrets

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets/secretstest"
	"github.com/hookrail/hookrail/pkg/utils"
)

func TestTokensInAnySurrounding(t *testing.T) {
	for seed := range uint64(10) {
		for _, token := range secretstest.New(seed).Tokens() {
			for _, around := range secretstest.Surroundings() {
				text := around.Wrap(token.Text)
				found := Scanner{}.Scan(text)
				redacted, _ := Scanner{}.Redact(text)
				if len(found) != 1 || found[0].Rule != token.Rule || found[0].Level != Certain || found[0].Value != token.Text {
					t.Fatalf("%s in %s: %q gave %+v", token.Rule, around.Name, text, found)
				}
				if again, _ := (Scanner{}).Redact(redacted); again != redacted || strings.Contains(redacted, token.Text[len(token.Text)-8:]) {
					t.Fatalf("%s in %s: redacted to %q, then %q", token.Rule, around.Name, redacted, again)
				}
			}
		}
	}
}

func TestRedactKeepsTheRest(t *testing.T) {
	token, marker := secretstest.New(1).GitHub(), Marker("github-pat")
	for _, frame := range []string{`a\n%s\tb`, "a%%20%s%%20b", "\x1b[31m%s\x1b[0m é", "one\n%s\ntwo\n"} {
		if got, _ := (Scanner{}).Redact(fmt.Sprintf(frame, token)); got != fmt.Sprintf(frame, marker) {
			t.Errorf("%q: got %q", frame, got)
		}
	}
}

func TestGluedTokensLeaveNothing(t *testing.T) {
	maker := secretstest.New(11)
	for _, token := range []string{"ntn_" + maker.Text(secretstest.Alnum, 46), "rubygems_" + maker.Text(secretstest.Hex, 48)} {
		if got, _ := (Scanner{}).Redact(strings.Repeat(token, 30)); strings.Contains(got, token[len(token)-10:]) {
			t.Errorf("got %q", got)
		}
	}
}

func TestPrivateKeys(t *testing.T) {
	key := secretstest.New(1).PrivateKey("RSA ")
	lines := strings.Split(key, "\n")
	body := lines[1:8]
	for name, text := range map[string]string{
		"plain":      key,
		"CRLF":       strings.ReplaceAll(key, "\n", "\r\n"),
		"JSON":       `{"private_key": "` + strings.ReplaceAll(strings.ReplaceAll(key, "\n", `\n`), "/", `\/`) + `"}`,
		"one line":   strings.ReplaceAll(key, "\n", " "),
		"source":     `"` + strings.ReplaceAll(key, "\n", "\\n\" +\n\t\"") + `"`,
		"grep":       strings.ReplaceAll(key, "\n", "\ndeploy/keys/server.pem:12:"),
		"encrypted":  strings.Replace(key, "\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0F3A\n\n", 1),
		"PGP":        strings.ReplaceAll(strings.ReplaceAll(key, "RSA", "PGP"), "KEY", "KEY BLOCK"),
		"no END":     strings.Join(lines[:8], "\n"),
		"no BEGIN":   strings.Join(lines[1:], "\n"),
		"base64":     base64.StdEncoding.EncodeToString([]byte(key)),
		"PuTTY file": "Private-Lines: 7\n" + strings.Join(body, "\n"),
	} {
		text = "before\n" + text + "\nafter"
		found := Scanner{}.Scan(text)
		got, _ := Scanner{}.Redact(text)
		if len(found) != 1 || !strings.HasSuffix(found[0].Rule, privateKeyRule) || !strings.HasPrefix(got, "before\n") ||
			!strings.HasSuffix(got, "\nafter") || strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("%s: got %q", name, got)
		}
		for _, line := range body {
			if strings.Contains(got, line) || strings.Contains(Mask(text), line) {
				t.Errorf("%s: a line of the key is left in %q or %q", name, got, Mask(text))
			}
		}
	}
	if hiding := strings.Replace(key, "\n", "\n; rm -r src\n", 2); !strings.Contains(Mask(hiding), "rm -r src") {
		t.Error("Mask hid a command between the lines of a key")
	}
}

func TestNamesAndURLs(t *testing.T) {
	maker := secretstest.New(3)
	value := maker.Text(secretstest.Alnum, 24)
	for rule, frames := range map[string][]string{
		GenericRule: {
			"API_KEY=%s", "a.yml:12:password: %s", `apiKey: "%s",`, `{"client_secret":"%s"}`, `token := "%s"`, `const token: string = '%s'`,
			`'password' => '%s'`, "<password>%s</password>", "run --token %s", `env["MY_TOKEN"] = "%s"`, `Setenv("MY_TOKEN", "%s")`,
			"- name: DB_PASSWORD\n  value: %s", `<add key="ApiKey" value="%s"/>`, "Authorization: Bearer %s", "FOO_KEY=%s",
			"https://host.test/?key=%s&a", "//registry.test/:_authToken=%s", "machine h login u password %s", "secret =\n  \"%s\"",
			`"{\"token\":\"%s\"}"`, "Server=db;Password=%s;Pooling=true", "DB_PASSWORD=%s#(!&x", `setPassword("%s")`,
			`env.JWT_SECRET || "%s"`, `env["API_KEY"] ?? "%s"`, `getenv("API_KEY") or "%s"`, "CREATE USER a PASSWORD '%s';",
			"curl -u bob:%s host", "curl host \\\n  --user 'bob:%s'", "mysql -u root -p%s shop", "sshpass -p %s ssh -p 22 host",
			"password: >-\n  %s", "token: |\n  %s\n", "api_key:\n  %s", "| API key | %s |", "My API key is %s.", "Secret Key: %s",
			"variable \"db_password\" {\n  default = \"%s\"", "<key>API_KEY</key>\n\t<string>%s</string>", "requirepass %s", "API_KEYS=%s",
			"secret = b'%s'", `token = """%s"""`, `apiKey = []byte("%s")`, `"secrets": ["%s"]`,
			"API_KEY_STRIPE=%s", "DB_PW=%s", `char api_key[] = "%s";`, `api_key <- "%s"`, "Your API key is: %s",
			"redis-cli -a %s ping", `gh secret set A --body "%s"`,
		},
		urlPasswordRule: {"postgres://app:%s@db.example.com/shop", "redis://:%s@localhost:6379", `"https:\/\/bob:%s@host"`},
	} {
		for _, frame := range frames {
			text := fmt.Sprintf(frame, value)
			found := Scanner{}.Scan(text)
			if len(found) != 1 || found[0].Rule != rule || !strings.HasPrefix(found[0].Value, value) ||
				(found[0].Level == Likely) != (rule == GenericRule) {
				t.Errorf("%q gave %+v", text, found)
			}
		}
	}
}

func TestWeakPrefixesAfterPunctuation(t *testing.T) {
	maker := secretstest.New(9)
	key := "sk-" + maker.Text(secretstest.Alnum, 48)
	for _, text := range []string{
		"https://" + maker.Text(secretstest.Hex, 40) + "@github.com/a/b", "-" + key, "${A:-" + key + "}", "_" + key + "_", "[32m" + key,
		"https://host/file?sp=r&sig=" + maker.Text(secretstest.Alnum, 43) + "%3D",
	} {
		if found := (Scanner{}).Scan(text); len(found) != 1 {
			t.Errorf("%q gave %+v", text, found)
		}
	}
}

func TestRedactingTwiceChangesNothing(t *testing.T) {
	maker, random := secretstest.New(10), rand.New(rand.NewPCG(10, 0))
	known := maker.Text(secretstest.Alnum, 20)
	scanner := Scanner{Known: FromEnv(utils.Env{"MY_TOKEN=" + known})}
	pieces := []string{
		known, maker.PrivateKey(""), Marker("jwt"), markerStart, "]", " ", "\n", `"`, `\`, "%", "-", ":", "@host", "password=", `token: "`,
		"postgres://app:", "curl -u a:", "\x1b[31m", maker.Text(secretstest.Alnum, 24), maker.Text(secretstest.Base64, 40),
	}
	tokens, surroundings := maker.Tokens(), secretstest.Surroundings()
	for range 3000 {
		var text string
		for range 1 + random.IntN(12) {
			switch token := tokens[random.IntN(len(tokens))].Text; random.IntN(6) {
			case 0:
				text += strings.Repeat(token, 1+random.IntN(7))
			case 1:
				text += surroundings[random.IntN(len(surroundings))].Wrap(token)
			default:
				text += pieces[random.IntN(len(pieces))]
			}
		}
		once, _ := scanner.Redact(text)
		if twice, _ := scanner.Redact(once); twice != once {
			t.Fatalf("%q was redacted to %q, then %q", text, once, twice)
		}
	}
}

func TestRandomValuesAreSeldomMissed(t *testing.T) {
	maker := secretstest.New(7)
	for _, c := range []struct {
		alphabet        string
		length, percent int
	}{
		{secretstest.Alnum, 16, 98}, {secretstest.Alnum, 24, 99}, {secretstest.Hex, 32, 99}, {secretstest.Base64, 40, 99},
		{secretstest.URL, 32, 99}, {secretstest.Lower + secretstest.Digits, 20, 98}, {secretstest.Alnum + "!@#%^&*", 16, 93},
	} {
		found := 0
		for range 1000 {
			found += len(Scanner{}.Scan(`db_password: "` + maker.Text(c.alphabet, c.length) + `"`))
		}
		if found < 10*c.percent {
			t.Errorf("found %d of 1000 values of %d characters from %s", found, c.length, c.alphabet)
		}
	}
}

func TestAnAWSSecretIsFoundBesideItsID(t *testing.T) {
	maker := secretstest.New(8)
	row := "[1mAKIA" + maker.Text(secretstest.Upper, 16) + "," + maker.Text(secretstest.Base64, 40)
	if got, _ := (Scanner{}).Redact(row); got != "[1m"+Marker("aws-access-key-id")+","+Marker(awsSecretRule) {
		t.Errorf("got %q", got)
	}
}

func TestQuiet(t *testing.T) {
	maker := secretstest.New(4)
	random, hash := maker.Text(secretstest.Alnum, 32), maker.Text(secretstest.Hex, 40)
	for _, text := range []string{
		"ghp_" + strings.Repeat("x", 36), "ghp_" + secretstest.Lower + secretstest.Digits, "AKIAIOSFODNN7" + "EXAMPLE",
		"aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY", "sk_test_" + "4eC39HqLyjWDarjtT1zdp7dc",
		"sk-ant-api03-your-key-goes-here-replace-this-with-the-real-one", "task-" + random, "cache-key-" + hash[:32],
		`API_KEY="${API_KEY}"`, "token = os.environ['GITHUB_TOKEN']", "password: <your password>", "token: ${{ secrets.NPM_TOKEN }}",
		`apiKey = "YOUR_API_KEY_HERE_12345"`, "token = getAccessTokenFromCacheV2", "secret: my-app-tls-secret-2024", "password = config.db2.password",
		`token = "1234567890abcdef1234"`, "DB_PASSWORD=postgres", "password_hash = " + hash, "commit " + hash, `"next_page_token": "` + random + `"`,
		`"token": "sha512-` + random + `"`, "PUBLIC_KEY=" + random, "cacheKey: " + hash, "private_key: /etc/ssl/k8s/a1b2x9z7.pem",
		"GPG_KEY=" + strings.ToUpper(hash), "STRIPE_KEY=pk_live_" + random, `\u0026pageToken=` + random, "{key: rsaPKCS8v15TestKey}",
		"token:\n  " + random + ": 1", "token:\n" + random, `token = lookup("` + random + `")`, "the key is " + hash, "--- PASS: " + random,
		"API_KEY_ID=" + random, "TOKEN_SHA256=" + hash, "PUBLIC_TOKEN_MAPS=" + random, "checksum/secret: " + hash, `token = "test-token-1234567890"`,
		random + random + "/EAA" + maker.Text(secretstest.Alnum, 120) + "+" + random,
		"| authorization | 2018-07-01-preview |",
		"https://" + hash[:32] + "@o1.ingest.sentry.io/2",
		"network_test_" + random, "mkdir -p " + random, "curl -u bob:$API_TOKEN_2024 host", "mysql -pmy-root-password", "openssl enc -pass file:key2024.bin",
		"arn:aws:secretsmanager:us-west-2:1:secret:" + random,
		"postgres://user:password@localhost/db", "postgres://app:${PASSWORD}@db/shop", "amqp://guest:guest@mq.corp.com", "https://host:8080/a@b",
		"mysql://%s:%s@%s/db", "-----BEGIN RSA PRIVATE KEY-----\n...\n-----END RSA PRIVATE KEY-----", Marker("github-pat"),
		"Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("username:password")),
		strings.ReplaceAll(maker.PrivateKey(""), "PRIVATE", "PUBLIC"),
	} {
		if found := (Scanner{}).Scan(text); len(found) > 0 {
			t.Errorf("%q gave %+v", text, found)
		}
	}
}

func TestKnownValues(t *testing.T) {
	maker := secretstest.New(5)
	value, password := maker.Text(secretstest.Alnum, 20), maker.Text(secretstest.Alnum, 16)
	scanner := Scanner{Known: FromEnv(utils.Env{
		"MY_TOKEN=" + value, "DATABASE_URL=postgres://app:" + password + "@db/shop", "DB_PASSWORD=postgres", "SECRET=development-secret",
		"BUILD_ID=" + maker.Text(secretstest.Hex, 32), "SSH_KEY=/home/dev/.ssh/id_ed25519", "PWD=/" + value + "/" + password,
	})}
	if len(FromEnv(utils.Env{"DB_PASSWORD=(" + password + "#^", "MY_TOKEN=<" + value + "!>"})) != 1 {
		t.Error("want the password that starts with a bracket, and not the stand-in")
	}
	for _, name := range []string{"SECRET_FOR_CI", "SIGNING_SALT", "MY_TOKEN"} {
		if len(FromEnv(utils.Env{name + "=" + strings.ToUpper(maker.Text(secretstest.Hex, 40))})) != 1 {
			t.Errorf("%s is no secret", name)
		}
	}
	if len(scanner.Known) != 2 || scanner.Known[1].Value != password {
		t.Fatalf("known: %+v", scanner.Known)
	}
	for _, around := range secretstest.Surroundings() {
		if found := scanner.Scan(around.Wrap(value)); len(found) != 1 || found[0].Variable != "MY_TOKEN" {
			t.Errorf("%s: %+v", around.Name, found)
		}
	}
}

func TestAnExceptionSilencesTheGenericRuleToo(t *testing.T) {
	scanner := Scanner{Keep: func(_ string, f Finding) bool { return f.Rule != "github-pat" }}
	if found := scanner.Scan("TOKEN=" + secretstest.New(1).GitHub()); len(found) > 0 {
		t.Errorf("got %+v", found)
	}
}

func TestALargeTextIsScannedWhole(t *testing.T) {
	maker := secretstest.New(6)
	piece := maker.GitHub() + " password=" + maker.Text(secretstest.Alnum, 20) + "\n" + maker.PrivateKey("") + `\n` + maker.JWT() + "\n"
	for shift := 0; shift < len(piece); shift += 97 {
		count := minParallel/len(piece) + 1
		if found := (Scanner{}).Scan(strings.Repeat(" ", 2*shift) + strings.Repeat(piece, count)); len(found) != 4*count {
			t.Fatalf("found %d of %d", len(found), 4*count)
		}
	}
	defer func() {
		if recover() == nil {
			t.Error("a rule's panic did not reach the caller")
		}
	}()
	Scanner{Extra: []func(string) []Finding{func(string) []Finding { panic("broken") }}}.Scan(strings.Repeat(" ", minParallel))
}

func FuzzScan(f *testing.F) {
	maker := secretstest.New(1)
	for _, around := range secretstest.Surroundings() {
		f.Add(around.Wrap(maker.GitHub()))
	}
	f.Add(maker.PrivateKey("EC "))
	f.Add(`curl -u a:b -H "Authorization: Bearer x" https://a:b@c/?key=&#x41;%41\u0041 token: string = "x"`)
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, found := range (Scanner{}).Scan(text) {
			if found.Start < end || found.End <= found.Start || found.End > len(text) {
				t.Fatalf("bad bounds: %+v", found)
			}
			end = found.End
		}
		once, _ := Scanner{}.Redact(text)
		if twice, _ := (Scanner{}).Redact(once); twice != once {
			t.Errorf("redacted to %q, then %q", once, twice)
		}
		Mask(text)
	})
}

func BenchmarkScan(b *testing.B) {
	const size = 1 << 20
	for name, piece := range map[string]string{
		"code":     "func (c *Client) Lookup(key string) (*Entry, error) {\n\treturn nil, fmt.Errorf(\"no %s\\n\", key)\n}\n\n// The next part is plain prose, as comments are.\n",
		"prefixes": "-sk-ant-", "names": "token=", "escapes": `\\`, "urls": "://a:", "keys": "-----BEGIN PRIVATE KEY-----",
		"ends": "-----END PRIVATE KEY-----", "options": "curl -u ", "base64": "Vm0wd2Qy", "jwts": "-eyJ", "quoted": `token="a `,
		"literals": `"Zq8wKd3x71Tb",`, "words": "Zq8wKd3x71Tb ", "dotted": "Zq8wKd3x71Tb.", "manifests": "kind: Secret\n", "kinds": `"kind":"Secret",`,
	} {
		text := strings.Repeat(piece, size/len(piece))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Scanner{}.Scan(text)
			}
		})
	}
}
