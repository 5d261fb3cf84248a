package catalog

import (
	"regexp"
	"slices"
	"strings"
)

// query is a request in plain words, parsed as far as word order allows.
type query struct {
	terms []term
	// sentence reports that the query has grammar, or capitals: it is no bare list such as "weather tokyo".
	sentence bool
}

// term is a word in its place in a query.
type term struct {
	word
	// clause and phrase number the word's clause, and its run of words between prepositions and the like.
	clause, phrase int
	// verb marks what its clause asks for. Without certainVerb it could also be a noun, as in "order status".
	verb, certainVerb bool
	// subject is the range of the terms that spell a subject of the lexicon, if this is one of them.
	subject [2]int
	// value marks a word that is quoted, or follows one such as "about".
	value bool
	// capability marks the name of one of the library's capabilities.
	capability bool
}

func (t term) isSubject() bool { return t.subject[1] > 0 }

var (
	// beforeVerb are the words after which a request names what it wants done.
	beforeVerb = []string{"to", "i", "we", "you", "please", "me", "lets", "can", "just"}
	// beforeValue are the words after which the rest of a clause is an argument.
	beforeValue = []string{"about", "regarding", "concerning", "called", "named", "titled", "mentioning", "containing"}
	nounEnding  = regexp.MustCompile(`..(tion|sion|ment|ance|ence|ity|ship|ness|ator|ure|ism|ist|age)s?$`)
)

func parse(text string, capabilities map[string]bool) *query {
	q := new(query)
	clause, phrase, inValue := 0, 0, false
	var previous class
	for _, w := range split(text) {
		if w.afterBreak || w.class == conjunction {
			clause, phrase, inValue = clause+1, phrase+1, false
		} else if w.class == preposition || w.class == grammar || (w.class == determiner && !previous.structural()) {
			phrase++
		}
		q.terms = append(q.terms, term{word: w, clause: clause, phrase: phrase, value: inValue || w.quoted, capability: capabilities[w.stem]})
		q.sentence = q.sentence || w.capital || w.class.structural()
		inValue, previous = inValue || slices.Contains(beforeValue, w.text), w.class
	}
	for i := range q.terms {
		q.markVerb(i)
		q.markSubject(i)
	}
	return q
}

// markVerb finds an imperative, or a verb after a lead-in such as "I want to". One that the lexicon lacks is known by
// the determiner that follows it: "tow my car".
func (q *query) markVerb(i int) {
	t := &q.terms[i]
	first := i == 0 || q.terms[i-1].clause != t.clause || q.terms[i-1].class == conjunction
	if t.value || t.capital || t.shape != "" || (!first && !slices.Contains(beforeVerb, q.terms[i-1].text)) {
		return
	}
	var next word
	if i+1 < len(q.terms) && q.terms[i+1].clause == t.clause {
		next = q.terms[i+1].word
	}
	hasObject := next.class == determiner && !slices.Contains([]string{"this", "that", "all", "each", "every"}, next.text)
	listed := t.class == action || t.class == reading || (strings.HasSuffix(t.text, "ing") && english().synonyms[t.stem] != nil)
	t.verb = (listed && next.text != "of") || (t.specific() && hasObject && !strings.HasSuffix(t.text, "s"))
	t.certainVerb = t.verb && (next.class == determiner || !first)
}

func (q *query) markSubject(i int) {
	for _, subject := range english().subjects[q.terms[i].stem] {
		parts := strings.Fields(subject)
		end := i + len(parts)
		if end > len(q.terms) || !slices.EqualFunc(parts, q.terms[i:end], func(stem string, t term) bool { return stem == t.stem }) {
			continue
		}
		for j := i; j < end; j++ {
			if t := &q.terms[j]; t.subject[1]-t.subject[0] < len(parts) && (len(parts) > 1 || (t.class != modifier && !t.class.structural())) {
				t.subject = [2]int{i, end}
			}
		}
	}
}

// commonNoun reports whether a word that nothing lists is more likely a thing than a name or a qualifier.
func (q *query) commonNoun(t term) bool {
	qualifier := strings.HasSuffix(t.text, "ed") || strings.HasSuffix(t.text, "ly") || strings.HasSuffix(t.text, "ing")
	return nounEnding.MatchString(t.text) || (q.sentence && !qualifier)
}

// genericVerb reports whether term i is a generic noun that is used as a verb: "shop for", "shopping".
func (q *query) genericVerb(i int) bool {
	t := q.terms[i]
	return t.class == generic && (strings.HasSuffix(t.text, "ing") ||
		(i+1 < len(q.terms) && q.terms[i+1].text == "for" && (i == 0 || q.terms[i-1].text == "to") && !strings.HasSuffix(t.text, "s")))
}

// isPlace reports whether term i is a name after a preposition of place.
func (q *query) isPlace(i int) bool {
	return i > 0 && q.terms[i].capital && slices.Contains([]string{"in", "to", "near"}, q.terms[i-1].text)
}

// inPredicate reports whether term i is in a phrase that begins as a question does: "is the yen weak".
func (q *query) inPredicate(i int) bool {
	start := slices.IndexFunc(q.terms, func(t term) bool { return t.phrase == q.terms[i].phrase })
	return q.terms[start].class == grammar && (start == 0 || q.terms[start-1].text != "what")
}

func (q *query) prepositionBetween(from, to int) bool {
	return from < to && slices.ContainsFunc(q.terms[from:to], func(t term) bool { return t.class == preposition })
}
