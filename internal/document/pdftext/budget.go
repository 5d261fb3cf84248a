package pdftext

import (
	"context"
	"errors"

	"github.com/bowmark/bowmark/reach/fault"
)

// maxDepth bounds the nesting of values, and of trees of pages, forms and fields.
const maxDepth = 64

// limit is a bound that a file has passed, worded to follow "the PDF".
type limit string

const (
	limitObjects  limit = "has more objects than a file of its size may have"
	limitUnpacked limit = "unpacks to more data than a file of its size may"
	limitSearch   limit = "takes more searching for its objects than a file of its size may"
	limitWork     limit = "draws more than a file of its size may"
	limitText     limit = "holds more text than a file of its size may"
)

func (l limit) Error() string { return "the PDF " + string(l) }

func tooLarge(l limit) error { return fault.New(fault.TooLarge, "%w; split it first", l) }

// budget is what reading one file may still use, in bytes. Passing a limit ends its context, so one check covers both.
type budget struct {
	ctx  context.Context
	stop context.CancelCauseFunc

	stream int // the most that one stream, or one page's content, unpacks to
	memory int // for what is kept until the end: objects, fonts, forms and pages
	work   int // for what is unpacked and interpreted, counting each repeat
	text   int
}

func newBudget(ctx context.Context, size, maxText int) *budget {
	b := &budget{stream: 8<<20 + 8*size, memory: 12<<20 + 16*size, work: 64<<20 + 128*size, text: maxText}
	b.ctx, b.stop = context.WithCancelCause(ctx)
	return b
}

// keep, spend and write take n bytes from the budget, and report whether reading may go on.
func (b *budget) keep(n int) bool  { return b.take(&b.memory, n, limitObjects) }
func (b *budget) spend(n int) bool { return b.take(&b.work, n, limitWork) }
func (b *budget) write(n int) bool { return b.take(&b.text, n, limitText) }

func (b *budget) take(left *int, n int, l limit) bool {
	*left -= n
	if *left < 0 {
		b.stop(l)
	}
	return b.ctx.Err() == nil
}

// passed returns the limit that ended the reading, or "".
func (b *budget) passed() limit {
	l, _ := errors.AsType[limit](context.Cause(b.ctx))
	return l
}

// err returns why reading must stop, or nil.
func (b *budget) err() error {
	if l := b.passed(); l != "" {
		return tooLarge(l)
	}
	if err := b.ctx.Err(); err != nil {
		return fault.From(err)
	}
	return nil
}
