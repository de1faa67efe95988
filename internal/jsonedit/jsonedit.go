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
func Parse(source []byte) (*Document, error) {
	d := &Document{newline: "\n", indent: "  "}
	if rest, marked := bytes.CutPrefix(source, []byte(byteOrderMark)); marked {
		d.prefix, source = byteOrderMark, rest
	}
	if bytes.Contains(source, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if len(bytes.TrimSpace(source)) == 0 {
		source = slices.Concat(source, []byte("{}"+d.newline))
	}
	// This also bounds the nesting, which hujson does not.
	var syntax *json.SyntaxError
	if err := json.Unmarshal(source, new(json.RawMessage)); errors.As(err, &syntax) {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(source[:max(syntax.Offset-1, 0)], []byte("\n")), err)
	}
	var err error
	if d.root, err = hujson.Parse(source); err != nil {
		return nil, err
	}
	object, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	if len(object.Members) > 0 {
		before := string(object.Members[0].Name.BeforeExtra)
		if i := strings.LastIndexByte(before, '\n'); i >= 0 {
			d.indent = before[i+1:]
		} else {
			d.newline, d.indent = "", "" // It is all on one line, and stays so.
		}
	}
	return d, nil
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
			elements = append(elements, e.Pack())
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
		if v = find(v, []string{name}); v != nil {
			continue
		}
		member := hujson.ObjectMember{
			Name:  hujson.Value{BeforeExtra: d.lineAt(depth + 1), Value: hujson.String(name)},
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
		before := len(container.Elements)
		container.Elements = slices.DeleteFunc(container.Elements, func(e hujson.Value) bool {
			if len(path) == 0 {
				return matches(e.Pack())
			}
			// An element that loses its inner array has lost its purpose, whatever else it holds.
			return path[0] == Each && find(&e, path[1:]) != nil && remove(find(&e, path[1:]), matches, nil)
		})
		if n := len(container.Elements); n > 0 {
			container.Elements[n-1].AfterExtra = nil // hujson would write a trailing comma.
		}
		return before > 0 && len(container.Elements) == 0
	case *hujson.Object:
		before := len(container.Members)
		container.Members = slices.DeleteFunc(container.Members, func(m hujson.ObjectMember) bool {
			return len(path) > 0 && nameOf(m) == path[0] && remove(&m.Value, matches, path[1:])
		})
		if n := len(container.Members); n > 0 {
			container.Members[n-1].Value.AfterExtra = nil
		}
		return before > 0 && len(container.Members) == 0
	}
	return false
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
