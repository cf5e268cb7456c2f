package spreadsheet

import (
	"regexp"
	"testing"

	"robotsmith/internal/testgen"
)

func TestNumbers(t *testing.T) {
	for cell, expected := range map[string]Number{
		"1,234":     {Value: 1234, AmbiguousSeparator: DecimalComma},
		"0,234":     {Value: 0.234, Decimal: DecimalComma},
		"1234.567":  {Value: 1234.567, Decimal: DecimalPoint},
		"1.234.567": {Value: 1234567, Decimal: DecimalComma},
		"1.234,567": {Value: 1234.567, Decimal: DecimalComma},
		"12,34,567": {Value: 1234567, Decimal: DecimalPoint},
		"1,5E+3":    {Value: 1500},
		"１２":        {Value: 12},
	} {
		if actual, ok := ParseNumber(cell); !ok || actual != expected {
			t.Errorf("%s: got %+v", cell, actual)
		}
	}
	for _, cell := range []string{"", "-3", "4.5%", "04.01.2027", "1.2.3", "1,2.5", "NaN", "Inf", "1e999", "0x10", "K", "."} {
		if actual, ok := ParseNumber(cell); ok {
			t.Errorf("%q gave %+v", cell, actual)
		}
	}
}

func TestGroupedDigits(t *testing.T) {
	oracle := regexp.MustCompile(`^[1-9]\d{0,2}([.,]\d{2,3})*[.,]\d{3}$`)
	for _, text := range append(testgen.EnumerateStrings("01,", 9), "1.234.567", "12,34,567", "1x,234") {
		if isGrouped(text) != oracle.MatchString(text) {
			t.Fatalf("%q: got %v", text, isGrouped(text))
		}
	}
}
