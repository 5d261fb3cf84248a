package scout

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/bowmark/bowmark/internal/document/dom"
	"github.com/bowmark/bowmark/internal/learn/compile"
	"github.com/bowmark/bowmark/internal/learn/recipe"
	"github.com/bowmark/bowmark/internal/learn/response"
)

var (
	saysSearch = regexp.MustCompile(`(?i)(^|[^e]|[^r]e)search|\bfind\b|look ?up|such(e|en|begriff)|cherch|busca|búsqueda|pesquis|` +
		`cerca\b|zoek|szukaj|hled[aá]|\bsök|\bsøg|\bsøk|\bhaku\b|\bhae\b|keres|\bcaut[aă]|\bara(ma)?\b|\bcari\b|tìm|поиск|найти|` +
		`искать|пошук|αναζήτηση|搜索|搜尋|検索|검색|ค้นหา|بحث|جستجو|חיפוש|खोज`)
	saysFilter = regexp.MustCompile(`(?i)filt(er|r)|筛选|фильтр`)
	// saysOther matches the words of what is sent for its own sake.
	saysOther = regexp.MustCompile(`\b((un)?subscri\w+|newsletter|sign ?(up|in|on|out)|log ?(in|on|out|off)|register|saved?|add|create|` +
		`delete|remove|update|send|comment|reply|contact|checkout|buy|pay|vote|alert|notify|invite|join|redeem|coupon|upload|` +
		`rename|replace|abonn\w+|anmeld\w+|suscri\w+|inscrire|speichern|loschen|enregistrer|supprimer|guardar|eliminar)\b`)
	saysSettings = regexp.MustCompile(`\b(config\w*|settings?|preferences?|prefs|apply|set|change|edit|einstellungen|parametres)\b`)
	holdsNames   = regexp.MustCompile(`\b(name|title|subject|titel|titre|nom|nombre|titulo)\b`)
	holdsNumbers = regexp.MustCompile(`\b(id|no|number|date|year|from|to|min|max|price|amount|zip|limit|page)\b`)
	camelHump    = regexp.MustCompile(`([a-z])([A-Z])`)
)

const (
	// queryNames are the usual names of a search's field.
	queryNames = "q s k query keyword keywords kw term terms wd"
	// verbNames are those of the fields in which a request says what it is for.
	verbNames  = "action do cmd command op operation task act"
	routeNames = verbNames + " route controller"
	textField  = "input:not([type]), input[type=''], input[type=text i], input[type=search i], textarea"
	submitter  = "button:not([type]), button[type=submit i], input[type=submit i], input[type=image i]"
)

func isAny(word, words string) bool { return slices.Contains(strings.Fields(words), word) }

// attrs joins the values of some attributes.
func attrs(n *html.Node, names string) string {
	var values []string
	for name := range strings.FieldsSeq(names) {
		values = append(values, dom.Attr(n, name))
	}
	return strings.Join(values, " ")
}

// isOther reports whether a name or a label is that of something else than a search.
func isOther(text string) bool {
	return saysOther.MatchString(plainWords(text))
}

// plainWords returns the words of a text or of an identifier, in lower case and without accents.
func plainWords(text string) string {
	return recipe.Slug(camelHump.ReplaceAllString(text, "$1 $2"), " ")
}

// labelOf returns all that tells a person what a button or a link is for.
func labelOf(control *goquery.Selection) string {
	if control.Length() == 0 {
		return ""
	}
	return dom.OneLine(response.Clip(control.Text(), 60) + " " + attrs(control.Nodes[0], "value aria-label title alt"))
}

// box is a field that is marked as one for searching.
type box struct {
	field *goquery.Selection
	// form and button, its default one, may be empty.
	form, button *goquery.Selection
	method       string
	// action is nil if only a script can send the form.
	action *url.URL
	// searchForm reports that the form as a whole says that sending it searches.
	searchForm bool
	score      int
	// oneOf is the field's label, if only its form is marked and that has other fields like it.
	oneOf string
}

