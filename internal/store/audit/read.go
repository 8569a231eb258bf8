package audit

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookrail/hookrail/pkg/utils"
)

// maxLine is far above the longest record; a longer line is damage.
const maxLine = 1 << 20

// Read calls visit for each record of the log and its rotated files, oldest first. It returns
// how many lines it skipped as damaged or of a later format. A log that does not exist is empty.
func Read(path string, visit func(Record)) (skipped int, err error) {
	for _, name := range Files(path) {
		file, _, err := utils.OpenRegular(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return skipped, err
		}
		lines := bufio.NewScanner(file)
		lines.Buffer(make([]byte, 64<<10), maxLine)
		lines.Split(scanLineEnds)
		for lines.Scan() {
			if record, ok := parse(lines.Text()); ok {
				visit(record)
			} else if strings.TrimSpace(lines.Text()) != "" {
				skipped++
			}
		}
		_ = file.Close()
		if err := lines.Err(); err != nil {
			return skipped, fmt.Errorf("cannot read %s: %w", name, err)
		}
	}
	return skipped, nil
}

// scanLineEnds splits lines, and keeps only the end of one that is too long.
// A crash can leave a long run of zeros, and the next record then ends that line.
func scanLineEnds(data []byte, atEOF bool) (advance int, line []byte, err error) {
	advance, line, err = bufio.ScanLines(data, atEOF)
	if advance == 0 && len(data) >= maxLine {
		return maxLine / 2, nil, nil
	}
	return advance, line, err
}

func parse(line string) (r Record, ok bool) {
	// A full disk can leave half a line, which the next record then continues.
	line = line[max(strings.LastIndex(line, `{"v":`), 0):]
	if !gjson.Valid(line) {
		return r, false
	}
	fields := r.texts()
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "v":
			r.Version = int(value.Int())
		case "time":
			r.Time, _ = time.Parse(time.RFC3339Nano, value.Str)
		case "grade":
			r.Grade = new(int(value.Int()))
		default:
			for i := range fields {
				if fields[i].key == key.Str {
					*fields[i].value = value.Str
					break
				}
			}
		}
		return true
	})
	return r, r.Version == Version && r.Verdict != ""
}
