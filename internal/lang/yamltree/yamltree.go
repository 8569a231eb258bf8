// Package yamltree reads a YAML document into a small tree of text, lists and mappings.
//
// The parsing is goccy/go-yaml's. Only its parser is imported, which costs a hook next to nothing
// at start-up. This package resolves aliases and merges, and bounds what the parser is slow on.
package yamltree

import (
	"errors"
	"fmt"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/hookrail/hookrail/pkg/utils"
)

// The limits of one document. The parser's time grows with the square of its depth, and of a mapping's keys.
const (
	MaxSize   = 1 << 20
	MaxDepth  = 100
	MaxKeys   = 5000    // of one block mapping
	MaxMerged = 200_000 // keys that "<<" copies, in all
)

// ErrLimit is wrapped by the error for a document that is past a limit.
var ErrLimit = errors.New("more than the limit")

// Node is a scalar, a list or a mapping. An alias shares its anchor's node, so nothing is
// expanded, and there are no cycles. The methods take nil for an absent or null node.
type Node struct {
	text   string
	items  []*Node
	keys   []string
	fields map[string]*Node
}

// Text returns a scalar as it was written, without its quotes and escapes.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text
}

// Items returns those of a list. A scalar counts as a list of one.
func (n *Node) Items() []*Node {
	switch {
	case n == nil:
		return nil
	case n.text != "":
		return []*Node{n}
	}
	return n.items
}

// Keys returns those of a mapping, in order.
func (n *Node) Keys() []string {
	if n == nil {
		return nil
	}
	return n.keys
}

// Field returns the value of a mapping's key, or nil.
func (n *Node) Field(key string) *Node {
	if n == nil {
		return nil
	}
	return n.fields[key]
}

// Parse reads the first document in a file's content.
func Parse(content string) (root *Node, err error) {
	if len(content) > MaxSize {
		return nil, fmt.Errorf("it has %w of %d MB of YAML", ErrLimit, MaxSize>>20)
	}
	text, err := utils.DecodeText([]byte(content))
	if err != nil {
		return nil, err
	}
	defer func() {
		if cause := recover(); cause != nil {
			root, err = nil, fmt.Errorf("the YAML parser failed: %v", cause)
		}
	}()
	tokens := lexer.Tokenize(text)
	if err := checkShape(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, withoutExcerpt(err)
	}
	b := builder{anchors: map[string]*Node{}}
	for _, document := range file.Docs {
		if root = b.node(document.Body); root != nil {
			break
		}
	}
	return root, b.err
}

// withoutExcerpt keeps the file's own lines out of a message.
func withoutExcerpt(err error) error {
	var located interface {
		GetToken() *token.Token
		GetMessage() string
	}
	if errors.As(err, &located) && located.GetToken() != nil {
		return fmt.Errorf("line %d: %s", located.GetToken().Position.Line, located.GetMessage())
	}
	message, _, _ := strings.Cut(err.Error(), "\n")
	return errors.New(message)
}

// checkShape finds the depth from the brackets and the indentation, before the parser recurses.
func checkShape(tokens token.Tokens) error {
	type block struct{ column, keys int }
	var open []block
	brackets := 0
	// enter closes the blocks that are indented further, and returns the one at column.
	enter := func(column int) *block {
		for len(open) > 0 && open[len(open)-1].column > column {
			open = open[:len(open)-1]
		}
		if len(open) == 0 || open[len(open)-1].column < column {
			open = append(open, block{column: column})
		}
		return &open[len(open)-1]
	}
	for _, t := range tokens {
		switch {
		case t.Type == token.SequenceStartType, t.Type == token.MappingStartType:
			brackets++
		case t.Type == token.SequenceEndType, t.Type == token.MappingEndType:
			brackets = max(brackets-1, 0)
		case brackets > 0:
		case t.Type == token.SequenceEntryType, t.Type == token.MappingKeyType:
			enter(t.Position.Column)
		case t.NextType() == token.MappingValueType:
			mapping := enter(t.Position.Column)
			if mapping.keys++; mapping.keys > MaxKeys {
				return fmt.Errorf("a mapping has %w of %d keys", ErrLimit, MaxKeys)
			}
		}
		if len(open)+brackets > MaxDepth {
			return fmt.Errorf("it nests by %w of %d levels", ErrLimit, MaxDepth)
		}
	}
	return nil
}

type builder struct {
	anchors map[string]*Node
	merged  int
	err     error
}

func (b *builder) node(parsed ast.Node) *Node {
	switch parsed := parsed.(type) {
	case *ast.AnchorNode:
		node := b.node(parsed.Value)
		b.anchors[parsed.Name.GetToken().Value] = node
		return node
	case *ast.AliasNode:
		node, defined := b.anchors[parsed.Value.GetToken().Value]
		if !defined {
			b.err = fmt.Errorf("line %d: the alias has no anchor before it", parsed.Start.Position.Line)
		}
		return node
	case *ast.TagNode:
		return b.node(parsed.Value)
	case *ast.MappingKeyNode:
		return b.node(parsed.Value)
	case *ast.MappingNode:
		return b.mapping(parsed.Values...)
	case *ast.MappingValueNode:
		return b.mapping(parsed)
	case *ast.SequenceNode:
		list := &Node{items: make([]*Node, len(parsed.Values))}
		for i, item := range parsed.Values {
			list.items[i] = b.node(item)
		}
		return list
	case *ast.LiteralNode:
		return b.node(parsed.Value)
	case *ast.StringNode:
		return &Node{text: parsed.Value}
	case *ast.NullNode:
		return nil
	case ast.ScalarNode:
		return &Node{text: parsed.GetToken().Value}
	}
	return nil
}

func (b *builder) mapping(pairs ...*ast.MappingValueNode) *Node {
	mapping := &Node{fields: make(map[string]*Node, len(pairs))}
	for _, pair := range pairs {
		if !pair.Key.IsMergeKey() {
			mapping.set(b.node(pair.Key).Text(), b.node(pair.Value))
			continue
		}
		merged := b.node(pair.Value)
		b.merge(mapping, merged)
		for _, item := range merged.Items() {
			b.merge(mapping, item)
		}
	}
	return mapping
}

// merge adds the keys that mapping does not have yet.
func (b *builder) merge(mapping, from *Node) {
	if b.merged += max(len(from.Keys()), 1); b.merged > MaxMerged {
		b.err = fmt.Errorf("its merges copy %w of %d keys", ErrLimit, MaxMerged)
		return
	}
	for _, key := range from.Keys() {
		if _, has := mapping.fields[key]; !has {
			mapping.set(key, from.fields[key])
		}
	}
}

func (n *Node) set(key string, value *Node) {
	if _, has := n.fields[key]; !has {
		n.keys = append(n.keys, key)
	}
	n.fields[key] = value
}