// boxesOf returns the search fields of a page that match a selector too, the likeliest first.
func boxesOf(page *response.Answer, among string) (boxes []*box) {
	fields := page.Doc().Find(textField).Filter(among).Not("[disabled], [readonly], template *")
	for _, field := range fields.Slice(0, min(fields.Length(), maxFields)).EachIter() {
		b := newBox(page, field)
		if b.score = b.marks(page); b.score > 0 && !b.doesMore() {
			boxes = append(boxes, b)
		}
	}
	slices.SortStableFunc(boxes, func(a, b *box) int { return b.score - a.score })
	// Where a form has a marked field, its others only narrow the search.
	var chosen []*box
	for _, b := range boxes {
		if b.oneOf == "" || !slices.ContainsFunc(chosen, func(o *box) bool { return o.oneOf == "" && o.form.IsSelection(b.form) }) {
			chosen = append(chosen, b)
		}
	}
	return chosen
}

// marked is the score of a field that itself says that it is for a search.
const marked = 8

// maxFields is how many of a page's fields are looked at.
const maxFields = 200

func withAttr(all *goquery.Selection, name, value string) *goquery.Selection {
	return all.FilterFunction(func(_ int, s *goquery.Selection) bool { return value != "" && s.AttrOr(name, "") == value })
}

func newBox(page *response.Answer, field *goquery.Selection) *box {
	b := &box{field: field, form: field.Closest("form")}
	if id, ok := field.Attr("form"); ok {
		b.form = withAttr(page.Doc().Find("form"), "id", id).First()
	}
	b.button = b.form.Find(submitter).First()
	b.method = http.MethodGet
	if strings.EqualFold(b.button.AttrOr("formmethod", b.form.AttrOr("method", "")), http.MethodPost) {
		b.method = http.MethodPost
	}
	if b.form.Length() > 0 && field.AttrOr("name", "") != "" {
		b.action = page.URL
		if action := b.button.AttrOr("formaction", b.form.AttrOr("action", "")); action != "" {
			b.action = page.Resolve(action)
		}
		if b.action != nil && !dom.IsWeb(b.action.String()) {
			b.action = nil
		}
	}
	if b.action != nil {
		// On a search page, any form may post to the page's own address.
		byAddress := saysSearch.MatchString(verbsOf(b.action)) &&
			(!saysSearch.MatchString(verbsOf(page.URL)) || saysSearch.MatchString(attrs(b.form.Nodes[0], "id class name")))
		b.searchForm = byAddress || saysSearch.MatchString(labelOf(b.button)) || b.form.Is("[role=search], search *")
	}
	return b
}

// label returns the field's label or, in a table, the first cell of its row.
func (b *box) label(page *response.Answer) string {
	label := withAttr(page.Doc().Find("label"), "for", b.field.AttrOr("id", "")).AddSelection(b.field.Closest("label"))
	if first := b.field.Closest("tr").Children().First(); label.Length() == 0 && first.Find(textField).Length() == 0 {
		label = first
	}
	return response.Clip(response.TextOf(label), 80)
}

// marks weighs the signs that the field is a search's. A usual name is not enough for a form that posts.
func (b *box) marks(page *response.Answer) (score int) {
	n, label := b.field.Nodes[0], b.label(page)
	own := attrs(n, "type role name id class placeholder aria-label title data-testid") + " " + label
	around := labelOf(b.neighbour())
	parents := b.field.ParentsUntil("body").Nodes
	if parents = parents[:min(len(parents), 2)]; b.form.Length() > 0 {
		around, parents = labelOf(b.button), b.form.Nodes
	}
	for _, parent := range parents {
		around += " " + attrs(parent, "id class name aria-label")
	}
	alone, gets := b.form.Find(textField).Length() <= 1, b.method == http.MethodGet
	if saysSearch.MatchString(own) {
		score += marked
	}
	if saysSearch.MatchString(attrs(n, "placeholder aria-label") + " " + label) {
		score++
	}
	if isAny(strings.ToLower(dom.Attr(n, "name")), queryNames) && (score > 0 || gets || b.searchForm) {
		score += 4
	}
	if saysFilter.MatchString(own) && gets && score == 0 {
		score += 2
	}
	unmarked := score == 0
	if b.searchForm || b.field.Closest("search, [role=search]").Length() > 0 || saysSearch.MatchString(around) && (alone || gets) {
		score += 4
	}
	if !unmarked || alone || score == 0 {
		return score
	}
	// Of a form with a field for each column, a name is the likeliest to hold words, and a number holds none.
	b.oneOf = cmp.Or(label, dom.Attr(n, "name"))
	switch words := plainWords(label + " " + dom.Attr(n, "name")); {
	case holdsNames.MatchString(words):
		return score + 1
	case holdsNumbers.MatchString(words):
		return 0
	}
	return score
}

