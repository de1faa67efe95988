// Package jsonedit adds to and removes from a JSON file, leaving every other byte as it was.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const byteOrderMark = "\ufeff"

// Document is a JSON object with its layout. Values are found by a path of member names.
type Document struct {
	root            hujson.Value
	prefix          string
	newline, indent string
}

// Parse accepts strict JSON only, after an optional byte-order mark. An empty file is an empty object.
func Parse(source []byte) (*Document, error) { return parse(source, false) }

// ParseCommented is Parse for a file that may also have comments.
func ParseCommented(source []byte) (*Document, error) { return parse(source, true) }

func parse(source []byte, comments bool) (*Document, error) {
	d := &Document{newline: "\n", indent: "  "}
	if rest, marked := bytes.CutPrefix(source, []byte(byteOrderMark)); marked {
		d.prefix, source = byteOrderMark, rest
	}
	if bytes.HasPrefix(source, []byte("\xff\xfe")) || bytes.HasPrefix(source, []byte("\xfe\xff")) {
		return nil, errors.New("it is saved as UTF-16, not UTF-8")
	}
	if bytes.Contains(source, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if len(bytes.TrimSpace(source)) == 0 {
		source = slices.Concat(source, []byte("{}"+d.newline))
	}
	plain := source
	if comments {
		plain = Uncommented(source)
	}
	// This also bounds the nesting, which hujson does not.
	var syntax *json.SyntaxError
	if err := json.Unmarshal(plain, new(json.RawMessage)); errors.As(err, &syntax) {
		return nil, explain(plain, syntax)
	}
	var err error
	// It needs a newline to end a last comment.
	if d.root, err = hujson.Parse(append(slices.Clip(source), '\n')); err != nil {
		return nil, err
	}
	d.root.AfterExtra = d.root.AfterExtra[:len(d.root.AfterExtra)-1]
	object, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	if len(object.Members) > 0 {
		before := string(object.Members[0].Name.BeforeExtra)
		if i := strings.LastIndexByte(before, '\n'); i >= 0 {
			line := before[i+1:]
			d.indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		} else {
			d.newline, d.indent = "", "" // It is all on one line, and stays so.
		}
	}
	return d, nil
}

// explain names the two slips that a JavaScript habit leads to, which the decoder calls only an invalid character.
func explain(source []byte, err *json.SyntaxError) error {
	before, rest := source[:max(err.Offset-1, 0)], source[max(err.Offset-1, 0):]
	line := 1 + bytes.Count(before, []byte("\n"))
	switch {
	case bytes.HasPrefix(rest, []byte("//")), bytes.HasPrefix(rest, []byte("/*")):
		return fmt.Errorf("line %d has a comment that is not allowed there", line)
	case bytes.HasSuffix(bytes.TrimSpace(before), []byte(",")) && (rest[0] == '}' || rest[0] == ']'):
		return fmt.Errorf("line %d has a %c after a trailing comma", line, rest[0])
	}
	return fmt.Errorf("line %d: %w", line, err)
}

// Bytes returns the document as it now is.
func (d *Document) Bytes() []byte { return append([]byte(d.prefix), d.root.Pack()...) }

// Names returns the members of the object at path, if there is one.
func (d *Document) Names(path ...string) []string {
	var names []string
	if v := find(&d.root, path); v != nil {
		if object, ok := v.Value.(*hujson.Object); ok {
			for _, m := range object.Members {
				names = append(names, nameOf(m))
			}
		}
	}
	return names
}

// Elements returns the elements of the array at path, if there is one.
func (d *Document) Elements(path ...string) []json.RawMessage {
	var elements []json.RawMessage
	if array := arrayAt(&d.root, path); array != nil {
		for _, e := range array.Elements {
			elements = append(elements, Uncommented(e.Pack()))
		}
	}
	return elements
}

// Append adds element to the array at path, creating whatever is missing on the way.
func (d *Document) Append(element json.RawMessage, path ...string) error {
	v := &d.root
	for depth, name := range path {
		object, ok := v.Value.(*hujson.Object)
		if !ok {
			return fmt.Errorf("%q is not an object", strings.Join(path[:depth], "."))
		}
		v = find(v, []string{name})
		if v != nil {
			continue
		}
		member := hujson.ObjectMember{
			Name: hujson.Value{
				BeforeExtra: takeComments(&object.AfterExtra, d.lineAt(depth+1)), Value: hujson.String(name),
			},
			Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: &hujson.Object{}},
		}
		if depth == len(path)-1 {
			member.Value.Value = &hujson.Array{}
		}
		if len(object.Members) == 0 && len(object.AfterExtra) == 0 {
			object.AfterExtra = d.lineAt(depth)
		}
		object.Members = append(object.Members, member)
		v = &object.Members[len(object.Members)-1].Value
	}
	array, ok := v.Value.(*hujson.Array)
	if !ok {
		return fmt.Errorf("%q is not an array", strings.Join(path, "."))
	}
	added, err := d.format(element, len(path)+1)
	if err != nil {
		return err
	}
	if len(array.Elements) == 0 && len(array.AfterExtra) == 0 {
		array.AfterExtra = d.lineAt(len(path))
	}
	added.BeforeExtra = takeComments(&array.AfterExtra, added.BeforeExtra)
	array.Elements = append(array.Elements, added)
	return nil
}

