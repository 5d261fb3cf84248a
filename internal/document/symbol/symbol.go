// Package symbol knows the fonts that put signs at the codes of letters. PDFs and Word files name such a font and give only the code.
package symbol

import (
	"strings"
	"unicode/utf8"
)

// Font returns the decoder of a symbol font, or nil if the name is of another font.
// The decoder gives [utf8.RuneError] for a code that it does not know.
func Font(name string) func(code byte) rune {
	name, _, _ = strings.Cut(name, ",") // a style may follow
	switch name {
	case "Symbol", "SymbolMT":
		return table(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
			"€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭")
	case "ZapfDingbats":
		return zapfDingbats
	case "Wingdings", "Wingdings-Regular":
		return wingdings
	}
	return nil
}

// table returns a decoder for the characters from code 32 on, and from code 160 on.
func table(low, high string) func(byte) rune {
	halves := [2][]rune{[]rune(low), []rune(high)}
	return func(code byte) rune {
		if half, i := halves[code>>7], int(code&0x7F)-' '; i >= 0 && i < len(half) {
			return half[i]
		}
		return utf8.RuneError
	}
}

// zapfDingbats relies on Unicode's block of dingbats, which keeps the font's order but for signs that it already had elsewhere.
func zapfDingbats(code byte) rune {
	if i := strings.IndexByte(" %*+Hlnstuw\xa8\xa9\xaa\xab\xd5\xd6\xd7", code); i >= 0 {
		return []rune(" ☎☛☞★●■▲▼◆◗♣♦♥♠→↔↕")[i]
	}
	switch {
	case code > ' ' && code <= '~':
		return 0x2700 + rune(code-' ')
	case code >= 172 && code <= 181:
		return '①' + rune(code-172)
	case code > 160 && code < 255:
		return 0x2760 + rune(code-160)
	}
	return utf8.RuneError
}

// wingdings knows the bullets, boxes and arrows, which are what documents use of the font.
func wingdings(code byte) rune {
	if i := strings.IndexByte(" (*JLlmnopqruvx\x9f\xa1\xa7\xa8\xab\xd8\xdf\xe0\xe8\xf0\xfb\xfc\xfd\xfe", code); i >= 0 {
		return []rune(" ☎✉☺☹●❍■□□❑❒◆❖⌧•○▪☐★➢←→➔⇨✗✓☒☑")[i]
	}
	return utf8.RuneError
}
