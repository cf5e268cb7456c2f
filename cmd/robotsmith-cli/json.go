package main

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"robotsmith/core/sanitize"
)

// printJSON prints value as indented JSON.
func (c *console) printJSON(value any) error {
	data, err := marshalJSON(value, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	_, err = c.out.Write(append(data, '\n'))
	return err
}

// marshalJSON encodes value, and escapes the control and invisible characters that JSON
// allows unescaped and a terminal would interpret.
func marshalJSON(value any, options ...json.Options) ([]byte, error) {
	data, err := json.Marshal(value, append(options, sanitize.JSONOptions)...)
	return escapeInvisible(data), err
}

func escapeInvisible(data []byte) []byte {
	first := 0
	for first < len(data) && data[first] <= '~' {
		first++
	}
	escaped := data[:first:first]
	for _, r := range string(data[first:]) {
		if r <= '~' || unicode.IsPrint(r) {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}

// printJSONStream prints an object whose first member, key, is an array too large for memory.
// printItems passes each encoded item to printItem, and returns an object with the other members.
// Each item has its own line, a layout that jsontext.Encoder cannot produce.
func (c *console) printJSONStream(key string, printItems func(printItem func([]byte, error) error) (any, error)) error {
	fmt.Fprintf(c.out, "{%q:[", key)
	separator := "\n"
	remainder, err := printItems(func(item []byte, err error) error {
		if err == nil {
			_, _ = c.out.WriteString(separator)
			_, err = c.out.Write(item)
		}
		separator = ",\n"
		return err
	})
	if err != nil {
		return err
	}
	object, err := marshalJSON(remainder)
	if err == nil {
		_, err = fmt.Fprintf(c.out, "\n],%s\n", object[len("{"):])
	}
	return err
}
