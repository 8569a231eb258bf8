package secrets

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// A keyword is a place where a rule may match: a token's prefix, or part of a telling name.
type keyword struct {
	text   string
	format *format // nil for the keywords that search.at knows by name
	next   uint16  // the next keyword in the same bucket, or 0
}

const (
	nameKeywords   = "key token secret pass pwd _pw cred auth bearer cookie _pat salt bundle_ ribsys" // the last is from contribsys, whose start is too common
	urlKeyword     = "://"
	keyKeyword     = "PRIVATE KEY"
	puttyKeyword   = "Private-Lines:"
	filterBits     = 15
	bucketBits     = 9
	longFailedScan = 200
)

// keywordIndex finds keywords by a hash of their first three letters, in either case.
type keywordIndex struct {
	filter   [1 << filterBits / 32]uint32
	buckets  [1 << bucketBits]uint16
	keywords []keyword
}

var (
	index     keywordIndex
	indexOnce sync.Once
	scans     atomic.Int32 // so far, counted only up to scansWithoutIndex
)

// Most runs of a hook only mask a few short texts for the audit log. Trying each keyword on those is cheaper than building the index.
const (
	scansWithoutIndex = 4
	shortText         = 256
)

// isPlainWithoutIndex reports whether text is known to hold no keyword, where that is cheap to tell.
func isPlainWithoutIndex(text string) bool {
	if len(text) < len(urlKeyword) { // none is shorter
		return true
	}
	if len(text) > shortText || scans.Load() >= scansWithoutIndex {
		return false
	}
	scans.Add(1)
	return !holdsKeyword(text)
}

func holdsKeyword(text string) bool {
	lower := strings.ToLower(text)
	for k := range allKeywords {
		if k.format != nil && strings.Contains(text, k.text) || k.format == nil && strings.Contains(lower, strings.ToLower(k.text)) {
			return true
		}
	}
	return false
}

func allKeywords(yield func(keyword) bool) {
	for f := range allFormats {
		for prefix := range strings.SplitSeq(f.prefixes, " ") {
			if !yield(keyword{text: prefix, format: f}) {
				return
			}
		}
	}
	for name := range strings.SplitSeq(nameKeywords, " ") {
		if !yield(keyword{text: name}) {
			return
		}
	}
	_ = yield(keyword{text: urlKeyword}) && yield(keyword{text: keyKeyword}) && yield(keyword{text: puttyKeyword})
}

func trigram(a, b, c byte) uint32 { return uint32(a) | uint32(b)<<8 | uint32(c)<<16 }

// trigramHash hashes the low three bytes of a word. The factor's own low byte is 0, which drops the fourth.
func trigramHash(three uint32) uint32 {
	return (three | 0x202020) * 0x9E377900 >> (32 - filterBits)
}

// build indexes all but the first keyword, whose place stands for none.
func (x *keywordIndex) build(keywords []keyword) {
	x.keywords = keywords
	// Backwards, so that each bucket lists its formats in the tables' order.
	for i := len(x.keywords) - 1; i > 0; i-- {
		k := &x.keywords[i]
		hash := trigramHash(trigram(k.text[0], k.text[1], k.text[2]))
		x.filter[hash/32] |= 1 << (hash % 32)
		bucket := &x.buckets[hash%(1<<bucketBits)]
		k.next, *bucket = *bucket, uint16(i)
	}
}

// nextCandidate returns the first offset at or after from where a keyword may start, or -1.
func (x *keywordIndex) nextCandidate(text string, from int) (offset int, first uint16) {
	i := from
	// This loop sees every byte, so it reads eight at once and tries the six trigrams in them.
	for ; i+8 <= len(text); i += 6 {
		eight := binary.LittleEndian.Uint64([]byte(text[i : i+8]))
		if x.mayStart(eight) || x.mayStart(eight>>8) || x.mayStart(eight>>16) {
			break
		}
		if x.mayStart(eight>>24) || x.mayStart(eight>>32) || x.mayStart(eight>>40) {
			i += 3
			break
		}
	}
	for ; i+2 < len(text); i++ {
		if three := trigram(text[i], text[i+1], text[i+2]); x.mayStart(uint64(three)) {
			return i, x.buckets[trigramHash(three)%(1<<bucketBits)]
		}
	}
	return -1, 0
}

// mayStart reports whether a keyword may start with the low three bytes of a word.
func (x *keywordIndex) mayStart(word uint64) bool {
	hash := trigramHash(uint32(word))
	return x.filter[hash/32]&(1<<(hash%32)) != 0
}

// search is one pass over a text. It remembers how far each kind of rule has read, which keeps it linear.
type search struct {
	text  string
	eager bool
	found []Finding

	tokensFrom, namesFrom, keysFrom, manifestsFrom int
	retryFrom                                      map[*format]int
}

// findByKeyword checks the keywords that start between from and to. A match may reach beyond those.
func findByKeyword(text string, from, to int, eager bool) []Finding {
	if isPlainWithoutIndex(text) {
		return nil
	}
	indexOnce.Do(func() { index.build(slices.AppendSeq(make([]keyword, 1, 448), allKeywords)) })
	s := search{text: text, eager: eager}
	part := text[:min(to+2, len(text))]
	for at, next := index.nextCandidate(part, from); at >= 0; at, next = index.nextCandidate(part, at+1) {
		for ; next != 0; next = index.keywords[next].next {
			// Most candidates share only a trigram with the keyword, so its last byte tells them apart soonest.
			if k := &index.keywords[next]; at+len(k.text) <= len(text) && k.text[len(k.text)-1]|0x20 == text[at+len(k.text)-1]|0x20 {
				s.at(at, k)
			}
		}
	}
	return s.found
}

func (s *search) at(offset int, k *keyword) {
	rest := s.text[offset:]
	switch {
	case k.format != nil:
		if offset >= s.tokensFrom && strings.HasPrefix(rest, k.text) {
			s.token(k.format, offset, offset+len(k.text))
		}
	case !hasPrefixFold(rest, k.text):
	case k.text == urlKeyword:
		s.urlPassword(offset)
	case k.text == keyKeyword:
		s.privateKey(offset)
	case k.text == puttyKeyword:
		s.puttyKey(offset)
	case offset >= s.namesFrom:
		s.assignment(offset)
	}
}

func (s *search) add(rule string, level Level, start, end int) {
	s.found = append(s.found, Finding{Rule: rule, Level: level, Start: start, End: end, Value: s.text[start:end]})
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
