package secrets

import (
	"encoding/base64"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets/secretstest"
)

// caseSeeds is how many times each case is filled in. A value can read like a word by chance, so some may be missed.
const caseSeeds, toleratedMisses = 20, 3

var caseValue = regexp.MustCompile(`([«‹])(\w+):(\d+)[»›]`)

func makeValue(maker secretstest.Maker, kind string, length int) string {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	switch kind {
	case "uuid":
		hex := maker.Text(secretstest.Hex, 30)
		return fmt.Sprintf("%s-%s-4%s-a%s-%s", hex[:8], hex[8:12], hex[12:15], hex[15:18], hex[18:])
	case "encoded":
		return encode(maker.Text(secretstest.Alnum, length))
	case "encodedpair":
		return encode("bob:" + maker.Text(secretstest.Alnum, length))
	case "encodeduser":
		return encode(maker.Text(secretstest.Alnum, length) + ":")
	case "mixed":
		return maker.Text(secretstest.Upper, 1) + maker.Text(secretstest.Digits, 1) + maker.Text(secretstest.Alnum, length-3) + maker.Text(secretstest.Lower, 1)
	case "password":
		return makeValue(maker, "mixed", length/2) + maker.Text("!@#%^&*", 1) + maker.Text(secretstest.Alnum+"!@#%^&*", length-length/2-1)
	}
	return maker.Text(map[string]string{
		"digit": secretstest.Digits, "hex": secretstest.Hex, "HEX": strings.ToUpper(secretstest.Hex),
		"lower": secretstest.Lower + secretstest.Digits, "upper": secretstest.Upper + secretstest.Digits, "base32": secretstest.Upper + "234567",
		"alnum": secretstest.Alnum, "url": secretstest.URL, "base64": secretstest.Base64,
		"django": secretstest.Lower + secretstest.Digits + "!@#$%^&*(-_=+)",
		"salt":   secretstest.Alnum + "!@#$%^&*()-_ []{}<>~`+=,.;:/?|", // WordPress's
	}[kind], length)
}

// fillCase returns a case's text, and where its secrets stand.
func fillCase(line string, seed uint64) (text string, secrets []span) {
	maker, from := secretstest.New(seed), 0
	line = strings.ReplaceAll(line, "⏎", "\n")
	for _, m := range caseValue.FindAllStringSubmatchIndex(line, -1) {
		text += line[from:m[0]]
		value := makeValue(maker, line[m[4]:m[5]], number(line[m[6]:m[7]]))
		if line[m[2]:m[3]] == "«" {
			secrets = append(secrets, span{len(text), len(text) + len(value)})
		}
		text, from = text+value, m[1]
	}
	return text + line[from:] + "\n", secrets
}

// isJudgedRight wants every secret covered, but for punctuation at its ends, and no finding where there is none.
func isJudgedRight(text string, secrets []span) bool {
	found := Scanner{}.Scan(text)
	for _, secret := range secrets {
		start, end := class{0, "-_"}.runEnd(text, secret.start, 2), class{0, "-_.="}.runStart(text, secret.end, 2)
		if !slices.ContainsFunc(found, func(f Finding) bool { return f.Start <= start && end <= f.End }) {
			return false
		}
	}
	return len(secrets) > 0 || len(found) == 0
}

func readCases(t *testing.T) []string {
	t.Helper()
	file, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(file), "\n")
}

// The readers look both ways from a value, so a text may end at any point of what they expect.
func TestCasesCutAtEitherEnd(t *testing.T) {
	for _, line := range readCases(t) {
		text, _ := fillCase(line, 1)
		for at := range min(len(text), 2*maxName) {
			for _, part := range []string{text[:at], text[at:]} {
				for _, f := range (Scanner{}).Scan(part) {
					if f.Start >= f.End || f.End > len(part) {
						t.Errorf("%q gave %+v", part, f)
					}
				}
			}
		}
	}
}

func TestCases(t *testing.T) {
	var secret, harmless struct{ cases, right int }
	for number, line := range readCases(t) {
		if line == "" || line[0] == '#' && !strings.HasPrefix(line, "#define") {
			continue
		}
		line, isKnownWrong := strings.CutPrefix(line, "?")
		tally, tolerated := &harmless, 0
		if strings.Contains(line, "«") {
			tally, tolerated = &secret, toleratedMisses
		}
		wrong, example := 0, ""
		for seed := range uint64(caseSeeds) {
			if text, secrets := fillCase(line, seed); !isJudgedRight(text, secrets) {
				wrong, example = wrong+1, text
			}
		}
		switch tally.cases++; {
		case wrong <= tolerated:
			tally.right++
		case !isKnownWrong:
			t.Errorf("line %d is wrong %d times in %d, as in %q", number+1, wrong, caseSeeds, example)
		}
	}
	t.Logf("found %d of %d secrets; quiet on %d of %d harmless cases", secret.right, secret.cases, harmless.right, harmless.cases)
}
