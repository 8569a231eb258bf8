package secrets

import (
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets/secretstest"
)

// These tests give each reason for which a text is taken or refused an example that no other reason decides.

// wantEach checks a predicate. In the examples, § stands for a random value.
func wantEach(t *testing.T, want bool, predicate func(string) bool, examples ...string) {
	t.Helper()
	for _, example := range examples {
		if predicate(strings.ReplaceAll(example, "§", envValue)) != want {
			t.Errorf("%q: got %t", example, !want)
		}
	}
}

func isFound(text string) bool  { return len(Scanner{}.Scan(text)) > 0 }
func isMasked(text string) bool { return Mask(text) != text }

func TestWhatJoinsANameToItsValue(t *testing.T) {
	wantEach(t, true, takesBareValue, "Bearer", "bearer", "password", "requirepass", "MY_TOKEN", "--token")
	wantEach(t, false, takesBareValue, "token")
	mayFollow := func(rest string) bool { return mayBeFollowed("token"+rest, 0, len("token")) }
	wantEach(t, true, mayFollow, "[] = x", " = x", " string = x", " value = x", ":) = x")
	wantEach(t, false, mayFollow, ") = x", "; x = y", "/path", "[0] = x")
	wantEach(t, true, isFound, "token:\n  §", "token:\n  §\nnext: 1", "token =\n'§'", "token: |\n  §", `set("token", "§")`)
	wantEach(t, false, isFound, "token =\n  §", "token:\n§", "token:\n  § and more", "env.TOKEN ||\n  §", `["token", "§"]`, "token(§)", "token: >§")
}

func TestPunctuationEndsAValueExceptInAnEnvFile(t *testing.T) {
	isWhole := func(text string) bool { return !strings.Contains(Mask(text), "rest") }
	wantEach(t, true, isWhole, "MY_PASSWORD=a;rest", "A=1\nMY_PASSWORD=a;rest")
	wantEach(t, false, isWhole, "env MY_PASSWORD=a;rest", "MY_PASSWORD= a;rest", "my_password=a;rest", "MY_PASSWORD:a;rest")
}

func TestTheShapeOfANamedValue(t *testing.T) {
	const short, punctuated = "Zq8wKd3" + "x71T", "Zq8wKd3" + "x71T(b<Lp9Rm4Hs"
	wantEach(t, true, isFound, "password = "+short, "pass = '"+short+"'", "PASS="+short,
		"password = '"+punctuated+"'", "MY_PASSWORD='"+punctuated+"'", "my_secret = '"+punctuated+"'", "secret_key = '"+punctuated+"'",
		"secret2 = '"+punctuated+"'", "MY_SECRET=Zq8wKd3"+"x71T|bLp9Rm4Hs", "token = 'Zq8wKd3"+".x71TbLp9.Rm4Hs'", "token = "+strings.Repeat("§", 7))
	wantEach(t, false, isFound, "token = "+short, "pass = "+short, "PASS: "+short, "pass = '"+punctuated+"'",
		"token = '"+punctuated+"'", "password = Zq8wKd3"+"x71T{bLp9Rm4Hs", "token = Zq8wKd3"+".x71TbLp9.Rm4Hs", "?key="+strings.Repeat("§", 7))
}

func TestANumberIsASecretOnlyInASetting(t *testing.T) {
	const number = "83920571" + "64902738"
	wantEach(t, true, isFound, "api_key = "+number)
	wantEach(t, false, isFound, "token = "+number, "foo_key = "+number, "rawToken('"+number+"')", "API_KEY="+number[1:], "api_key = 1234567890123456")
}

// An ordinary command must not pay for the index of hints.
func TestPathsAndNamesAreNotTakenForGenerated(t *testing.T) {
	wantEach(t, true, mayBeGenerated, "§", "3f9a1c0be47d52a8")
	wantEach(t, false, mayBeGenerated, "/home/dev/project/src", "--no-verify-signatures", "max_retry_count_2", "1234567890123456", "0x3f9a1c0be47d52a8")
}

func TestFingerprintsAndLocations(t *testing.T) {
	isPublicName := func(text string) bool {
		head, value, _ := strings.Cut(text, " ")
		return isFingerprint([]string{head}, value)
	}
	const id = "3F9A1C0BE47D52A8"
	wantEach(t, true, isPublicName, "key "+id, "passphrase "+id, "key "+id+id+id[:8])
	wantEach(t, false, isPublicName, "token "+id, "key "+id+"0", "key "+strings.ToLower(id))
	wantEach(t, true, isLocation, "X://§", "arn:§", "./§", "../§", "~/§", "keys/§")
	wantEach(t, false, isLocation, "§", "plain", "ab/§", "§/§", "§/abc/§")
	wantEach(t, true, isLocation, "§/abc/§-1")
}

