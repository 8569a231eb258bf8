package audit

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

func readAll(t *testing.T, path string) (records []Record, skipped int) {
	t.Helper()
	skipped, err := Read(path, func(r Record) { records = append(records, r) })
	if err != nil {
		t.Fatal(err)
	}
	return records, skipped
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// nearlyFull returns blank lines that leave room bytes before a rotation.
func nearlyFull(room int) []byte {
	return []byte(strings.Repeat(strings.Repeat(" ", 1023)+"\n", (rotateAt-room)/1024))
}

func TestRoundTrip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state", "audit.jsonl")
	want := Record{
		Version: Version, Time: time.Date(2026, 1, 2, 3, 4, 5, 6, time.UTC), Hook: "h", Client: "claude", Event: "PreToolUse",
		Session: "s", Cwd: "/p", Tool: "Bash", Call: "echo \"é\x1b\x00\n" + `{"v":1}`,
		Verdict: "deny", Rule: "r", Subject: "echo", Reason: "why", Grade: new(0),
	}
	must(t, Append(path, want))
	if got, _ := readAll(t, path); !reflect.DeepEqual(got, []Record{want}) {
		t.Errorf("Read gave %+v, want %+v", got, want)
	}
	var tagged Record
	must(t, json.Unmarshal(want.Line(), &tagged))
	if !reflect.DeepEqual(tagged, want) {
		t.Errorf("encoding/json gave %+v, want %+v", tagged, want)
	}
	for name, mode := range map[string]os.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
		if info, err := os.Stat(name); err != nil || info.Mode().Perm() != mode {
			t.Errorf("%s: want mode %o (%v)", name, mode, err)
		}
	}
}

func TestWhatARecordLeavesOut(t *testing.T) {
	credential := "API_TOKEN=" + strings.Repeat("q7Zk", 8)
	long := strings.Repeat("word ", 4000)
	tests := []struct{ name, text, absent string }{
		{"credential", credential + " deploy", "q7Zk"},
		{"credential across the cut", long[:MaxField-22] + " " + credential + " " + long, "q7Zk"},
		{"long text", long + "tail", "tail"},
	}
	for _, test := range tests {
		line := Record{Verdict: "pass", Call: test.text, Subject: test.text, Reason: test.text}.Line()
		got, _ := parse(string(line))
		if size := len(got.Call + got.Subject + got.Reason); size == 0 || size > maxCallText || strings.Contains(string(line), test.absent) {
			t.Errorf("%s: %d bytes of the call in %s", test.name, size, line)
		}
	}
}

func TestWithoutHeredocs(t *testing.T) {
	for command, want := range map[string]string{
		"cat > f <<EOF\nbody\nEOF": "cat > f <<EOF ...",
		"cat <<< x\nls":            "cat <<< x\nls",
		"cat <<< x <<-A\nbody\nA":  "cat <<< x <<-A ...",
		"echo $((1<<2))":           "echo $((1<<2))",
	} {
		if got := withoutHeredocs(command); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}

// Each Append opens the file anew, so goroutines contend for it just as processes do.
func TestTwoHundredWritersAcrossARotation(t *testing.T) {
	const writers, each = 200, 5
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	must(t, os.WriteFile(path, nearlyFull(writers*each*1024/2), 0o600))
	var group sync.WaitGroup
	for writer := range writers {
		group.Go(func() {
			for i := range each {
				if err := Append(path, Record{Verdict: "pass", Session: strconv.Itoa(writer*each + i), Call: strings.Repeat("x ", 500)}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	records, skipped := readAll(t, path)
	sessions := map[string]bool{}
	for _, record := range records {
		sessions[record.Session] = true
	}
	if len(records) != writers*each || len(sessions) != writers*each || skipped != 0 {
		t.Errorf("%d records, %d distinct, %d torn; want %d", len(records), len(sessions), skipped, writers*each)
	}
	if rotated, _ := filepath.Glob(path + ".*"); len(rotated) != 1 {
		t.Errorf("want exactly one rotation, got %v", rotated)
	}
}

func TestRotationDropsTheOldest(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	for i, name := range Files(path)[:kept] {
		must(t, Append(name, Record{Verdict: "pass", Session: strconv.Itoa(i)}))
	}
	must(t, os.WriteFile(path, nearlyFull(0), 0o600))
	must(t, Append(path, Record{Verdict: "pass", Session: "3"}))
	must(t, Append(path, Record{Verdict: "pass", Session: "4"}))
	var order string
	records, _ := readAll(t, path)
	for _, record := range records {
		order += record.Session
	}
	if order != "1234" {
		t.Errorf("the log holds %s, want 1234", order)
	}
}

func TestAFIFODoesNotHang(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fifo")
	must(t, syscall.Mkfifo(path, 0o600))
	if Append(path, Record{}) == nil {
		t.Error("Append: want an error")
	}
	if _, err := Read(path, nil); err == nil {
		t.Error("Read: want an error")
	}
}

func TestReadSkipsDamage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	good := string(Record{Verdict: "ask"}.Line())
	must(t, os.WriteFile(path, []byte("\ufeff"+good+good[:20]+good+"\r\nnonsense\n"+`{"v":2,"verdict":"ask"}`+"\n"+strings.TrimSpace(good)), 0o600))
	if records, skipped := readAll(t, path); len(records) != 3 || skipped != 2 {
		t.Errorf("%d records and %d skipped, want 3 and 2", len(records), skipped)
	}
}

// A crash can leave a long run of zeros where records were, with the next record right behind it.
func TestReadSkipsDamageOfAnyLength(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	good := string(Record{Verdict: "ask"}.Line())
	for _, length := range []int{maxLine - len(good)/2, maxLine, 5*maxLine + 1} {
		zeros := strings.Repeat("\x00", length)
		must(t, os.WriteFile(path, []byte(good+zeros+good+zeros+"\n"+good+zeros), 0o600))
		if records, skipped := readAll(t, path); len(records) != 3 || skipped != 2 {
			t.Errorf("%d zeros: %d records and %d skipped, want 3 and 2", length, len(records), skipped)
		}
	}
}

func FuzzRecord(f *testing.F) {
	f.Add("cat <<E\n\xff\x00\"")
	f.Add(`{"v":1,"verdict":"ask","grade":2}`)
	f.Fuzz(func(t *testing.T, text string) {
		parse(text)
		line := Record{Verdict: "pass", Call: text, Cwd: text}.Line()
		if _, ok := parse(string(line)); !ok || !json.Valid(line) || strings.Count(string(line), "\n") != 1 {
			t.Errorf("not one readable line: %q", line)
		}
	})
}
