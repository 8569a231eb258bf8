package saved

import "context"

// EndUnended is [Store.End] for the calls of a conversation that reported no end, except the one with the key.
// It is for a client that is silent after a command fails. A call that was refused has changed nothing.
func (s *Store) EndUnended(ctx context.Context, folder, session, except string) (all Report) {
	state, err := readState(s.projectDir(folder))
	if err != nil {
		return all // the next save reports a store that fails
	}
	for _, r := range state.Running {
		isOpen := r.Session == session && r.Ended.IsZero() && !r.Passed
		if isOpen && r.Key != except {
			report, _ := s.End(ctx, r.Key, false) // as above
			all.Losses = append(all.Losses, report.Losses...)
		}
	}
	return all
}
