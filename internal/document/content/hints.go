package content

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// hint is what an element's tag and attributes say that it is.
type hint uint32

const (
	isHidden    hint = 1 << iota
	isFurniture      // menus, footers, dialogs, advertisements and the like
	isComments       // furniture under an article, but the point of a thread
	isTrim           // bylines, galleries, tags: the edges of an article
	isHeader         // the site's, which is furniture, or the content's own
	isMain
	isBody // named as the text of an article
	isCaption
	isProfile // what a thread says of each writer
	isReview
	isControl // buttons, labels and forms
	isEdge    // furniture that no wrapper of the content is named after
	isPanel   // hidden only until it is opened
	isOpener  // a control that opens a panel
	isCallout // a warning, a tip or a note, though its tag be aside or footer
	isLead    // the summary of an article, this one or another
	isImage
	isOverlay // furniture that is shown over the text, wherever it stands

	namedFurniture // isFurniture is from its class or id, not only from its tag or role
	namedByID      // only its id says what it is
)

func hintsOf(n *html.Node, inCode bool) hint {
	h := tagHint(n.DataAtom)
	var byClass, byID hint
	for _, a := range n.Attr {
		switch a.Key {
		case "class":
			if !inCode {
				byClass = nameHints(a.Val)
			}
		case "id":
			if strings.HasPrefix(a.Val, "S:") { // streamed content that found no place
				h |= isPanel
			}
			// A section's id is usually its heading, which may say anything.
			if !inCode && n.DataAtom != atom.Section && n.DataAtom != atom.Span && !isHeadingOrTerm(n.DataAtom) {
				byID = nameHints(a.Val)
			}
		case "role":
			h |= roleHint(a.Val)
		case "itemprop":
			h |= propertyHint(a.Val)
		case "aria-modal":
			h |= isFurniture | isOverlay
		case "aria-controls", "aria-expanded", "data-toggle", "data-bs-toggle":
			h |= isOpener
		case "hidden":
			if a.Val != "until-found" {
				h |= isHidden
			}
		case "style":
			if hides(a.Val) {
				h |= isHidden
			}
		}
	}
	if (byClass|byID)&isFurniture != 0 {
		h |= namedFurniture
	}
	if (h|byClass)&(isFurniture|isComments|isTrim|isReview|isProfile) == 0 && byID != 0 {
		h |= namedByID
	}
	return h | byClass | byID
}

func isHeadingOrTerm(tag atom.Atom) bool {
	switch tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Dt, atom.Pre, atom.Code:
		return true
	}
	return false
}

func hides(style string) bool {
	if !strings.Contains(style, "none") && !strings.Contains(style, "hidden") {
		return false
	}
	style = strings.ToLower(strings.ReplaceAll(style, " ", ""))
	return strings.Contains(style, "display:none") || strings.Contains(style, "visibility:hidden")
}

func tagHint(tag atom.Atom) hint {
	switch tag {
	case atom.Dialog:
		return isFurniture | isEdge | isOverlay
	case atom.Nav, atom.Footer:
		return isFurniture | isEdge
	case atom.Aside:
		return isFurniture
	case atom.Button, atom.Label, atom.Form:
		return isControl
	case atom.Header:
		return isHeader
	case atom.Figcaption:
		return isCaption
	case atom.Main:
		return isMain
	}
	return 0
}

func roleHint(role string) hint {
	switch role {
	case "navigation", "banner", "contentinfo", "complementary", "menu", "menubar", "search", "toolbar":
		return isFurniture
	case "dialog", "alertdialog", "tooltip":
		return isFurniture | isOverlay
	case "note", "doc-footnote", "doc-endnote", "doc-endnotes", "doc-noteref", "doc-tip", "doc-notice", "doc-example":
		return isCallout
	case "button":
		return isControl
	case "main":
		return isMain
	case "tabpanel", "region":
		return isPanel
	}
	return 0
}

func propertyHint(property string) hint {
	switch property {
	case "articleBody":
		return isBody
	case "author", "datePublished", "dateModified", "caption":
		return isTrim
	}
	return 0
}

// nameHints reads a list of class names, or an id.
func nameHints(names string) (h hint) {
	for name := range strings.FieldsSeq(names) {
		switch name {
		case "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only",
			"screenreader", "show-for-sr", "a11y-hidden", "offscreen", "off-screen":
			h |= isFurniture | isOverlay
		default:
			h |= wordHints(name)
		}
	}
	return h
}

