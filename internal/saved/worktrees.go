package saved

import (
	"context"
	"errors"
	"slices"
)

// HistoryOfAll is [Store.History] for a main checkout together with its worktrees, also those that are gone.
func (s *Store) HistoryOfAll(ctx context.Context, folder string) ([]*Record, error) {
	if folder == "" {
		return s.History(ctx, "")
	}
	stores, _, err := s.around("")
	stores = slices.DeleteFunc(stores, func(k known) bool { return !anyHolds([]Name{Name(folder)}, string(k.state.Name)) })
	records, readErr := s.historyOf(ctx, stores, func(Name) bool { return true })
	return records, errors.Join(err, readErr)
}
