package makefile

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookrail/hookrail/internal/lang/word"
)

// folder is the host for a real folder, with an empty environment.
type folder struct {
	dir   string
	holes word.Table
}

func (f *folder) ReadFile(path string) (string, bool) {
	data, err := os.ReadFile(filepath.Join(f.dir, path))
	return string(data), err == nil
}

func (f *folder) Glob(pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(f.dir, pattern))
	for i, path := range paths {
		paths[i] = strings.TrimPrefix(path, f.dir+"/")
	}
	return paths
}

func (f *folder) Modified(path string) (time.Time, bool) {
	info, err := os.Stat(filepath.Join(f.dir, path))
	if err != nil {
		return time.Time{}, false
	}
	return info.ModTime(), true
}

func (f *folder) Unknown(source string) string { return f.holes.Derive(word.Output, source).Raw() }
func (*folder) Getenv(string) string           { return "" }
func (*folder) Spend(int) bool                 { return true }
func (*folder) PastLimit(detail string)        { panic(detail) }

// newFolder holds the makefile and some files, each a minute younger than the one before.
func newFolder(t *testing.T, makefile string) *folder {
	f := &folder{dir: t.TempDir()}
	for i, file := range [][2]string{{"Makefile", makefile}, {"a.mk", "A = a"}, {"b.mk", "B = b"}, {"old", ""}, {"new", ""}, {"x.c", ""}, {"y.c", ""}} {
		path, at := filepath.Join(f.dir, file[0]), time.Unix(int64(1e9+60*i), 0)
		if os.WriteFile(path, []byte(file[1]+"\n"), 0o600) != nil || os.Chtimes(path, at, at) != nil {
			t.Fatal("cannot write", path)
		}
	}
	return f
}

// planned returns the words of the commands that would run.
func (f *folder) planned(goals ...string) string {
	text, _ := f.ReadFile("Makefile")
	var code string
	for _, recipe := range Plan(Request{Dir: f.dir, Texts: []File{{"Makefile", text}}, Goals: goals}, f) {
		code += f.holes.Word(recipe.Code).String()
	}
	return strings.Join(strings.Fields(strings.NewReplacer("( ", "", "\n) || exit", "", "\n)", "").Replace(code)), " ")
}

// The plan is compared with what make -n prints. No recipe runs.
func TestPlanMatchesMake(t *testing.T) {
	for _, makefile := range []string{
		"a: b c ; echo $@ $< $^\nb: c ; @echo b\nc: ; -echo c",
		".DEFAULT_GOAL := b\na: ; echo a\nb: ; echo b",
		"old: new ; echo stale",
		"all: new ; echo all\nnew: old ; echo fresh",
		"all: new ; echo all\nnew: gone ; echo forced\ngone:",
		".PHONY: new\nnew: ; echo phony",
		"a:: ; echo one\na:: ; echo two",
		"a: ; echo replaced\na: ; echo last",
		"a: x.o ; echo a\n%.o: %.s ; echo assemble\n%.o: %.c ; echo $< $@ $*",
		".SUFFIXES: .c .o\na: x.o ; echo a\n.c.o: ; echo $< $@",
		"a: x.clean y.clean\n%.clean: ; echo $*",
		"a: x-run y-run\n%-run: %.c ; echo $*",
		"a: new ; echo a\n%: ; @echo $@",
		"include *.mk\na: ; echo $A $B",
		"-include $(wildcard ?.m?) missing\na: ; echo $A $B",
		"F := $(wildcard *.mk)\ninclude $F\na: ; echo $A $B",
		"X = 1\nY := $X\nX = 2\nX += 3\nX ?= 4\nZ ?= 5\nY += $X\na: ; echo $X $Y $Z",
		"X = 1\na: X = 2\na: b ; echo $X\nb: ; echo $X",
		"ifeq (a,b)\nX = 1\nelse ifneq \"a\" \"a\"\nX = 2\nelse ifndef Y\nX = 3\nelse\nX = 4\nendif\na: ; echo $X",
		"ifneq (a,b)\nX = 1\nendif\nifdef X\nY = 2\nendif\nifndef X\nZ = 3\nendif\na: ; echo $X $Y $Z $(filter a b%,a ab bc)",
		"a: x.run\n%.run: old\n%.run: ; echo $@",
		"define rule\n$(1): ; echo $(2)\nendef\n$(eval $(call rule,a,b))",
		"L = a.c d/b.h\na: ; echo $(L:.c=.o) $(patsubst %.h,%.i,$L) $(filter %.c,$L) $(filter-out %.c,$L) $(subst .,-,$L)",
		"L = a.c d/b.h\na: ; echo $(dir $L) $(notdir $L) $(firstword $L) $(lastword $L) $(addprefix p,$L) $(addsuffix s,$L) $(strip  x  y )",
		"a: ; echo $(if ,no,yes) $(if x,yes) $(or ,second) $(findstring b,abc) $(findstring z,abc) $(foreach i,1 2,<$i>) $(abspath /a/../b)",
		"d/a: ; echo $(@D) $(@F) $$X \\# # comment",
	} {
		f := newFolder(t, makefile)
		cmd := exec.CommandContext(t.Context(), "make", "--dry-run", "--silent", "--no-builtin-rules")
		cmd.Dir, cmd.Env = f.dir, []string{"HOME=" + f.dir}
		printed, err := cmd.Output()
		if want := strings.Join(strings.Fields(string(printed)), " "); err != nil || want == "" || f.planned() != want {
			t.Errorf("%s\n got %q\nwant %q, %v", makefile, f.planned(), want, err)
		}
	}
}

func TestWhatIsNotComparedWithMake(t *testing.T) {
	for makefile, want := range map[string]string{
		"a: x.o y.o\n%.o: %.c ; echo $@":                       "echo x.o", // the first file stands for all
		"new: $(wildcard *.c) ; echo $^":                       "echo $(...)",
		"X := $(shell date)\na: ; echo $X":                     "{ date } >/dev/nullecho $(...)",
		"ifeq ($(word 1,a),a)\nX = 1\nendif\na: ; echo $X":     "echo $(...)",
		"$(error stop)\na: ; echo a":                           "",
		"ifeq ($(word 1,a),b)\n$(error x)\nendif\na: ; echo a": "echo a",
		"include Makefile\nX = $X\na: ; echo $X":               "echo $(...)",
		".RECIPEPREFIX = >\na:\n> echo a":                      "echo a", // newer than macOS's make
		"goal: other\n%: ; echo $@":                            "echo goal",
	} {
		if got := newFolder(t, makefile).planned(); got != want {
			t.Errorf("%s\n got %q\nwant %q", makefile, got, want)
		}
	}
}
