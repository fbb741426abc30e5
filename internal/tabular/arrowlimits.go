package tabular

import (
	"bufio"
	"encoding/binary"

	"github.com/apache/arrow-go/v18/arrow/memory"
	flatbuffers "github.com/google/flatbuffers/go"
)

// Arrow's reader allocates whatever a file's counts and sizes ask for, and Go
// cannot recover from running out of memory. The guards here panic first, as
// the reader itself does on other damage.
const (
	maxArrowSchema = 4 << 20
	maxArrowBuffer = 1 << 30
)

type boundedAllocator struct{ memory.Allocator }

func (a boundedAllocator) Allocate(size int) []byte { return a.Allocator.Allocate(vetSize(size)) }

func (a boundedAllocator) Reallocate(size int, b []byte) []byte {
	return a.Allocator.Reallocate(vetSize(size), b)
}

func vetSize(size int) int {
	if size > maxArrowBuffer {
		panic("a batch is over 1 GiB; if the file is sound, write it in smaller batches")
	}
	return size
}

// The places of fields in the tables of Arrow's Message.fbs and Schema.fbs.
const (
	messageHeader                = 8
	schemaFields, schemaMetadata = 6, 8
	fieldChildren, fieldMetadata = 14, 16
)

// vetSchema holds the lists in a stream's first message to what its bytes could contain.
func vetSchema(stream *bufio.Reader) {
	head, _ := stream.Peek(maxArrowSchema)
	if binary.LittleEndian.Uint32(head) == 0xFFFFFFFF {
		head = head[4:]
	}
	text := head[4:][:binary.LittleEndian.Uint32(head)]
	room := len(text) / 4
	list := func(t flatbuffers.Table, place flatbuffers.VOffsetT) (start flatbuffers.UOffsetT, n int) {
		if at := flatbuffers.UOffsetT(t.Offset(place)); at != 0 {
			start, n = t.Vector(at), t.VectorLen(at)
		}
		if room -= n; room < 0 {
			panic("its schema counts more fields than it holds")
		}
		return start, n
	}
	var walk func(t flatbuffers.Table, fields, metadata flatbuffers.VOffsetT)
	walk = func(t flatbuffers.Table, fields, metadata flatbuffers.VOffsetT) {
		list(t, metadata)
		start, n := list(t, fields)
		for i := range flatbuffers.UOffsetT(n) {
			walk(flatbuffers.Table{Bytes: text, Pos: t.Indirect(start + 4*i)}, fieldChildren, fieldMetadata)
		}
	}
	var schema flatbuffers.Table
	message := flatbuffers.Table{Bytes: text, Pos: flatbuffers.GetUOffsetT(text)}
	message.Union(&schema, flatbuffers.UOffsetT(message.Offset(messageHeader)))
	walk(schema, schemaFields, schemaMetadata)
}
