package gitdiff

import (
	"reflect"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/secrets/checker"
)

const log = `commit c1
    Subject

diff --git a/a b/a
--- a/a
+++ b/a
@@ -4,2 +4,3 @@ func +9
 same
--- removed
+++ added
\ No newline at end of file
@@ -20,2 +21 @@
 only context
-gone
diff --cc m
+++ "b/m\303\251"
@@@ -1,1 -1,1 +1,2 @@@
 +theirs
- ours
++resolved
`

func TestReadPatch(t *testing.T) {
	var got []checker.Source
	err := readPatch(strings.NewReader(log), "/r", func(source checker.Source, _ bool) { got = append(got, source) })
	want := []checker.Source{
		{Commit: "c1", Path: MessagePath, Text: "    Subject\n\n"},
		{Commit: "c1", Path: "/r/a", Text: "same\n++ added\n", Skipped: 3, Unchanged: []int{4}},
		{Commit: "c1", Path: "/r/mé", Text: "theirs\nresolved\n", Unchanged: []int{1}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzReadPatch(f *testing.F) {
	f.Add(log)
	f.Fuzz(func(t *testing.T, patch string) {
		size := 0
		err := readPatch(strings.NewReader(patch), "/r", func(source checker.Source, _ bool) { size += len(source.Text) })
		if err != nil || size > len(patch) {
			t.Errorf("read %d bytes of %d: %v", size, len(patch), err)
		}
	})
}
