package bridge

import "context"

// Stepped is one chat of a router that does not run, for a test that takes each step itself.
type Stepped struct {
	Inbox
	sender, uploader *sender
}

// Step returns the router's end of a chat.
func (r *Router) Step(chat Chat) Stepped {
	cr := newChatRunner(r, chat)
	return Stepped{cr, newSender(cr), newUploader(cr)}
}

// Send brings the chat up to date.
func (s Stepped) Send(ctx context.Context) error {
	s.sender.burst = burst{} // Steps come faster than cards ever do.
	for _, lane := range []*sender{s.sender, s.uploader, s.sender} {
		if _, err := lane.drain(ctx); err != nil {
			return err
		}
	}
	return nil
}
