package action

import "testing"

func TestOnlyAFolderIsTakenWhole(t *testing.T) {
	for path, want := range map[string]bool{".": true, "files.go": false, "missing": false} {
		if got := isFolder(path); got != want {
			t.Errorf("%s: got %t, want %t", path, got, want)
		}
	}
}
