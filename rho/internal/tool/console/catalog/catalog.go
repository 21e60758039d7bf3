// Package catalog describes a schema to the console's page, as plain data with every offset, and finds a field in a payload.
package catalog

import (
	"cmp"
	"strings"

	"github.com/rules-rho/rules_rho/rho/dynamic"
	"github.com/rules-rho/rules_rho/rho/internal/model"
	"github.com/rules-rho/rules_rho/rho/internal/tool/traffic"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// A Catalog is sent as JSON; page/catalog.js is its other half. Types are referred to by index, where -1 is none.
type Catalog struct {
	// From is "none", "given", "node" or "capture".
	From     string     `json:"from"`
	Types    []*Type    `json:"types"`
	Messages []*Message `json:"messages"`
	Actions  []*Action  `json:"actions"`

	indexOf  map[schema.Type]int
	messages map[string]*Message
	byType   map[*schema.Message]*Message
	byID     map[uint16][]*Message
	actions  map[string]*Action
}

// A Role says what a message is for.
type Role string

// The roles.
const (
	Plain    Role = "message"
	Event    Role = "event"
	Request  Role = "request"
	Response Role = "response"
	Failure  Role = "error"
	Own      Role = "channel"
)

// A Message is what a frame may hold.
type Message struct {
	Name  string `json:"name"`
	ID    uint16 `json:"id"`
	Role  Role   `json:"role"`
	Group string `json:"group"`
	// Differs says how the node's layout differs from that of the user's schema.
	Differs string `json:"differs"`
	Type    int    `json:"type"`

	RPC *schema.RPC `json:"-"`
}

// An Action is what the page makes a form for.
type Action struct {
	Name string `json:"name"`
	// Kind is "call", "upload", "download", "publish", or "edge" for an rpc that only the node calls.
	Kind       string `json:"kind"`
	Group      string `json:"group"`
	Doc        string `json:"doc"`
	Deprecated string `json:"deprecated"`
	Request    int    `json:"request"`
	Response   int    `json:"response"`
	Error      int    `json:"error"`

	// Sent is the request or the event. RPC is nil for an event.
	Sent *schema.Message `json:"-"`
	RPC  *schema.RPC     `json:"-"`
}

// New describes a schema, which may be nil, and the channel's own messages.
func New(s *schema.Schema, from string) *Catalog {
	c := &Catalog{
		From: from, Actions: []*Action{}, indexOf: map[schema.Type]int{}, actions: map[string]*Action{},
		messages: map[string]*Message{}, byType: map[*schema.Message]*Message{}, byID: map[uint16][]*Message{},
	}
	c.addOwnMessages()
	if s == nil {
		return c
	}
	for _, namespace := range s.Namespaces {
		for _, t := range namespace.Messages {
			m := &Message{Name: t.FullName(), ID: t.ID, Role: Plain, Group: namespace.Name, Type: c.index(t)}
			c.Messages, c.messages[m.Name], c.byType[t], c.byID[t.ID] = append(c.Messages, m), m, m, append(c.byID[t.ID], m)
		}
	}
	for _, namespace := range s.Namespaces {
		for _, rpc := range namespace.RPCs {
			c.addRPC(rpc)
		}
		for _, t := range namespace.Messages {
			c.addLoose(s, t)
		}
	}
	return c
}

func (c *Catalog) addRPC(rpc *schema.RPC) {
	action := &Action{
		Name: rpc.FullName(), Group: c.byType[rpc.Request].Group, Doc: rpc.Doc, Deprecated: rpc.Deprecated(), Sent: rpc.Request, RPC: rpc,
		Kind:    [...]string{schema.NoTransfer: "call", schema.Upload: "upload", schema.Download: "download"}[rpc.Transfer()],
		Request: c.index(rpc.Request), Response: c.index(rpc.Response), Error: -1,
	}
	if rpc.Service != nil {
		action.Group = rpc.Service.Name
	}
	if rpc.IsEdge() {
		action.Kind = "edge"
	}
	if rpc.Error != nil {
		action.Error = c.index(rpc.Error)
	}
	for role, t := range map[Role]*schema.Message{Request: rpc.Request, Response: rpc.Response, Failure: rpc.Error} {
		if m := c.byType[t]; m != nil {
			m.Role, m.Group, m.RPC = role, action.Group, rpc
		}
	}
	c.addAction(action)
}

// addLoose finds the role of a message that no rpc declares.
func (c *Catalog) addLoose(s *schema.Schema, t *schema.Message) {
	m := c.byType[t]
	if event := model.EventOf(t); event != nil {
		m.Role, m.Group = Event, event.Service.Name
		c.Types[m.Type].Doc = cmp.Or(t.Doc, event.Doc)
		if event.Service.IsEdge() {
			c.addAction(&Action{
				Name: m.Name, Kind: "publish", Group: m.Group, Doc: c.Types[m.Type].Doc, Deprecated: t.Deprecated(),
				Request: m.Type, Response: -1, Error: -1, Sent: t,
			})
		}
	} else if name, isRequest := strings.CutSuffix(m.Name, "Request"); isRequest && t.RPC == nil && c.actions[name] == nil {
		if rpc, err := dynamic.FindRPC(s, name); err == nil && rpc.Request == t {
			c.addRPC(rpc)
		}
	}
}

func (c *Catalog) addAction(action *Action) {
	c.Actions, c.actions[action.Name] = append(c.Actions, action), action
}

// OwnName returns the name under which a kind of the channel's own messages is listed, or "". No schema has a name like it.
func OwnName(kind byte) string {
	if name, _ := traffic.OwnLayout(kind); name != "" {
		return "channel " + name
	}
	return ""
}

func (c *Catalog) addOwnMessages() {
	for kind := range 256 {
		name := OwnName(byte(kind))
		if name == "" || c.messages[name] != nil {
			continue
		}
		t := &Type{Kind: "message", Name: name}
		_, fields := traffic.OwnLayout(byte(kind))
		for _, field := range fields {
			var index int
			switch {
			case field.IsText:
				index = c.add(&Type{Kind: "text", Name: "text"})
			case field.Size == 0:
				index = c.add(&Type{Kind: "bytes", Name: "bytes"})
			default:
				index = c.index(map[int]schema.Scalar{1: schema.U8, 2: schema.U16, 4: schema.U32}[field.Size])
			}
			t.Fields = append(t.Fields, Field{Name: field.Name, Type: index, Offset: field.Offset})
		}
		c.messages[name] = &Message{Name: name, Role: Own, Type: c.add(t)}
		c.Messages = append(c.Messages, c.messages[name])
	}
}

// Mark notes each layout that a node does not share with the user's schema.
func (c *Catalog) Mark(verdicts []dynamic.Verdict) {
	for _, verdict := range verdicts {
		if verdict.Status != dynamic.Refused {
			continue
		}
		var problems []string
		for _, difference := range verdict.Differences {
			problems = append(problems, difference.Problem)
		}
		m := cmp.Or(c.messages[verdict.Name], c.messages[verdict.Name+"Request"], c.Only(verdict.ID))
		if m == nil {
			m = &Message{Name: verdict.Name, Role: Failure, Type: c.add(&Type{Kind: "message", Name: verdict.Name})}
			c.Messages = append(c.Messages, m)
		}
		m.Differs = strings.Join(problems, "; ")
	}
}

// Of returns the entry of a message of the schema.
func (c *Catalog) Of(t *schema.Message) *Message { return c.byType[t] }

// Only returns the message with an id, or nil if there is none or several.
func (c *Catalog) Only(id uint16) *Message {
	if len(c.byID[id]) != 1 {
		return nil
	}
	return c.byID[id][0]
}

// Action returns that of a full name, or nil.
func (c *Catalog) Action(name string) *Action { return c.actions[name] }
