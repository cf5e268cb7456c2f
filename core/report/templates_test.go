package report

import (
	"reflect"
	"strings"
	"testing"
)

// fillZeroValues gives every empty exported string, int, slice and pointer under value a non-zero
// value, and sets every exported bool to flag.
func fillZeroValues(value reflect.Value, flag bool, depth int) {
	if !value.CanSet() || depth == 0 {
		return
	}
	switch value.Kind() {
	case reflect.Bool:
		value.SetBool(flag)
	case reflect.String:
		if value.IsZero() {
			value.SetString("filled")
		}
	case reflect.Int:
		if value.IsZero() && value.Type() == reflect.TypeFor[int]() {
			value.SetInt(2)
		}
	case reflect.Pointer:
		// A non-nil pointer may be shared, as the registry's crawlers are.
		if value.IsNil() {
			value.Set(reflect.New(value.Type().Elem()))
			fillZeroValues(value.Elem(), flag, depth-1)
		}
	case reflect.Slice:
		filled := reflect.MakeSlice(value.Type(), max(value.Len(), 1), max(value.Len(), 1))
		reflect.Copy(filled, value)
		value.Set(filled)
		fillZeroValues(value.Index(0), flag, depth-1)
	case reflect.Struct:
		for i := range value.NumField() {
			fillZeroValues(value.Field(i), flag, depth-1)
		}
	}
}

// The compiler does not check the names in a template, and a template checks only the branches
// that it executes.
func TestTemplatesRenderOptionalSections(t *testing.T) {
	for _, flag := range []bool{false, true} {
		d := buildDocument(t, Options{Draft: parseLines("User-agent: *|Disallow: /|Disalow: /a"), Baseline: parseLines("User-agent: *|Disallow: /b")})
		fillZeroValues(reflect.ValueOf(d).Elem(), flag, 10)
		for _, format := range []string{"html", "markdown"} {
			page := writeFormat(t, d, format)
			for _, expected := range []string{"What the logs show", "Of those, served", "Examples of what changes", "Left out of this review"} {
				if !strings.Contains(page, expected) {
					t.Errorf("%s with flag %v lacks %q", format, flag, expected)
				}
			}
		}
	}
}
