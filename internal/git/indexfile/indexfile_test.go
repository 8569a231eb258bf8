package indexfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hookrail/hookrail/internal/git/indexfile"
	"github.com/hookrail/hookrail/internal/testkit/testrepo"
)

func list(data []byte) (string, error) {
	var text strings.Builder
	err := indexfile.Read(bytes.NewReader(data), func(e *indexfile.Entry) {
		fmt.Fprintf(&text, "%o %s %d\t%s\n", e.Mode, e.ID, e.Stage, e.Path)
	})
	return text.String(), err
}

func indexOf(t *testing.T, repo testrepo.Repo) []byte {
	t.Helper()
	data, err := os.ReadFile(repo.Path(".git/index"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestItListsWhatGitDoes(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		home := testrepo.New(t)
		home.Git("init", "-q", "--object-format="+format, "../other")
		repo := home.In("../other")
		check := func(state string) {
			t.Helper()
			for _, version := range []string{"2", "4"} {
				repo.Git("update-index", "--index-version", version)
				data := indexOf(t, repo)
				if got, err := list(data); err != nil || got != repo.Git("ls-files", "--stage") {
					t.Errorf("%s, version %s, %s: %v\n%.300s", format, version, state, err, got)
				}
				if _, err := list(data[:len(data)-3]); err == nil {
					t.Errorf("%s, version %s, %s: an index that is cut short was read", format, version, state)
				}
			}
		}
		repo.Do("read-tree --empty")
		check("empty")
		// These fill the reader's window several times over, with entries of every length.
		for i := range 1500 {
			repo.Write(fmt.Sprintf("folder%d/%d%s", i%40, i, strings.Repeat("n", i%200)), "text")
		}
		repo.Commit()
		check("committed")

		repo.Do("update-index --split-index")
		if _, err := list(indexOf(t, repo)); !errors.Is(err, indexfile.ErrUnsupported) {
			t.Errorf("%s, split: got %v", format, err)
		}
	}
}
