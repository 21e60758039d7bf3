package relay

const (
	// A queue holds this many frames, or this many bytes of them.
	mostQueued      = 4096
	mostQueuedBytes = 4 << 20
)

// A queue loses its oldest items when it is full.
type queue[T any] struct {
	items []sized[T]
	bytes int
}

type sized[T any] struct {
	item  T
	bytes int
}

func (q *queue[T]) len() int { return len(q.items) }
func (q *queue[T]) front() T { return q.items[0].item }

func (q *queue[T]) pop() T {
	first := q.items[0]
	q.items[0] = sized[T]{}
	q.items, q.bytes = q.items[1:], q.bytes-first.bytes
	return first.item
}

func (q *queue[T]) push(item T, bytes int, lose func(T)) {
	for len(q.items) == mostQueued || q.bytes+bytes > mostQueuedBytes {
		lose(q.pop())
	}
	q.items, q.bytes = append(q.items, sized[T]{item, bytes}), q.bytes+bytes
}
