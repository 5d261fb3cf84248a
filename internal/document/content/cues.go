package content

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/bowmark/bowmark/internal/document/dom"
)

// cues are how publishers start the lines that they put into every article: to
// send the reader elsewhere, to mark an advertisement, or to ask for something.
var cues = byFirstLetter(
	"read more", "read also", "also read", "read next", "related", "you may also", "you might also", "don't miss", "more on this",
	"more from", "reading time", "lesezeit", "lesedauer", "tiempo de lectura", "tempo de leitura",
	"temps de lecture", "recommended", "advertisement", "advert", "more", "comments", "close",
	"sponsored", "share this", "follow us", "subscribe", "sign up", "leave a comment",
	"leave a reply", "about the author", "back to", "posted in", "filed under", "tagged", "tags", "this entry was posted", "like this",
	"lesen sie auch", "lesen sie mehr", "lesen sie hier", "lies auch", "auch lesen", "mehr zum thema", "mehr zu diesem thema", "zum thema",
	"auch interessant", "das könnte", "weiterlesen", "weitere artikel", "ähnliche artikel", "ähnliche beiträge", "anzeige", "werbung",
	"teilen", "artikel teilen", "beitrag teilen", "folgen sie uns", "folge uns", "abonnieren", "abonniere", "newsletter", "zurück",
	"schlagwörter", "schlagworte", "dieser beitrag wurde", "gefällt mir", "kommentieren", "über die autorin",
	"über den autor", //nolint:misspell // German
	"lea también", "lee también", "lea más", "leer más", "te puede interesar", "le puede interesar", "publicidad", "suscríbete", "compartir",
	"lire aussi", "à lire aussi", "a lire aussi", "à lire également", "sur le même sujet", "publicité", "abonnez-vous", "partager",
	"leggi anche", "pubblicità", "condividi", "leia também", "leia mais", "veja também", "publicidade", "compartilhe",
	"czytaj też", "czytaj także", "czytaj więcej", "zobacz też", "zobacz także", "reklama", "lees ook", "advertentie",
	"läs också", "les også", "læs også", "lue myös", "читайте также", "реклама", "関連記事", "相关阅读", "责任编辑",
)

// credits are what stands before the name of a picture's maker.
var credits = [...]string{
	"foto:", "fotos:", "photo:", "photos:", "bild:", "bilder:", "bildquelle:", "titelbild:",
	"image:", "credit:", "crédit:", "crédits photo", "©",
}

func byFirstLetter(phrases ...string) map[byte][]string {
	all := map[byte][]string{}
	for _, phrase := range phrases {
		all[phrase[0]] = append(all[phrase[0]], phrase)
	}
	return all
}

// isCue reports whether a line starts with a cue, and is no sentence of the
// article that happens to: it is only a label, or it has a link.
func isCue(line string, linked bool) bool {
	line = strings.TrimLeft(strings.ReplaceAll(line, "’", "'"), "-–—>»►▶*+[( ")
	if line == "" {
		return false
	}
	for _, cue := range cues[line[0]] {
		rest, ok := strings.CutPrefix(line, cue)
		if !ok || (rest != "" && 'a' <= rest[0] && rest[0] <= 'z') {
			continue
		}
		rest = strings.TrimSpace(rest)
		several := strings.Contains(cue, " ")
		if strings.Trim(rest, ":.…-–!») ") == "" || (several || linked) && rest[0] == ':' || several && (linked || len(rest) <= 3*label/2) {
			return true
		}
	}
	return false
}

// isCredit reports whether a line names the maker of a picture, at its start or its end.
func isCredit(line string) bool {
	for _, credit := range credits {
		i := strings.LastIndex(line, credit)
		if i >= 0 && len(line)-i <= sentence && (i == 0 || strings.ContainsAny(line[max(i-2, 0):i], "(.|/") || credit == "©") {
			return true
		}
	}
	return false
}

// strikeCues strikes an article's lines that are cues or credits. A small box
// that starts with a cue goes whole.
func (p *page) strikeCues(root int) {
	t := p.tree
	var doomed []int
	t.visit(root, func(i int, e *element) {
		isLine := dom.IsBlock(e.tag()) && (e.own.text > 0 || e.tag() == atom.P || e.own.headings > 0 || t.isOneRun(i))
		if !isLine || e.total.text == 0 || e.total.text > paragraph || e.total.exhibits+e.total.titles > 0 || e.isTablePart() || i == p.start {
			return
		}
		line, _ := dom.ShortText(e.node, 3*paragraph)
		line = strings.ToLower(line)
		if e.tag() != atom.Li && isCue(line, e.total.link > 0) && (e.own.headings == 0 || !t.headsText(i)) {
			for box := e.parent; box != root && t[box].from == e.from && t[box].total.link > 0 && t[box].total.prose < paragraph; {
				i, box = box, t[box].parent
			}
			doomed = append(doomed, i)
		} else if e.total.images == 0 && isCredit(line) {
			doomed = append(doomed, i)
		}
	})
	for _, i := range doomed {
		t[i].fate = pruned
		if next := t[i].end; next < t[t[i].parent].end && t[next].total.link > 0 && t[next].total.link == t[next].total.text {
			t[next].fate = pruned // the links that it announces
		}
	}
	t.sum()
}

// isOneRun reports whether all of an element's text is in one inline element.
func (t tree) isOneRun(i int) bool {
	return i+1 < t[i].end && !dom.IsBlock(t[i+1].tag()) && t[i+1].total.text == t[i].total.text
}

// headsText reports whether a heading is followed by a paragraph of the text.
func (t tree) headsText(i int) bool {
	next := t[i].end
	return next < t[t[i].parent].end && t[next].tag() == atom.P && t[next].own.prose >= sentence
}

// strikeColophon strikes the few paragraphs that an article's only rule sets
// apart at its end, which are about its publisher. Notes stand there too, and stay.
func (p *page) strikeColophon(root int) {
	t := p.tree
	rule, rules := 0, 0
	t.visit(root, func(i int, e *element) {
		if e.tag() == atom.Hr && e.from > t[root].from {
			rule, rules = i, rules+1
		}
	})
	if rules != 1 {
		return
	}
	var after size
	var lines []int
	t.visit(root, func(i int, e *element) {
		if i > rule && e.parent < rule {
			after.add(e.total)
			lines = append(lines, i)
		}
	})
	text := p.letters[t[rule].to:t[root].to]
	isNote := len(text) == 0 || text[0] <= '9' || bytes.HasPrefix(text, []byte("ps")) || bytes.HasPrefix(text, []byte("update")) ||
		bytes.HasPrefix(text, []byte("correction")) || bytes.HasPrefix(text, []byte("note"))
	for i := rule; i < t[root].end; i++ {
		tag := t[i].tag()
		isNote = isNote || t[i].hints&isCallout != 0 || tag == atom.Ol || tag == atom.Table || tag == atom.Sup
	}
	if isNote || after.headings+after.exhibits > 0 || after.text > 3*paragraph || share(after.text, t[root].total.text) > 0.3 {
		return
	}
	for _, i := range lines {
		t[i].fate = pruned
	}
	t.sum()
}
