package secrets

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

const envValue = "Zq8wKd3" + "x71TbLp9Rm4Hs"

const envFile = "A=1\nexport B = 'x y' # note\n# C=\"$z\"\nD=p#q # note\nE=\nnot a variable\n=2"

func TestEveryFormOfAnEnvFile(t *testing.T) {
	// V stands for the secret.
	for _, form := range []string{
		"DB_PASSWORD=V", "DB_PASSWORD: V", "DB_PASSWORD=V# prod", "DB_PASSWORD=V # prod", "export DB_PASSWORD=V;", "export A=1 DB_PASSWORD=V",
		"export DB_PASSWORD='V' A=1", "A=1; DB_PASSWORD=\"V\"", "DB_PASSWORD=${DB_PASSWORD:-V}", `DB_PASSWORD="${OTHER-V}"`, "API_KEYS=V,other",
		"API_KEYS=other, V", "DB_PASSWORD=“V”", "DB_PASSWORD=‘V’", "DB_PASSWORD=`V`", "APP_SECRET=\"first\nV\nlast\"", `APP_SECRET="a\"V"`,
		"# DB_PASSWORD=V", "set DB_PASSWORD=V", "DB_PASSWORD := V", "DB_PASSWORD ?= V", "A=\"never closed\nDB_PASSWORD=V", "DB_PASSWORD='V",
		"A=1\rDB_PASSWORD=V\r", "# caf\xe9\r\nDB_PASSWORD=V\r\n", "DB_PASSWORD\u00a0=\u00a0V", "DB_URL=postgres://me:V@db/a", "DB=Server=db;Password=V;",
		`"DB_PASSWORD": "V",`, "db.password=V", "DB_PASSWORD=V (rotated)", strings.Repeat("# padding\n", 200_000) + "DB_PASSWORD=V",
	} {
		known := FromEnv(parseEnvFile([]byte(strings.ReplaceAll(form, "V", envValue))))
		if !slices.ContainsFunc(known, func(k Known) bool { return k.Value == envValue }) {
			t.Errorf("%.40q gave %v", form, known)
		}
	}
}

func TestASecretInsideAnEnvValueIsKnown(t *testing.T) {
	path := t.TempDir() + "/.env"
	for form, isSecret := range map[string]bool{
		`AUTH_HEADER="Bearer @"`: true, `CREDS={"api_key":"@"}`: true, "setenv API_TOKEN @": true, "set -gx API_TOKEN @": true,
		`CREDS={"client_id":"@"}`: false, "setenv BUILD_ID @": false,
	} {
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(form, "@", envValue)), 0o600); err != nil {
			t.Fatal(err)
		}
		if known := InEnvFile(path); slices.ContainsFunc(known, func(k Known) bool { return k.Value == envValue }) != isSecret {
			t.Errorf("%q gave %v", form, known)
		}
	}
}

func TestAnEnvValueIsKnownWhole(t *testing.T) {
	for written, want := range map[string]string{
		`"Zq8w\"Kd3v71x"`: `Zq8w"Kd3v71x`, `Zq8w$Kd3v71x`: `Zq8w$Kd3v71x`, `Zq8wKd3v71xT5u==,b`: `Zq8wKd3v71xT5u==`, `Zq8w#Kd3v71x`: `Zq8w#Kd3v71x`, `'Zq8w,Kd;3v71x' # ours`: `Zq8w,Kd;3v71x`,
	} {
		if known := FromEnv(parseEnvFile([]byte("DB_PASSWORD=" + written))); !slices.ContainsFunc(known, func(k Known) bool { return k.Value == want }) {
			t.Errorf("%s gave %v", written, known)
		}
	}
}

func TestWhatAnEnvFileDoesNotMakeASecret(t *testing.T) {
	for _, form := range []string{
		"BUILD_ID=V", "API_KEY= # see ticket V", "API_KEY=short # was V", "API_KEY=short see V", "API_KEY=short BUILD_ID=V", "API_KEY=$V", "API_KEY=\nV",
		`GOOGLE_CREDENTIALS='{"client_id": "V"}'`, "see https://host/V", "=V", `GOOGLE_CREDENTIALS="{\"client_id\": \"V\"}"`,
	} {
		if known := FromEnv(parseEnvFile([]byte(strings.ReplaceAll(form, "V", envValue)))); len(known) > 0 {
			t.Errorf("%q gave %v", form, known)
		}
	}
}

func TestAnEnvFileInACrowdedFolder(t *testing.T) {
	dir := t.TempDir()
	for i := range 2500 {
		name, text := fmt.Sprint(i), ""
		if i%500 == 0 {
			name, text = name+".env", "DB_PASSWORD="+envValue
		}
		if err := os.WriteFile(dir+"/"+name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if known := InFolder(dir); len(known) != 5 {
		t.Errorf("got %v", known)
	}
}

func FuzzParseEnvFile(f *testing.F) {
	f.Add([]byte(envFile))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, entry := range parseEnvFile(data) {
			if strings.Index(entry, "=") < 1 {
				t.Errorf("%q has no name", entry)
			}
		}
	})
}
