package bridge

import "beckon/internal/sys/contain"

// A lookup is slow reading that the owner has asked for. It is done after the transaction, since hooks wait for that.
type lookup struct {
	name, topic string
	read        func(*Router) answer
}

// An answer says what a lookup has found, in a transaction of its own.
type answer func(inboundTx)

func (e inboundTx) answerLater(name string, read func(*Router) answer) {
	*e.later = append(*e.later, lookup{name: name, topic: e.in.Topic, read: read})
}

func (cr *chatRunner) lookUp(question lookup) error {
	var found answer
	err := contain.Run(func() error {
		found = question.read(cr.router)
		return nil
	})
	if err != nil {
		cr.router.recordFault("answer "+question.name, err)
		found = func(e inboundTx) { e.say("", notUsed) }
	} else {
		cr.router.clearFault("answer " + question.name)
	}
	return cr.apply(Inbound{ID: question.name, Topic: question.topic}, func(e inboundTx) {
		e.contained(func() { found(e) })
	})
}
