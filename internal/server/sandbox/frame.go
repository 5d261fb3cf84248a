package sandbox

import (
	"encoding/binary"
	"encoding/json"
	"io"
)

// Parent and child talk in frames: a kind, a call's id, a length and a payload.
// The length comes first so that the parent can refuse a payload unread.
type kind byte

// Parent to child.
const (
	kindStart   kind = 'S' // a start, as JSON
	kindResolve kind = 'Y' // a call's result
	kindReject  kind = 'N' // a call's hosted.ErrorDetail: the properties of the Error that it throws
)

// From child.go to prelude.js, beside the kinds above.
const (
	kindInit      kind = 'I' // the longest text that is worth sending
	kindEvaluated kind = 'E' // the promise of a script that has no return
)

// Child to parent. prelude.js spells some of these too.
const (
	kindReady  kind = 'R' // the engine is built
	kindLog    kind = 'L' // one line
	kindNote   kind = 'O' // a remark on the script, for the envelope
	kindCall   kind = 'C' // a call, as JSON
	kindReturn kind = 'V' // the script's result
	kindThrow  kind = 'T' // a thrown; the id is that of the call whose error it is, or 0
	kindMemory kind = 'M' // the heap is full
	kindStuck  kind = 'W' // the script waits, and nothing is left to wake it
)

type start struct {
	Script string
	Limits Limits
}

type call struct {
	Path []string          `json:"path"`
	Args []json.RawMessage `json:"args"`
}

type thrown struct {
	Text  string `json:"text"`
	Stack string `json:"stack"`
}

type header struct {
	kind kind
	id   int
	size int
}

const headerSize = 9

func writeFrame(w io.Writer, k kind, id int, payload []byte) error {
	frame := append(make([]byte, 0, headerSize+len(payload)), byte(k))
	frame = binary.BigEndian.AppendUint32(frame, uint32(id))
	frame = binary.BigEndian.AppendUint32(frame, uint32(len(payload)))
	_, err := w.Write(append(frame, payload...))
	return err
}

func readHeader(r io.Reader) (header, error) {
	var b [headerSize]byte
	if _, err := io.ReadFull(r, b[:]); err != nil {
		return header{}, err
	}
	const positive = 1<<31 - 1 // an int may have 32 bits
	return header{
		kind: kind(b[0]),
		id:   int(binary.BigEndian.Uint32(b[1:]) & positive),
		size: int(binary.BigEndian.Uint32(b[5:]) & positive),
	}, nil
}

func (h header) payload(r io.Reader) ([]byte, error) {
	b := make([]byte, h.size)
	_, err := io.ReadFull(r, b)
	return b, err
}
