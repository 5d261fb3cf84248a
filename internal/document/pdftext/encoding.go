package pdftext

import (
	"bytes"
	"encoding/hex"
	"html"
	"iter"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/unicode/norm"

	"github.com/bowmark/bowmark/internal/document/symbol"
)

// standardUpper is Adobe's standard encoding from code 161 on. A space is a code that it leaves out.
const standardUpper = "¡¢£⁄¥ƒ§¤'“«‹›ﬁﬂ –†‡· ¶•‚„”»…‰ ¿ `´ˆ˜¯˘˙¨ ˚¸ ˝˛ˇ—                Æ ª    ŁØŒº     æ   ı  łøœß"

// texLigatures are where TeX's two text encodings keep their ligatures. Its bitmap fonts name no glyph.
var texLigatures = map[int]string{
	11: "ff", 12: "fi", 13: "fl", 14: "ffi", 15: "ffl",
	16: "“", 17: "”", 21: "–", 22: "—", 27: "ff", 28: "fi", 29: "fl", 30: "ffi", 31: "ffl",
}

// baseEncoding yields the codes of a named encoding with their text. A font that names none has its own, or the standard one.
func baseEncoding(name, fontName, subtype string) iter.Seq2[int, string] {
	decode := charmap.Windows1252.DecodeByte
	if _, family, isSubset := strings.Cut(fontName, "+"); isSubset {
		fontName = family
	}
	switch own := symbol.Font(fontName); {
	case own != nil:
		decode = own
	case name == "MacRomanEncoding":
		decode = charmap.Macintosh.DecodeByte
	case name == "StandardEncoding", name == "" && subtype == "Type1":
		upper := []rune(standardUpper)
		decode = func(code byte) rune {
			if i := int(code) - 161; i >= 0 && i < len(upper) && upper[i] != ' ' {
				return upper[i]
			}
			return charmap.Windows1252.DecodeByte(code)
		}
	}
	return func(yield func(int, string) bool) {
		for code := range 256 {
			r := decode(byte(code))
			if (!unicode.IsControl(r) || r == '\t' || r == '\n' || r == '\r') && r != utf8.RuneError && !yield(code, string(r)) {
				return
			}
		}
	}
}

// charsetOf returns a decoder for a predefined CMap whose codes are those of a character set.
func charsetOf(cmapName string) (_ *encoding.Decoder, doubleByte bool) {
	for _, known := range [][2]string{
		{"UCS2", "utf-16be"}, {"UTF16", "utf-16be"}, {"RKSJ", "shift_jis"}, {"GB", "gbk"}, {"B5", "big5"}, {"KSC", "euc-kr"}, {"EUC", "euc-jp"},
	} {
		if strings.Contains(cmapName, known[0]) {
			charset, _ := htmlindex.Get(known[1]) // the names are all in the index
			return charset.NewDecoder(), known[1] != "utf-16be"
		}
	}
	return nil, false
}

func decodeUTF16(s []byte) string {
	if len(s) == 1 {
		return string(rune(s[0]))
	}
	units := make([]uint16, len(s)/2)
	for i := range units {
		units[i] = uint16(codeOf(s[2*i : 2*i+2]))
	}
	return string(utf16.Decode(units))
}