func TestAPlainValueIsMaskedOnlyInAnAssignment(t *testing.T) {
	wantEach(t, true, isMasked, `"token": plain`, `token: "plain"`, "MY_TOKEN: plain", "password: plain", "X-Token: plain", "Authorization: plain",
		"Private-Token: plain", "a --token plain", "a -password plain", "Bearer plain", "aws_secret_access_key plain")
	wantEach(t, false, isMasked, "token: plain", "TOKEN: plain", "my_token: plain", "a -token plain", "password plain", "my_token plain")
	wantEach(t, true, isLiteral, "plain", "$ecret!")
	wantEach(t, false, isLiteral, "", "-p", "$NAME", "a$(b)", "a`b`", masked, Marker("jwt"))
}

func TestReferences(t *testing.T) {
	wantEach(t, true, isReference, "", "a${b}", "a$(b)", "a{{b}}", "a#{b}", "a...", "a…", "$NAME", "<name>")
	wantEach(t, false, isReference, "plain", "$ecret!")
}

func TestWhichVariablesAreKnown(t *testing.T) {
	isKnown := func(entry string) bool { return len(FromEnv([]string{entry})) > 0 }
	wantEach(t, true, isKnown, "MY_TOKEN=§", "MY_TOKEN=Zq8wKd3"+"x71T", "PASS=§")
	wantEach(t, false, isKnown, "BUILD=§", "PASS=Zq8wKd3"+"x71T", "MY_TOKEN=§ §", "MY_TOKEN=./§", "DB=postgres://localhost:5432/§", "DB=postgres://me:"+"hunter22@db.acme.io/a", "API_KEY=3F9A1C0B"+"E47D52A8")
}

func TestRealHosts(t *testing.T) {
	wantEach(t, true, isRealHost, "db.acme.io:5432", "10.0.0.1")
	wantEach(t, false, isRealHost, "db", "127.0.0.1", "0.0.0.0", "db.example.com", "db.test")
}

func TestKeyLines(t *testing.T) {
	wantEach(t, true, isKeyLine, "§§")
	wantEach(t, false, isKeyLine, strings.Repeat("AAAAq7", 8), strings.ToLower(envValue), strings.ToUpper(envValue),
		"TheRestOfThisLineIsMadeOfOrdinaryWords", "§EXAMPLE")
}

func TestTextBytes(t *testing.T) {
	isTextByte := func(text string) bool { return isText(text[0]) }
	wantEach(t, true, isTextByte, " ", "~", "\n", "\r", "\t")
	wantEach(t, false, isTextByte, "\x1f", "\x7f")
}

func TestAnEscapeIsFoundAtAnyOffset(t *testing.T) {
	for at := range 24 {
		if got := (&escapeFinder{text: strings.Repeat("a", at) + `\n` + strings.Repeat("a", 24)}).next(0); got != at {
			t.Errorf("got %d, want %d", got, at)
		}
	}
}

func TestWhereATokenMayStartAndEnd(t *testing.T) {
	made := secretstest.New(5)
	linear, stripe := "lin_api_"+made.Text(secretstest.Alnum, 40), "rk_live_"+made.Text(secretstest.Alnum, 24)
	aws := "AKIA" + made.Text(secretstest.Upper+"234567", 16)
	wantEach(t, true, isFound, aws, aws+".", "-p"+aws, made.GitHub()+"x", "a -p"+aws, "[31m"+aws, "x"+linear, "X"+stripe,
		"bot4815162342:AA"+made.Text(secretstest.Alnum, 33))
	wantEach(t, false, isFound, aws+"x", aws[:12], "x"+aws, "x"+stripe, "AKIA"+strings.Repeat("A", 16), "m"+aws, "31m"+aws, " 31m"+aws, "[31x"+aws, "xhvs."+made.Text(secretstest.Alnum, 90),
		"XGOCSPX"+made.Text(secretstest.Alnum, 28))
	wantEach(t, true, isFound, "a/"+made.Text(secretstest.Alnum, 90)+"/"+aws, "a-"+aws, "a sk-"+made.Text(secretstest.Alnum, 48))
}