// neighbour returns the first button after the field and near it, which may be empty.
func (b *box) neighbour() *goquery.Selection {
	const buttons = "button, input[type=button i], input[type=submit i], [role=button]"
	var after *goquery.Selection
	for _, after = range []*goquery.Selection{b.field.Next(), b.field.Next().Next(), b.field.Parent().Not("body").Next()} {
		if after.Is(buttons) {
			return after
		}
		if after.Has(buttons).Length() > 0 {
			break
		}
	}
	return after.Find(buttons).First()
}

// doesMore reports whether sending the field could be anything but a search, whatever marks it has.
func (b *box) doesMore() bool {
	n := b.field.Nodes[0]
	// "Search a contact" is a search, and "Add a contact" is none.
	prompt := attrs(n, "type name id placeholder aria-label title autocomplete inputmode")
	if isOther(dom.Attr(n, "name")) || (isOther(prompt) || strings.Contains(strings.ToLower(prompt), "mail")) &&
		!saysSearch.MatchString(attrs(n, "name id placeholder aria-label title")) {
		return true
	}
	// An area is for writing in, unless all else says that it is for a search.
	if n.Data == "textarea" && !b.searchForm && !saysSearch.MatchString(prompt) {
		return true
	}
	if b.form.Length() == 0 {
		return false
	}
	if b.method == http.MethodPost && b.postsMore() {
		return true
	}
	unfilled := b.form.Find(textField + ", input[type=email i]").Filter("[required]:not([value])").NotSelection(b.field)
	if b.form.Find("input[type=password i], input[type=file i]").Length()+unfilled.Length() > 0 ||
		isOther(labelOf(b.button)+" "+b.button.AttrOr("name", "")) || isOther(attrs(b.form.Nodes[0], "id name")) {
		return true
	}
	for _, hidden := range b.form.Find("input[type=hidden i]").Nodes {
		name, value := strings.ToLower(dom.Attr(hidden, "name")), dom.Attr(hidden, "value")
		if isAny(name, verbNames) && isOther(value) || name == "_method" && !isAny(strings.ToLower(value), "get post") {
			return true
		}
	}
	action := cmp.Or(b.action, &url.URL{Path: b.form.AttrOr("action", "")})
	return namesOther(action)
}

// postsMore is doesMore for what only a form that posts is suspected of. A field that is named for
// searching may be one of a page of settings.
func (b *box) postsMore() bool {
	marks := labelOf(b.button) + " " + attrs(b.form.Nodes[0], "id class name action")
	return b.form.Find("input[type=email i], input[type=tel i]").Length() > 0 || saysSettings.MatchString(plainWords(marks)) ||
		!b.searchForm && (b.form.Find(textField).Length() > 1 || b.form.Find("input[type=checkbox i], select").Length() > maxOptions)
}

// maxOptions is the most lists and checkboxes beside a box whose form does not say what it is for.
const maxOptions = 3

// verbsOf returns the parts of an address that say what it is for.
func verbsOf(u *url.URL) string {
	verbs := path.Base(u.Path)
	for name, values := range queryOf(u) {
		if isAny(strings.ToLower(name), routeNames) {
			verbs += " " + strings.Join(values, " ")
		}
	}
	return verbs
}

// namesOther reports whether an address says that it is for something else than a search or a page.
func namesOther(u *url.URL) bool {
	return isOther(verbsOf(u)) || compile.IntentOf(http.MethodGet, u, "", nil) == compile.Writes
}
