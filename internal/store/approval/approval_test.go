package approval

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hookrail/hookrail/internal/store/state"
	"github.com/hookrail/hookrail/pkg/utils"
)

func TestCodesOfSimilarCallsDiffer(t *testing.T) {
	seen := map[string]bool{}
	for i := range 1000 {
		code := codeOf(state.Key("session", "deploy "+strconv.Itoa(i)))
		if _, ok := ParseCode(code); !ok || seen[code] {
			t.Fatalf("call %d has the code %q", i, code)
		}
		seen[code] = true
	}
}

func TestACodeSharedByTwoCallsApprovesNeither(t *testing.T) {
	store, _ := Open(utils.Env{"HOME=" + t.TempDir()})
	first, second := store.Share(Call{Input: "a"}), store.Share(Call{Input: "b"})
	second.name = first.Code + strings.TrimPrefix(second.name, second.Code)
	if first.Ask("") != nil || second.Ask("") != nil {
		t.Fatal("cannot ask")
	}
	if _, err := store.Approve(first.Code); err == nil || first.Use("") || second.Use("") {
		t.Errorf("got %v", err)
	}
}

func TestTwoHooksRecordOneApproval(t *testing.T) {
	store := Store{state.Folder(t.TempDir())}
	for i := range 50 {
		share := store.Share(Call{Session: "s", Tool: "Bash", Input: "x"}, "guard")
		if err := share.Ask("why"); err != nil {
			t.Fatal(err)
		}
		var hooks sync.WaitGroup
		for range 2 {
			hooks.Go(func() {
				if _, err := store.ApproveIn("s", share.Code); err != nil {
					t.Error(err)
				}
			})
		}
		if hooks.Wait(); !share.Use(strconv.Itoa(i)) || share.Use("another") {
			t.Fatal("want exactly one run")
		}
	}
}

func TestAGuardThatRunsTwiceUsesOneApproval(t *testing.T) {
	for attempt, window := range map[string]time.Duration{"id": sameIDWindow, "": noIDWindow} {
		store := Store{state.Folder(t.TempDir())}
		share := store.Share(Call{Session: "s", Tool: "Bash", Input: "x"}, "guard")
		if err := share.Ask("why"); err != nil {
			t.Fatal(err)
		}
		if _, err := store.Approve(share.Code); err != nil {
			t.Fatal(err)
		}
		var runs sync.WaitGroup
		for range 2 {
			runs.Go(func() {
				if !share.Use(attempt) {
					t.Errorf("a run for the call %q was refused", attempt)
				}
			})
		}
		if runs.Wait(); share.Use("another") {
			t.Error("another call was approved too")
		}
		past := time.Now().Add(-window)
		if err := os.Chtimes(store.folder.Path(share.name+"-"+state.Key(attempt)+used), past, past); err != nil || share.Use(attempt) {
			t.Errorf("the call %q is still approved after %s: %v", attempt, window, err)
		}
	}
}

func TestRacingCallsDoNotSplitTheShares(t *testing.T) {
	store, call := Store{state.Folder(t.TempDir())}, Call{Session: "s", Tool: "Bash", Input: "x"}
	a, b := store.Share(call, "a"), store.Share(call, "b")
	for _, first := range []string{"one", "two"} {
		if a.Ask("") != nil || b.Ask("") != nil {
			t.Fatal("cannot ask")
		}
		if _, err := store.Approve(a.Code); err != nil || !a.Use(first) {
			t.Fatal("not approved:", err)
		}
		rival := make(chan bool)
		go func() { rival <- b.Use("rival") }()
		time.Sleep(4 * claimPoll)
		if won := b.Use(first); <-rival || !won {
			t.Errorf("call %s did not get the second share", first)
		}
	}
}

func FuzzParseReply(f *testing.F) {
	f.Add("approve 2ABCDE, Approve 3fghjk 2ABCDE")
	f.Add("please approve 2ABCDE")
	f.Fuzz(func(t *testing.T, prompt string) {
		codes := ParseReply(prompt)
		for word := range strings.FieldsSeq(strings.ReplaceAll(prompt, ",", " ")) {
			if codes != nil && !strings.EqualFold(word, "approve") && !slices.Contains(codes, strings.ToUpper(word)) {
				t.Errorf("%q approves %q despite %q", prompt, codes, word)
			}
		}
	})
}
