package secrets

import (
	"slices"
	"testing"
)

func TestTheSecretsOfAnEnvFile(t *testing.T) {
	for text, want := range map[string]string{
		"DB_PASSWORD=x\n": "x", "export API_KEY = 'a b'\r\n": "'a b'", "# TOKEN=old\n": "old", "SESSION_SALT=pepper": "pepper",
		"URL=redis://:pw@cache/0": "pw", "URL=https://me:p@ss@host/": "p@ss", "DSN=Server=db;Password=pw;Port=1": "pw", "A=1 TOKEN=t": "t",
		"HOOK=https://example.com/in/4fQ9zLp2Xc7Vb1Nm8Kj3Hd": "4fQ9zLp2Xc7Vb1Nm8Kj3Hd", "PRIVATE_KEY=\"one\ntwo\"\nA=1\n": "\"one\ntwo\"",
		"PORT=3000": "", "API_KEY=": "", `API_KEY=""`: "", "API_KEY= # ask the team": "", "URL=http://localhost:3000/a@b": "", "MAX_TOKENS=4096": "",
		"TOKEN_FILE=/run/token": "", "NAME=a-rather-long-name-of-plain-words": "",
	} {
		var got []string
		for _, span := range InEnvText(text) {
			got = append(got, text[span.Start:span.End])
		}
		if want == "" && got != nil || want != "" && !slices.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
