package state

import (
	"os"
	"testing"
)

type sample struct {
	Dir  string `json:"dir,omitempty"`
	Runs int    `json:"runs,string,omitempty"`
}

func TestRecordsKeepTheirFormat(t *testing.T) {
	folder := Folder(t.TempDir())
	for text, record := range map[string]sample{
		`{"v":1}`:                             {},
		`{"v":1,"dir":"/é \"x\"","runs":"3"}`: {`/é "x"`, 3},
	} {
		if err := Write(folder, "r", record); err != nil {
			t.Fatal(err)
		}
		if data, _ := os.ReadFile(folder.Path("r")); string(data) != text+"\n" {
			t.Errorf("wrote %s, want %s", data, text)
		}
		if got, found := Read[sample](folder, "r"); !found || got != record {
			t.Errorf("%s reads as %+v, %t", text, got, found)
		}
	}
}

func TestAnUnreadableRecordIsNotFound(t *testing.T) {
	folder := Folder(t.TempDir())
	for _, text := range []string{"", `{"v":1,"dir":"/a`, `{"v":2,"dir":"/a"}`, `{"dir":"/a"}`, `{"v":1,"dir":"/a","runs":[]}`} {
		if err := folder.WriteFile("r", []byte(text)); err != nil {
			t.Fatal(err)
		}
		if got, found := Read[sample](folder, "r"); found || got != (sample{}) {
			t.Errorf("%s reads as %+v, %t", text, got, found)
		}
	}
}

// The first release gave the trust record of /usr this name.
func TestKeysDoNotChange(t *testing.T) {
	if got := Key("/usr"); got != "41614f19a73c64bf6e5f3df1e8d7fa9e" {
		t.Errorf("got %s", got)
	}
}
