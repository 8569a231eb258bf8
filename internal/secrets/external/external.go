// Package external runs another secret scanner over a text, offline, and returns the values that it found.
package external

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookrail/hookrail/internal/secrets"
	"github.com/hookrail/hookrail/internal/sys/child"
	"github.com/hookrail/hookrail/pkg/utils"
)

// Auto stands for the first scanner that is installed, or for none.
const Auto = "auto"

const inputFile = "input.txt"

// Scanner is the name of a scanner, or [Auto]. The zero value is none.
type Scanner string

// A hit is one entry of a scanner's report.
type hit struct {
	rule, value string
	line        int // counts from 1
}

type program struct {
	name  string
	args  string
	stdin bool // otherwise it reads inputFile
	parse func(report []byte) ([]hit, error)
}

// The flags keep each scanner offline, and make it ignore allow comments, which must not stop a redaction.
// Not every trufflehog has such a flag, so [inputFor] takes its marker out of the text.
const leaksArgs = "stdin --no-banner --log-level error --exit-code 0 --ignore-gitleaks-allow --report-format json --report-path -"

var programs = [...]program{
	{"gitleaks", leaksArgs, true, parseGitleaks},
	{"betterleaks", leaksArgs + " --validation=false", true, parseGitleaks},
	{"trufflehog", "filesystem --json --no-verification --no-update " + inputFile, false, parseTrufflehog},
	{"detect-secrets", "scan --no-verify --disable-filter detect_secrets.filters.allowlist.is_line_allowlisted " + inputFile, false, parseDetectSecrets},
}

func (s *Scanner) String() string { return string(*s) }

// Set implements [flag.Value].
func (s *Scanner) Set(name string) error {
	for _, p := range programs {
		if name == p.name || name == Auto {
			*s = Scanner(name)
			return nil
		}
	}
	return errors.New("use gitleaks, betterleaks, trufflehog, detect-secrets or auto")
}

// Scan returns the secrets that the scanner finds in text. Their rules are named SCANNER.RULE.
func (s *Scanner) Scan(ctx context.Context, env utils.Env, text string) ([]secrets.Known, error) {
	for _, p := range programs {
		if *s != Scanner(p.name) && *s != Auto {
			continue
		}
		if _, err := child.LookPath(p.name, "", env); err != nil && *s == Auto {
			continue
		}
		hits, err := p.run(ctx, env, text)
		if err != nil {
			return nil, fmt.Errorf("-scanner %s: %w", *s, err)
		}
		return p.known(hits, text), nil
	}
	return nil, nil
}

// run uses an empty folder and a bare environment, so that no repository's config can loosen the scanner.
func (p program) run(ctx context.Context, env utils.Env, text string) ([]hit, error) {
	dir, err := os.MkdirTemp(env.TempDir(), "secret-scan-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	var report bytes.Buffer
	command := child.Command{
		Argv: append([]string{p.name}, strings.Fields(p.args)...), Dir: dir, Stdout: &report,
		Env: utils.Env{"PATH=" + env.Get("PATH"), "HOME=" + env.Home(), "TMPDIR=" + dir},
	}
	if p.stdin {
		command.Stdin = strings.NewReader(text)
	} else if err := os.WriteFile(filepath.Join(dir, inputFile), []byte(inputFor(text)), 0o600); err != nil {
		return nil, err
	}
	// What it prints may quote a secret that only it can recognise, so none of that is passed on.
	if _, err := command.Run(ctx); err != nil {
		return nil, err
	}
	hits, err := p.parse(report.Bytes())
	if err != nil {
		return nil, errors.New("its report is not the JSON that was expected; update it")
	}
	return hits, nil
}

// inputFor returns the text as the scanners that read a file are given it, with every line in its place.
func inputFor(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "?"), "trufflehog:ignore", "trufflehog ignore")
}

func (p program) known(hits []hit, text string) (known []secrets.Known) {
	var lines []string
	seen := map[string]bool{}
	for _, h := range hits {
		if seen[h.value] {
			continue
		}
		rule := p.name + "." + strings.ReplaceAll(strings.ToLower(h.rule), " ", "-")
		values := []string{h.value}
		// A value that it decoded, hashed or left out is hidden with its whole line.
		if h.value == "" || !strings.Contains(text, h.value) {
			if lines == nil {
				lines = strings.Split(text, "\n")
			}
			if h.line >= 1 && h.line <= len(lines) {
				values = append(values, strings.TrimSpace(lines[h.line-1]))
			}
		}
		for _, value := range values {
			if value != "" && !seen[value] {
				seen[value] = true
				known = append(known, secrets.Known{Rule: rule, Level: secrets.LevelOf(rule), Value: value})
			}
		}
	}
	return known
}

func parseGitleaks(report []byte) (hits []hit, err error) {
	var findings []struct {
		RuleID, Secret string
		StartLine      int
	}
	err = json.Unmarshal(report, &findings)
	for _, f := range findings {
		hits = append(hits, hit{f.RuleID, f.Secret, f.StartLine})
	}
	return hits, err
}

func parseTrufflehog(report []byte) (hits []hit, err error) {
	for line := range bytes.Lines(bytes.TrimSpace(report)) {
		var f struct {
			DetectorName, Raw, RawV2 string
			SourceMetadata           struct {
				Data struct{ Filesystem struct{ Line int } }
			}
		}
		if err := json.Unmarshal(line, &f); err != nil {
			return nil, err
		}
		number := f.SourceMetadata.Data.Filesystem.Line
		hits = append(hits, hit{f.DetectorName, f.Raw, number})
		// RawV2 joins the parts of a credential that has several.
		if rest := strings.Trim(strings.Replace(f.RawV2, f.Raw, "", 1), ":; "); len(rest) >= 16 {
			hits = append(hits, hit{f.DetectorName, rest, number})
		}
	}
	return hits, nil
}

func parseDetectSecrets(report []byte) (hits []hit, err error) {
	var baseline struct {
		Results map[string][]struct {
			Type string
			Line int `json:"line_number"`
		}
	}
	if err = json.Unmarshal(report, &baseline); err == nil && baseline.Results == nil {
		err = errors.New("no results")
	}
	for _, findings := range baseline.Results {
		for _, f := range findings {
			hits = append(hits, hit{rule: f.Type, line: f.Line})
		}
	}
	return hits, err
}