// wordHints reads one name, such as "site-footer" or "shareBar", word by word.
func wordHints(name string) (h hint) {
	var buf [16]byte
	var previous role
	first := true
	for i := 0; i < len(name); {
		n := 0
		for ; i < len(name); i++ {
			c := name[i]
			if c == ':' || c == '[' {
				return 0 // a utility class
			}
			upper := 'A' <= c && c <= 'Z'
			if !upper && (c < 'a' || c > 'z') {
				i++
				break
			}
			if upper && n > 0 && name[i-1] >= 'a' {
				break
			}
			if n < len(buf) {
				buf[n] = c | 0x20
				n++
			}
		}
		word, r := wordHint(buf[:n])
		switch {
		case r == state, r == taxonomy && first && i < len(name):
			return h
		case r == body && previous == article:
			h |= isBody
		}
		h, previous, first = h|word, r, false
	}
	return h
}

// role is what a word does to the words after it.
type role uint8

const (
	state    role = iota + 1 // "has-sidebar" is no sidebar
	taxonomy                 // nor is "category-social" a share bar
	article
	body
)

func wordHint(word []byte) (hint, role) {
	switch string(word) {
	case "nav", "navbar", "navigation", "menu", "megamenu", "submenu", "subnav", "topbar", "masthead", "toolbar",
		"sidebar", "breadcrumb", "breadcrumbs", "pagination", "pager", "skip", "toc", "navi",
		"share", "sharing", "sharedaddy", "social", "socials", "login",
		"relacionados", "related", "recirc", "recirculation", "similar", "relatedposts",
		"recommended", "recommendations", "trending", "popular", "upsell",
		"filter", "filters", "facet", "facets", "minicart", "editsection", "noprint":
		return isFurniture, 0
	case "modal", "popup", "popover", "drawer", "offcanvas", "dropdown", "tooltip", "newsletter", "subscribe", "signup", "copyright",
		"ad", "ads", "advert", "advertisement", "advertising", "adsense", "sponsored", "outbrain", "taboola", "werbung", "anzeige":
		return isFurniture | isOverlay, 0
	case "comment", "comments", "disqus", "respond", "commentlist", "kommentare", "comentarios", "commentaires":
		return isComments, 0
	case "byline", "author", "credit", "credits", "meta", "metadata", "postmetadata", "tags", "date", "timestamp", "dateline",
		"bio", "disclaimer", "rollover", "promo", "cta", "gallery", "slideshow", "print", "rating", "ratings":
		return isTrim, 0
	case "teaser":
		return isTrim | isLead, 0
	case "note", "notes", "tip", "hint", "warning", "danger", "caution", "important", "admonition", "callout", "alert",
		"footnote", "footnotes", "endnote", "endnotes", "sidenote":
		return isCallout, 0
	case "btn", "button":
		return isControl, 0
	case "footer", "cookie", "cookies", "consent", "gdpr", "onetrust", "signature":
		return isFurniture | isEdge, 0
	case "caption", "cutline", "bildunterschrift":
		return isCaption, 0
	case "image", "img", "photo", "picture", "figure", "bild", "foto":
		return isImage, 0
	case "userinfo", "postprofile", "extras", "badge", "badges", "reactions", "actions", "controls", "stats":
		return isProfile, 0
	case "review", "reviews":
		return isReview, 0
	case "header":
		return isHeader, 0
	case "accordion", "faq", "tab", "tabs", "collapse", "collapsible", "toggle":
		return isPanel, 0
	case "has", "with", "no", "is", "without", "not":
		return 0, state
	case "category", "tag":
		return 0, taxonomy
	case "article", "entry", "story", "post":
		return 0, article
	case "body", "content", "text":
		return 0, body
	}
	// Some words are telling even when they are run together with another.
	for _, stem := range [...]string{"sidebar", "breadcrumb", "newsletter"} {
		if len(word) > len(stem) && string(word[:len(stem)]) == stem {
			return isFurniture, 0
		}
	}
	if stem := "teaser"; len(word) > len(stem) && (string(word[:len(stem)]) == stem || string(word[len(word)-len(stem):]) == stem) {
		return isTrim | isLead, 0
	}
	return 0, 0
}
