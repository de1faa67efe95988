package prose

// How a commit or a turn tells of a change. These have spaces between their words, and match by [NormalWords].
const (
	mendingWords   = "fix bug regression workaround broke broken crash leak deadlock flaky slow race fail hang corrupt"
	adoptingWords  = "introduce adopt switch migrate"
	retiringWords  = "remove drop replace disable deprecate"
	revertingWords = "revert"
)

// How people put a question about the past, or an option. These say nothing of its subject, and match likewise.
const (
	framingWords = "use right call good bad idea choice choose chose decision decide mistake worth wise would " +
		"could really still switch move go try keep instead happen reason best better vs versus"
	optionFramingWords = "yes touch edit change modify add ever"
)

const (
	rollbackMarks   Marks = "roll back|back out"
	explainingMarks Marks = "because|instead of|rather than|so that|otherwise|since |to avoid|in order to|" +
		"trade-off|the reason"
)
