package tfplan

import (
	"errors"
	"os"
	"slices"
	"testing"
)

// OpenTofu made the plans in testdata, for two resources of the built-in type terraform_data.
func TestDestroyed(t *testing.T) {
	for name, want := range map[string][]string{
		"create":  nil,
		"update":  nil,
		"replace": {"terraform_data.logs"},
		"destroy": {"terraform_data.db", "terraform_data.logs"},
	} {
		file, err := os.ReadFile("testdata/" + name + ".tfplan")
		if err != nil {
			t.Fatal(err)
		}
		got, err := Destroyed(file)
		if slices.Sort(got); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestOtherFiles(t *testing.T) {
	if _, err := Destroyed([]byte("PK, and then no archive")); !errors.Is(err, ErrNotAPlan) {
		t.Errorf("text: got %v", err)
	}
	if _, err := Destroyed([]byte(`{"encrypted_data":"AAAA"}`)); err == nil || errors.Is(err, ErrNotAPlan) {
		t.Errorf("an encrypted plan: got %v", err)
	}
}

func TestDamagedMessages(t *testing.T) {
	for _, message := range []string{"\x1a", "\x1a\x05ab", "\x80", "\x1d\x01", "\x1a\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"} {
		if _, err := fieldsOf([]byte(message), planChanges); err == nil {
			t.Errorf("%q is accepted", message)
		}
	}
}
