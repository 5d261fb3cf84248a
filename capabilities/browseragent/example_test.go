package browseragent_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/bowmark/bowmark"
	"github.com/bowmark/bowmark/capabilities/browseragent"
	"github.com/bowmark/bowmark/capabilities/browseragent/chat"
	"github.com/bowmark/bowmark/reach"
)

// script stands in for a model. [chat.New] gives a real one.
type script []chat.ToolCall

func (*script) Name() string { return "script" }

func (s *script) Chat(context.Context, chat.Request) (*chat.Reply, error) {
	reply := new(chat.Reply)
	reply.Calls, *s = (*s)[:1], (*s)[1:]
	return reply, nil
}

func Example() {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<html><form method=post><button>Buy sencha</button></form>`)
	}))
	defer shop.Close()
	model := &script{
		{ID: "1", Name: "open", Arguments: `{"url": "` + shop.URL + `"}`},
		{ID: "2", Name: "click", Arguments: `{"target": "@e1"}`},
		{ID: "3", Name: "finish", Arguments: `{"result": "The sencha is ordered."}`},
	}
	check := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}

	client, err := bowmark.New(bowmark.Config{Reach: reach.Config{AllowPrivate: true}}) // the shop is on loopback
	check(err)
	defer client.Close() // this ends its tasks too
	check(browseragent.Configure(client, browseragent.Config{Model: model}))
	ctx := client.Bind(context.Background())

	task, err := browseragent.Start(ctx, browseragent.StartRequest{Task: "Order sencha at " + shop.URL})
	check(err)
	for {
		status, err := browseragent.Status(ctx, browseragent.StatusRequest{ID: task.ID, Wait: 30 * time.Second})
		check(err)
		switch status.Status {
		case browseragent.Running:
		case browseragent.NeedsInput: // show status.Question to your user, and send their answer
			fmt.Println("asks for approval:", status.Question.Approval)
			_, err = browseragent.Send(ctx, browseragent.SendRequest{ID: task.ID, Message: "yes"})
			check(err)
		case browseragent.Idle:
			fmt.Println(*status.Result)
			return
		default:
			fmt.Println(status.Status, status.Steps)
			return
		}
	}
	// Output:
	// asks for approval: true
	// The sencha is ordered.
}
