package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookrail/hookrail/pkg/utils"
)

// Submodules returns the repositories that are checked out directly inside this one. The index
// decides which those are, whatever .gitmodules says. Most repositories have none, and cost no query.
func (r Repository) Submodules(ctx context.Context, env utils.Env) ([]Repository, error) {
	return Cached(ctx, "submodules\x00"+r.Root, func() (found []Repository, err error) {
		if !mayListSubmodule(filepath.Join(r.GitDir, "index")) {
			return nil, nil
		}
		listing, err := Query(ctx, env, r.Root, "ls-files", "--stage", "-z")
		for entry := range strings.SplitSeq(listing, "\x00") {
			_, path, _ := strings.Cut(entry, "\t")
			if strings.HasPrefix(entry, "160000 ") && utils.Exists(r.Root+"/"+path+"/.git") {
				found = append(found, At(utils.Resolve(r.Root+"/"+path)))
			}
		}
		return slices.Compact(found), err // a conflict lists one path several times
	})
}

// mayListSubmodule spares most repositories a query: a submodule's mode stands in the index as four plain bytes,
// unless the index is split, and links to a second file.
func mayListSubmodule(index string) bool {
	file, size, err := utils.OpenRegular(index)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	const overlap = 5
	chunkSize := int(min(size+overlap+1, 64<<10))
	reader := bufio.NewReaderSize(file, chunkSize)
	for {
		chunk, err := reader.Peek(chunkSize)
		for _, mark := range [...]string{"\x00\x00\xe0\x00", "link\x00"} {
			if bytes.Contains(chunk, []byte(mark)) {
				return true
			}
		}
		if err != nil {
			return !errors.Is(err, io.EOF)
		}
		_, _ = reader.Discard(chunkSize - overlap) // they have just been peeked at
	}
}