// decodeText decodes a text string, which is in UTF-16 or UTF-8 after a byte order mark, and else in PDFDocEncoding.
func decodeText(s []byte) string {
	const maxString = 1 << 20
	s = s[:min(len(s), maxString)]
	text := ""
	if units, ok := bytes.CutPrefix(s, []byte("\xfe\xff")); ok {
		text = decodeUTF16(units)
	} else {
		text, _ = types.HexLiteralToString(types.HexLiteral(hex.EncodeToString(s))) // what is not valid has no text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r' || r == '\n':
			return '\n'
		case unicode.IsControl(r) && r != '\t':
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// plainText gives the letters for ligatures and for the shaped forms of Arabic and Hebrew, and drops control characters.
func plainText(text string) string {
	if len(text) == 1 && text[0] >= ' ' && text[0] <= '~' {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case r >= 0xFB00 && r <= 0xFDFF, r >= 0xFE70 && r <= 0xFEFC:
			out.WriteString(strings.TrimSpace(norm.NFKC.String(string(r))))
		case r >= 0x2F00 && r <= 0x2FD5: // fonts share a glyph between a radical and its ideograph, and name the radical
			out.WriteString(norm.NFKC.String(string(r)))
		case r == '\t', r == '\n', r == '\r', r == '\u00a0':
			out.WriteByte(' ')
		case !unicode.IsControl(r) && r != '\ufeff':
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isPrivate(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.Is(unicode.Co, r)
}

// isNamedByCode reports whether a glyph's name is a letter or two and then its own code, as in "a65" or "G41".
func isNamedByCode(name string, code int) bool {
	digits := strings.TrimLeftFunc(name, unicode.IsLetter)
	return digits == strconv.Itoa(code) || len(name) == 3 && strings.EqualFold(name[1:], hex.EncodeToString([]byte{byte(code)}))
}

// glyphText returns the text for a glyph's name, or "". It follows the rules of the Adobe Glyph List: what follows a period
// names a variant, and underscores join the parts of a ligature.
func glyphText(name string) string {
	const maxName = 127
	name, _, _ = strings.Cut(name[:min(len(name), maxName)], ".")
	text := ""
	for part := range strings.SplitSeq(name, "_") {
		letters := partText(part)
		if letters == "" {
			return ""
		}
		text += letters
	}
	return text
}

func partText(name string) string {
	if text := glyphNames()[name]; text != "" {
		return text
	}
	if name == "" || len(name) == 1 && unicode.IsLetter(rune(name[0])) {
		return name
	}
	if digits, ok := strings.CutPrefix(name, "uni"); ok && len(digits)%4 == 0 {
		if units, err := hex.DecodeString(digits); err == nil {
			return decodeUTF16(units)
		}
	}
	if code, err := strconv.ParseUint(name[1:], 16, 21); err == nil && name[0] == 'u' && len(name) >= 5 {
		return string(rune(code))
	}
	if mark := accentNames[name[1:]]; mark != "" {
		return norm.NFC.String(name[:1] + mark)
	}
	for _, variant := range []string{"small", "oldstyle", "superior", "inferior", "big", "Big", "bigg", "Bigg", "text", "display", "wide"} {
		if base, ok := strings.CutSuffix(name, variant); ok && base != "" {
			if variant == "small" {
				base = strings.ToLower(base)
			}
			return partText(base)
		}
	}
	// HTML took its names for Greek letters and many signs from the same tradition.
	if text := html.UnescapeString("&" + name + ";"); len(name) > 2 && utf8.RuneCountInString(text) == 1 {
		return text
	}
	return ""
}

var accentNames = map[string]string{
	"grave": "\u0300", "acute": "\u0301", "circumflex": "\u0302", "tilde": "\u0303", "macron": "\u0304", "breve": "\u0306",
	"dotaccent": "\u0307", "dot": "\u0307", "dieresis": "\u0308", "hookabove": "\u0309", "ring": "\u030a", "hungarumlaut": "\u030b",
	"dblacute": "\u030b", "caron": "\u030c", "horn": "\u031b", "dotbelow": "\u0323", "commaaccent": "\u0327", "cedilla": "\u0327",
	"ogonek": "\u0328",
}

// glyphNames holds the names that follow no rule.
var glyphNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{"space": " ", "nbspace": " ", "nonbreakingspace": " "}
	words := strings.Fields(irregularNames)
	for i := 0; i+1 < len(words); i += 2 {
		names[words[i]] = words[i+1]
	}
	// These alphabets are numbered in their order.
	for first, letters := range map[int]string{
		10017: "АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯҐЂЃЄЅІЇЈЉЊЋЌЎ", 10145: "Џ",
		10065: "абвгдеёжзийклмнопрстуфхцчшщъыьэюяґђѓєѕіїјљњћќў", 10193: "џ",
		57664: "אבגדהוזחטיךכלםמןנסעףפץצקרשת", 57409: "ءآأؤإئابةتثجحخدذرزسشصضطظعغ", 57440: "ـفقكلمنهوىي", 57470: "ه", 61352: "№",
	} {
		for i, letter := range []rune(letters) {
			names["afii"+strconv.Itoa(first+i)] = string(letter)
		}
	}
	return names
})

const irregularNames = `zero 0 one 1 two 2 three 3 four 4 five 5 six 6 seven 7 eight 8 nine 9 exclam ! quotedbl " numbersign # dollar $
percent % ampersand & quotesingle ' parenleft ( parenright ) asterisk * plus + comma , hyphen - period . slash / colon : semicolon ; less <
equal = greater > question ? at @ bracketleft [ backslash \ bracketright ] asciicircum ^ underscore _ braceleft { bar | braceright }
asciitilde ~ quoteleft ‘ quoteright ’ quotedblleft “ quotedblright ” quotesinglbase ‚ quotedblbase „ guillemotleft « guillemotright »
guillemetleft « guillemetright » guilsinglleft ‹ guilsinglright › endash – emdash — figuredash ‒ sfthyphen - softhyphen - ellipsis …
exclamdown ¡ questiondown ¿ sterling £ currency ¤ Euro € florin ƒ brokenbar ¦ section § paragraph ¶ copyright © registered ® trademark ™
ordfeminine ª ordmasculine º logicalnot ¬ degree ° plusminus ± multiply × periodcentered · onequarter ¼ onehalf ½ threequarters ¾
onesuperior ¹ twosuperior ² threesuperior ³ daggerdbl ‡ perthousand ‰ fraction ⁄ minute ′ second ″ numero № visiblespace ␣
ff ff fi fi fl fl ffi ffi ffl ffl ft ft fj fj st st ct ct tt tt ti ti Th Th IJ IJ ij ij AE Æ ae æ OE Œ oe œ germandbls ß Germandbls SS
Eth Ð Thorn Þ Oslash Ø oslash ø Lslash Ł lslash ł Dcroat Đ dcroat đ Hbar Ħ hbar ħ Tbar Ŧ tbar ŧ Eng Ŋ dotlessi ı dotlessj ȷ longs ſ
Scommaaccent Ș scommaaccent ș Tcommaaccent Ț tcommaaccent ț Ldot Ŀ ldot ŀ schwa ə
acute ´ circumflex ˆ tilde ˜ macron ¯ breve ˘ dotaccent ˙ dieresis ¨ ring ˚ hungarumlaut ˝ caron ˇ cedilla ¸ ogonek ˛
mu μ nu ν xi ξ pi π Mu Μ Nu Ν Xi Ξ Pi Π sigma1 ς phi1 ϕ theta1 ϑ omega1 ϖ epsilon1 ϵ rho1 ϱ pi1 ϖ
alphatonos ά epsilontonos έ etatonos ή iotatonos ί omicrontonos ό upsilontonos ύ omegatonos ώ iotadieresis ϊ upsilondieresis ϋ
Alphatonos Ά Epsilontonos Έ Etatonos Ή Iotatonos Ί Omicrontonos Ό Upsilontonos Ύ Omegatonos Ώ
notequal ≠ lessequal ≤ greaterequal ≥ approxequal ≈ equivalence ≡ congruent ≅ similar ∼ similarequal ≃ proportional ∝ infinity ∞
lessmuch ≪ greatermuch ≫ partialdiff ∂ summation ∑ product ∏ integral ∫ contintegral ∮ radical √ gradient ∇ minusplus ∓
element ∈ notelement ∉ owner ∋ suchthat ∋ union ∪ intersection ∩ propersubset ⊂ propersuperset ⊃ reflexsubset ⊆ reflexsuperset ⊇
universal ∀ existential ∃ logicaland ∧ logicalor ∨ perpendicular ⊥ latticetop ⊤ turnstileleft ⊢ asteriskmath ∗ dotmath ⋅ openbullet ◦
circleplus ⊕ circlemultiply ⊗ circledot ⊙ circlecopyrt ◯ angleleft ⟨ angleright ⟩ angbracketleft ⟨ angbracketright ⟩ bardbl ∥
floorleft ⌊ floorright ⌋ ceilingleft ⌈ ceilingright ⌉ arrowleft ← arrowright → arrowup ↑ arrowdown ↓ arrowboth ↔ arrowdblleft ⇐
arrowdblright ⇒ arrowdblboth ⇔ lscript ℓ weierstrass ℘ Rfractur ℜ Ifractur ℑ precedes ≺ follows ≻ negationslash / vextendsingle |
vextenddouble ∥ vector → hat ˆ squaresolid ■ filledbox ■ circle ○ club ♣ heart ♥ spade ♠ ` + "grave `"
