package install

import (
	"bytes"
	"slices"

	"github.com/tailscale/hujson"
)

func nameOf(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }

// indexOf finds an object's key. The last duplicate wins, as in the clients.
func indexOf(object *hujson.Value, name string) int {
	for i, m := range slices.Backward(object.Value.(*hujson.Object).Members) {
		if nameOf(m) == name {
			return i
		}
	}
	return -1
}

func member(object *hujson.Value, name string) *hujson.Value {
	if at := indexOf(object, name); at >= 0 {
		return &object.Value.(*hujson.Object).Members[at].Value
	}
	return nil
}

// item is an array's element or an object's member, by the blanks and comments around it.
type item struct{ before, after *hujson.Extra }

func itemsOf(container *hujson.Value) (items []item) {
	switch container := container.Value.(type) {
	case *hujson.Array:
		for i := range container.Elements {
			items = append(items, item{&container.Elements[i].BeforeExtra, &container.Elements[i].AfterExtra})
		}
	case *hujson.Object:
		for i := range container.Members {
			items = append(items, item{&container.Members[i].Name.BeforeExtra, &container.Members[i].Value.AfterExtra})
		}
	}
	return items
}

func isEmpty(container *hujson.Value) bool {
	if array, ok := container.Value.(*hujson.Array); ok {
		return len(array.Elements) == 0
	}
	return len(container.Value.(*hujson.Object).Members) == 0
}

// closingOf returns what stands before a container's closing bracket.
func closingOf(container *hujson.Value) *hujson.Extra {
	if array, ok := container.Value.(*hujson.Array); ok {
		return &array.AfterExtra
	}
	return &container.Value.(*hujson.Object).AfterExtra
}

func dropMember(object *hujson.Value, name string) {
	if at := indexOf(object, name); at >= 0 {
		drop(object, at)
	}
}

// drop removes an item with its margin, and keeps the comments before it.
func drop(container *hujson.Value, at int) {
	items := itemsOf(container)
	next, isLast := closingOf(container), at == len(items)-1
	if !isLast {
		next = items[at+1].before
	}
	kept := bytes.TrimRight(*items[at].before, " \t\r\n")
	endsLine := bytes.Contains(kept[bytes.LastIndexByte(kept, '\n')+1:], []byte("//"))
	if rest := bytes.TrimLeft(*next, " \t\r"); endsLine && !bytes.HasPrefix(rest, []byte("\n")) {
		kept = *items[at].before // or the comment would swallow what follows
	}
	*next = slices.Concat(kept, *next)
	if isLast && at > 0 {
		// To hujson, anything after the last item asks for a trailing comma.
		*next, *items[at-1].after = slices.Concat(*items[at-1].after, *next), nil
	}
	switch container := container.Value.(type) {
	case *hujson.Array:
		container.Elements = slices.Delete(container.Elements, at, at+1)
	case *hujson.Object:
		container.Members = slices.Delete(container.Members, at, at+1)
	}
}
