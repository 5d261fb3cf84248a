package browseragent

import (
	"cmp"
	"context"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/internal/learn/recipedir"
	"github.com/bowmark/bowmark/internal/recording/har"
	"github.com/bowmark/bowmark/providers/learned"
	"github.com/bowmark/bowmark/reach/fault"
)

// keep puts a finished task's recording in res and in the folder. The task has
// been done, so a failure here is only a warning.
func (t *task) keep(ctx context.Context, log *har.Log, asked bool, res *StopResult) {
	if len(log.Entries) == 0 {
		return
	}
	data, err := log.Marshal()
	if err == nil {
		res.Recording, err = learned.ParseRecording(data)
	}
	if err == nil && t.folder != "" {
		err = t.learn(ctx, asked, res)
	}
	if err != nil {
		e := fault.From(err)
		res.Warnings = append(res.Warnings, bowmark.Warning{Code: e.Code, Message: "nothing was learned: " + e.Message})
	}
}

func (t *task) learn(ctx context.Context, asked bool, res *StopResult) error {
	sh, err := recipedir.New(t.folder)
	if err != nil {
		return err
	}
	// A trial sends the task's requests again, which no approval covered.
	opts := learned.Options{Name: cmp.Or(t.req.Name, t.id), Offline: !asked || t.gate.hasWritten()}
	if err := sh.CheckTask(opts.Name, res.Recording.Host()); err != nil {
		return err
	}
	lesson, err := sh.AddRecording(ctx, opts, res.Recording)
	if lesson == nil {
		return err
	}
	res.File = lesson.Recording
	if lesson.Learned != nil {
		res.Learned = lesson.Learned.Function
		for _, note := range lesson.Learned.Notes {
			res.Warnings = append(res.Warnings, bowmark.Warning{Code: bowmark.CodeCaveat, Message: note})
		}
	}
	return err
}
