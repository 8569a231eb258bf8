package sensitive

import (
	"strings"
	"testing"
)

func TestEveryListedStoreIsRecognised(t *testing.T) {
	for _, store := range homeStores() {
		if !isHomeStore(strings.ToLower(store)) {
			t.Errorf("%s is listed, but not recognised", store)
		}
	}
}
