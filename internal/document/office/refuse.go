package office

import (
	"bytes"
	"strings"

	"github.com/bowmark/bowmark/reach/fault"
)

// compoundSignature starts the container of the formats from before 2007, and of every encrypted Office file.
const compoundSignature = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

// compoundRefusal tells what a compound file is from the names of its streams.
func compoundRefusal(data []byte) error {
	const entrySize = 128
	// Its directory's entries are aligned, and start with a name in UTF-16. An embedded file's streams come after the file's own.
	first := func(names ...string) string {
		wide := make([][]byte, len(names))
		for i, name := range names {
			wide[i] = []byte(strings.Join(strings.Split(name, ""), "\x00") + "\x00\x00\x00")
		}
		for at := 0; at < len(data); at += entrySize {
			for i := range wide {
				if bytes.HasPrefix(data[at:], wide[i]) {
					return names[i]
				}
			}
		}
		return ""
	}
	old := func(program, extension string) error {
		return fault.New(fault.Unsupported, "the document is in the old binary format of %s (.%s), which cannot be read; save it as .%[2]sx",
			program, extension)
	}
	if first("DRMEncryptedDataSpace") != "" {
		return fault.New(fault.Unsupported, "the Office file is encrypted by rights management; remove the protection first")
	}
	switch first("EncryptedPackage", "WordDocument", "Workbook", "Book", "PowerPoint Document", "__properties_version1.0") {
	case "EncryptedPackage":
		return fault.New(fault.Unsupported, "the Office file is encrypted and needs a password; remove the password first")
	case "WordDocument":
		return old("Word", "doc")
	case "Workbook", "Book":
		return old("Excel", "xls")
	case "PowerPoint Document":
		return old("PowerPoint", "ppt")
	case "__properties_version1.0":
		return fault.New(fault.Unsupported, "the document is an Outlook message (.msg), which cannot be read; save it as text or HTML")
	}
	return fault.New(fault.Unsupported, "the document is an OLE compound file, as old binary and password-protected Office files are, "+
		"and cannot be read; save it as docx, xlsx or pptx with no password")
}

// otherFormat returns the refusal for a zip file whose main part cannot be read, or nil.
func (c *container) otherFormat(main string) error {
	switch {
	case c.has("content.xml") && c.has("META-INF/manifest.xml"):
		return fault.New(fault.Unsupported, "the document is an OpenDocument file, which cannot be read; save it as docx, xlsx or pptx")
	case strings.HasSuffix(main, ".bin"):
		return fault.New(fault.Unsupported, "the document is a binary Excel workbook (.xlsb), which cannot be read; save it as .xlsx")
	case main == "" && c.limit != nil:
		return c.tooLarge()
	case main == "":
		return ErrNotOffice
	}
	return nil
}

func (c *container) tooLarge() error {
	return fault.New(fault.TooLarge, "the Office file is too large: %w; split it first", c.limit)
}
