package shell

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/internal/program"
)

type valueKind uint8

const (
	isInherited valueKind = iota // whatever the environment says
	isSet
	isUnset
	isReference // declare -n: items holds the other variable's name
)

type value struct {
	kind   valueKind
	items  []string // raw text; a scalar has one
	keys   []string // for each item, unless they count from 0
	body   *syntax.Stmt
	script program.Source // the file on disk that defines the function, if any
	assoc  bool
}

func scalar(raw string) value { return value{kind: isSet, items: []string{raw}} }

func array(words []word.Word) value {
	v := value{kind: isSet, items: make([]string, len(words))}
	for i, w := range words {
		v.items[i] = w.Raw()
	}
	return v
}

func (v value) first() string {
	raw, _ := v.at("0")
	return raw
}

func (v value) index(key string) int {
	i, err := strconv.Atoi(key)
	if v.keys != nil {
		if i < 0 && !v.assoc && len(v.keys) > 0 {
			last, _ := strconv.Atoi(v.keys[len(v.keys)-1])
			key = strconv.Itoa(last + 1 + i)
		}
		return slices.Index(v.keys, key)
	}
	if i < 0 {
		i += len(v.items)
	}
	if err != nil || i >= len(v.items) {
		return -1
	}
	return i
}

func (v value) at(key string) (raw string, ok bool) {
	if i := v.index(key); i >= 0 {
		return v.items[i], true
	}
	return "", false
}

func (v value) allKeys() []string {
	keys := slices.Clone(v.keys)
	for i := len(keys); i < len(v.items); i++ {
		keys = append(keys, strconv.Itoa(i))
	}
	return keys
}

// with returns v with one element set.
func (v value) with(key, raw string) value {
	v.kind = isSet
	if i := v.index(key); i >= 0 {
		v.items = slices.Clone(v.items)
		v.items[i] = raw
		return v
	}
	at := len(v.items)
	if v.keys != nil || v.assoc || key != strconv.Itoa(at) {
		v.keys = v.allKeys()
		if number, err := strconv.Atoi(key); err == nil && !v.assoc {
			at, _ = slices.BinarySearchFunc(v.keys, number, func(key string, number int) int {
				n, _ := strconv.Atoi(key)
				return n - number
			})
		}
		v.keys = slices.Insert(v.keys, at, key)
	}
	v.items = slices.Insert(slices.Clip(v.items), at, raw)
	return v
}
