package personal

import (
	"strings"
	"testing"
)

func TestStandInAddresses(t *testing.T) {
	for address, want := range map[string]bool{
		"git acme.io": true, "noreply acme.io": true, "no-reply acme.io": true, "a example.com": true, "a acme.test": true, "a acme.io": false,
	} {
		if got := isStandInAddress(strings.Replace(address, " ", "@", 1)); got != want {
			t.Errorf("%s: got %t", address, got)
		}
	}
}

func TestBoundaries(t *testing.T) {
	for pair, want := range map[string]bool{"_a": true, "a_": true, "aB": true, "ab": false, "AB": false, "Ab": false} {
		if got := isBoundary(pair, 1); got != want {
			t.Errorf("%s: got %t", pair, got)
		}
	}
}
