package xmlstream

import (
	"encoding/xml"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"robotsmith/core/fileio"
)

func generateText(rng *rand.Rand, maxCount int, pieces ...string) string {
	var text strings.Builder
	for range rng.IntN(maxCount) {
		text.WriteString(pieces[rng.IntN(len(pieces))])
	}
	return text.String()
}

func TestTextMatchesEncodingXML(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		content := "<a>" + generateText(rng, 10, "x", "é", "&", ";", "&amp;", "&lt;", "&#233;", "&#x1F600;", "&copy=1", "&nbsp;", "\r\n",
			"<![CDATA[&amp;<b>]]>", "<!-- <b> -->", `<b c='">'/>`, "<?pi <b>?>") + "</a>"
		var expected string
		oracle := xml.NewDecoder(strings.NewReader(content))
		oracle.Strict = false
		if err := oracle.Decode(&expected); err != nil {
			t.Fatal(err)
		}
		text, _, _ := fileio.DecodeText(strings.NewReader(content))
		x := NewReader(iotest.OneByteReader(text))
		x.Collecting = true
		ignore := func(*Tag) error { return nil }
		if err := x.ForEachElement(ignore, ignore); err != nil || string(x.Text) != expected || x.NewlineCount != strings.Count(content, "\n") {
			t.Fatalf("%q: got %q and %d line ends, %v; expected %q", content, x.Text, x.NewlineCount, err, expected)
		}
	}
}
