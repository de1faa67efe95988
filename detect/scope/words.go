package scope

import (
	"slices"
	"strings"
	"sync"

	"beckon/detect/internal/lex"
)

// The lists of words.
const (
	functionWords = "an the this that these those it its is are was were be been am do does did done have has had will would shall should can could may might must " +
		"we you they he she me my our your their them us of in on at to from by for with without into about as than then so and or but if because when where " +
		"which what who why how not no don doesn isn didn there here also just only very too some any all each more most such up out over again still now please"
	// foreignWords are among the commonest of Spanish, Portuguese, French, Italian, German and Dutch, and are not English.
	foreignWords = "el la los las del que por para con una un y en de da dos um uma não le les des du et est dans pour avec une il di che della " +
		"der das den dem und ist nicht mit für ein eine einen im beim bitte zu het een van niet"

	agreement    = "yes yep yeah y ok okay sure go ahead proceed continue approved lgtm sounds agreed sí sì vale adelante sim oui ja да"
	smallTalk    = "good great fine thanks thank perfect right carry keep going try implement apply plan both first second third option one work looks finish"
	choices      = "option first second third latter former both plan suggestion approach 1 2 3"
	continuation = "also and now then no still great thanks good nice perfect but actually wait"
	references   = "it that this those these them same again rest too"

	// unspacedAgreement has Japanese and Chinese words of two characters.
	unspacedAgreement = "はい 好的 是的 可以"

	// technologies are often typed in lower case. Any other is known by its capital.
	technologies = "postgres postgresql mysql mariadb sqlite mongo mongodb redis kafka rabbitmq elasticsearch s3 graphql grpc typescript tailwind sass react vue"

	removal = "remove delete drop prune purge strip eliminate rid clean cleanup retire deprecate revert undo truncate wipe kill cut unused dead obsolete"
	// reshaping is work that takes files and tests away as a matter of course.
	reshaping = "replace rename move merge refactor migrate consolidate simplify extract split convert rewrite port inline combine reorganize restructure " +
		"switch dedupe deduplicate duplicate redundant unify rework fold"
)

func hasAny(words []string, list string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return lex.Among(w, list) })
}

// saysAny is hasAny for any form of the words.
func saysAny(words []string, list string) bool {
	for wanted := range strings.FieldsSeq(list) {
		if slices.ContainsFunc(words, func(w string) bool { return stem(w) == stem(wanted) }) {
			return true
		}
	}
	return false
}

// stopWords name no part of a repository. A large one shows that by itself, but a young one cannot.
var stopWords = sync.OnceValue(func() map[term]bool {
	set := map[term]bool{}
	for w := range strings.FieldsSeq(functionWords + " fix add make use change update need want let get") {
		set[wordTerm(w)] = true
	}
	return set
})