func (d *Document) format(element json.RawMessage, depth int) (hujson.Value, error) {
	var formatted bytes.Buffer
	if d.newline == "" {
		formatted.Write(element)
	} else if err := json.Indent(&formatted, element, strings.Repeat(d.indent, depth), d.indent); err != nil {
		return hujson.Value{}, err
	}
	v, err := hujson.Parse(bytes.ReplaceAll(formatted.Bytes(), []byte("\n"), []byte(d.newline)))
	v.BeforeExtra = d.lineAt(depth)
	return v, err
}

func (d *Document) lineAt(depth int) hujson.Extra {
	return hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
}

// Each stands in a path given to Remove for every element of an array.
const Each = "*"

// Remove drops the matching elements of the array at path, and each container that this leaves empty.
func (d *Document) Remove(matches func(json.RawMessage) bool, path ...string) {
	if remove(&d.root, matches, path) {
		d.root.Value = &hujson.Object{}
	}
}

// remove reports whether v should go too.
func remove(v *hujson.Value, matches func(json.RawMessage) bool, path []string) (emptied bool) {
	switch container := v.Value.(type) {
	case *hujson.Array:
		return drop(&container.Elements, &container.AfterExtra,
			func(e *hujson.Value) (first, last *hujson.Value, goes bool) {
				if len(path) == 0 {
					return e, e, matches(Uncommented(e.Pack()))
				}
				// An element that loses its inner array has lost its purpose, whatever else it holds.
				return e, e, path[0] == Each && find(e, path[1:]) != nil && remove(find(e, path[1:]), matches, nil)
			})
	case *hujson.Object:
		return drop(&container.Members, &container.AfterExtra,
			func(m *hujson.ObjectMember) (first, last *hujson.Value, goes bool) {
				return &m.Name, &m.Value, len(path) > 0 && nameOf(*m) == path[0] && remove(&m.Value, matches, path[1:])
			})
	}
	return false
}

// drop removes the items of a container that judge says should go, but not the comments before them. It
// reports whether that left nothing. The end is what comes before the container's closing bracket.
func drop[T any](items *[]T, end *hujson.Extra, judge func(*T) (first, last *hujson.Value, goes bool)) (emptied bool) {
	var (
		kept     []T
		orphans  hujson.Extra
		lastKept *hujson.Value
	)
	kept = make([]T, 0, len(*items)) // It never moves, so lastKept stays good.
	for _, item := range *items {
		kept = append(kept, item)
		first, last, goes := judge(&kept[len(kept)-1])
		first.BeforeExtra, orphans = joinComments(orphans, first.BeforeExtra), nil
		if goes {
			orphans, kept = takeComments(&first.BeforeExtra, nil), kept[:len(kept)-1]
		} else {
			lastKept = last
		}
	}
	// hujson would write a trailing comma.
	if len(kept) < len(*items) && lastKept != nil && lastKept.AfterExtra != nil {
		orphans, lastKept.AfterExtra = joinComments(takeComments(&lastKept.AfterExtra, nil), orphans), nil
	}
	emptied = len(kept) == 0 && len(*items) > 0
	*items, *end = kept, joinComments(orphans, *end)
	return emptied && len(bytes.TrimSpace(*end)) == 0
}

// find follows the last member of each name, as JSON readers do.
func find(v *hujson.Value, path []string) *hujson.Value {
	if len(path) == 0 {
		return v
	}
	if object, ok := v.Value.(*hujson.Object); ok {
		for i := len(object.Members) - 1; i >= 0; i-- {
			if nameOf(object.Members[i]) == path[0] {
				return find(&object.Members[i].Value, path[1:])
			}
		}
	}
	return nil
}

func arrayAt(root *hujson.Value, path []string) *hujson.Array {
	if v := find(root, path); v != nil {
		array, _ := v.Value.(*hujson.Array)
		return array
	}
	return nil
}

func nameOf(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }
