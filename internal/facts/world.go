package facts

import (
	"errors"
	"io"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/utils"
)

// MaxText is the size of the largest file that [World.ReadFile] reads.
const MaxText = 8 << 20

// World is one call's surroundings. It holds no part of the evaluator. Paths are as the program was given them.
type World struct {
	At       Scope // Dir is where the program starts, whatever its options say
	Input    word.Word
	HasInput bool
	Env      *Variable

	// Disk is shared by the calls of a command, so once the analysis has ended it counts later steps too.
	Disk *Disk
}

// Variable is the newest entry in a list of what a command has exported. Calls share the list's older part.
type Variable struct {
	Name  string
	Value word.Word
	IsSet bool // or else the entry hides an older one
	Older *Variable
}

// Stdin returns the program's input, and whether anything is piped or redirected into it.
func (w *World) Stdin() (text word.Word, connected bool) { return w.Input, w.HasInput }

// Cwd returns the folder in which the program starts.
func (w *World) Cwd() word.Word { return w.At.Dir }

// Getenv returns a variable that the command line itself has exported.
func (w *World) Getenv(name string) (value word.Word, ok bool) {
	for v := w.Env; v != nil; v = v.Older {
		if v.Name == name {
			return v.Value, v.IsSet
		}
	}
	return word.Word{}, false
}

// Content returns what the command has written to a file, or else a hole. It reads nothing.
func (w *World) Content(path word.Word) word.Word { return w.Disk.Content(w.At, path) }

// Matches returns the files that a glob stands for, or else the word itself.
func (w *World) Matches(glob word.Word) []word.Word { return w.Disk.Matches(w.At, glob) }

// Resolve makes path absolute, and follows the symlinks in it if it is known.
func (w *World) Resolve(path word.Word) word.Word { return w.Disk.Folder(w.At, path) }

// IsDir reports whether a path is known to be a folder.
func (w *World) IsDir(spelled word.Word) bool {
	path := w.Disk.Locate(w.At, spelled, true)
	if !path.Known() { // the command may have made it, as with mkdir "backup-$(date +%s)"
		return w.Disk.Written(w.At, path).isDir
	}
	return !w.At.Remote && w.Disk.IsDir(path.Text)
}

// ReadFile is Content, but reads the file from the disk.
func (w *World) ReadFile(path word.Word) (text string, ok bool) {
	text, ok, _ = w.Text(w.Content(path))
	return text, ok
}

// ReadStart is ReadFile, but returns the first [MaxText] bytes of a file that is larger.
func (w *World) ReadStart(path word.Word) string {
	content := w.Content(path)
	text, _, err := w.Text(content)
	if !errors.Is(err, utils.ErrTooLarge) {
		return text
	}
	file, _, err := utils.OpenRegular(content.Hole().Path.Text)
	if err != nil {
		return text
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, MaxText)) // what was read before an error still counts
	return string(start) + text
}

// Text returns the text of a file's content, with whatever earlier steps may have written to it.
func (w *World) Text(content word.Word) (text string, ok bool, err error) {
	hole := content.Hole()
	switch {
	case hole == nil:
		return content.Text, content.Known(), nil
	case hole.Origin != word.File || !hole.Path.Known():
		return "", false, nil
	}
	if !w.At.Remote {
		text, err = w.Disk.ReadText(w.At, hole.Path.Text, MaxText)
		text, ok = word.Clean(text), err == nil
	}
	for _, written := range hole.From {
		if written.Known() {
			text, ok = text+"\n"+written.Text, true
		}
	}
	return text, ok, err
}
