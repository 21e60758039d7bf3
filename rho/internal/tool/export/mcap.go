package export

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/rules-rho/rules_rho/rho/internal/tool/capture"
	"github.com/rules-rho/rules_rho/rho/internal/tool/output"
	"github.com/rules-rho/rules_rho/rho/schema"
)

// MCAP writes one file, which must be new. If the capture is damaged, the file has all that came before that.
func (e Export) MCAP(ctx context.Context, path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder, and MCAP is one file", path)
	} else if err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		return fmt.Errorf("%s is not empty; remove it, or export to another file", path)
	}
	// The index of chunks grows with the file and comes last in it, so it waits on the disk.
	spool, err := os.CreateTemp("", "rho-mcap-index")
	if err != nil {
		return err
	}
	defer os.Remove(spool.Name())
	defer spool.Close()
	var fault error
	err = output.Fill(path, func(out io.Writer) error {
		s := &mcapSink{file: newMCAPFile(out, spool), forms: forms{}, byType: map[sender]topic{}, byName: map[string][]*channel{}}
		if fault = e.to(ctx, s); s.finished && ctx.Err() == nil {
			return nil
		}
		return fault
	})
	return cmp.Or(err, fault)
}

type mcapSink struct {
	file     *mcapFile
	forms    forms
	byType   map[sender]topic
	byName   map[string][]*channel
	json     jsonWriter
	finished bool
}

type sender struct {
	side    capture.Side
	message *schema.Message
}

type topic struct {
	*form
	*channel
}

func (s *mcapSink) add(sample sample) (err error) {
	key := sender{sample.from, sample.message}
	t, known := s.byType[key]
	if !known {
		if t, err = s.open(key); err != nil {
			return err
		}
		s.byType[key] = t
	}
	return s.file.addMessage(t.channel, uint64(max(0, sample.time.UnixNano())), s.json.message(t.form, sample))
}

// open finds a message's channel. One whose layout has changed within the capture gets another, with a number.
func (s *mcapSink) open(key sender) (t topic, err error) {
	if t.form, err = s.forms.ofMessage(key.message); err != nil {
		return t, err
	}
	title, described := key.message.FullName(), t.jsonSchema(key.message)
	name := "/" + key.side.String() + "/" + strings.ReplaceAll(title, ".", "/")
	for _, t.channel = range s.byName[name] {
		if bytes.Equal(t.schema, described) {
			return t, nil
		}
	}
	if len(s.file.channels) == math.MaxUint16 {
		return t, fmt.Errorf("an MCAP file has at most %d kinds of message", math.MaxUint16)
	}
	suffix := ""
	if earlier := len(s.byName[name]); earlier > 0 {
		suffix = fmt.Sprint("-", earlier+1)
	}
	t.channel = s.file.addChannel(name+suffix, title+suffix, described)
	s.byName[name] = append(s.byName[name], t.channel)
	return t, nil
}

func (s *mcapSink) finish() error {
	err := s.file.finish()
	s.finished = err == nil
	return err
}
