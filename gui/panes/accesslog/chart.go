package accesslog

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/accesslog"
	"robotsmith/core/textformat"
	"robotsmith/gui/theme"
)

// seriesColors is parallel to accesslog.ListSeriesNames.
var seriesColors = [accesslog.SeriesCount]fyne.ThemeColorName{
	theme.ChartBlue, theme.ChartGreen, theme.ChartOrange, theme.ChartPurple, theme.ChartSlate, theme.ChartGrey,
}

// A chart shows requests per day by purpose. Its legend shows the totals, or the counts of the
// hovered day.
type chart struct {
	widget.BaseWidget
	data       accesslog.Chart
	hoveredDay int // index of the hovered day, or -1
	// The geometry of the bars in the last layout.
	left, barStep float32
}

func newChart() *chart {
	c := &chart{hoveredDay: -1}
	c.ExtendBaseWidget(c)
	return c
}

func (c *chart) setReport(report *accesslog.Report) {
	c.data, c.hoveredDay = report.BuildChart(), -1
	c.Refresh()
}

func (c *chart) MouseIn(event *desktop.MouseEvent) { c.MouseMoved(event) }
func (c *chart) MouseOut()                         { c.setHoveredDay(-1) }

func (c *chart) MouseMoved(event *desktop.MouseEvent) {
	day := -1
	if x := event.Position.X - c.left; x >= 0 && x < c.barStep*float32(len(c.data.Bars)) {
		day = min(int(x/c.barStep), len(c.data.Bars)-1)
	}
	c.setHoveredDay(day)
}

func (c *chart) setHoveredDay(day int) {
	if day != c.hoveredDay {
		c.hoveredDay = day
		c.Refresh()
	}
}

func (c *chart) CreateRenderer() fyne.WidgetRenderer { return &chartRenderer{chart: c} }

// chartRenderer recreates all objects on each draw: there are only a few hundred rectangles.
type chartRenderer struct {
	chart     *chart
	objects   []fyne.CanvasObject
	drawnSize fyne.Size
}

const (
	chartMargin = 8
	textHeight  = 16
)

func (r *chartRenderer) Destroy()                     {}
func (r *chartRenderer) MinSize() fyne.Size           { return fyne.Size{} }
func (r *chartRenderer) Objects() []fyne.CanvasObject { return r.objects }

func (r *chartRenderer) Refresh() {
	r.draw(r.chart.Size())
	canvas.Refresh(r.chart)
}

// Layout also runs in every frame that has new objects, so it must not create objects unless the
// size changed.
func (r *chartRenderer) Layout(size fyne.Size) {
	if size != r.drawnSize {
		r.draw(size)
	}
}

func (r *chartRenderer) draw(size fyne.Size) {
	const legendWidth = 192
	r.drawnSize = size
	r.objects = nil
	c := r.chart
	title, numbers := "Requests a day", c.data.Totals
	if c.hoveredDay >= 0 {
		title, numbers = "Requests on "+c.data.ComputeBarDate(c.hoveredDay).Format("2 January 2006"), c.data.Bars[c.hoveredDay]
	} else if c.data.IsTruncated {
		title += ", for the last " + textformat.FormatCount(len(c.data.Bars), "day")
	}
	heading := r.addText(title, fynetheme.ColorNameForeground, chartMargin, 4, fyne.TextAlignLeading)
	heading.TextSize, heading.TextStyle.Bold = fynetheme.TextSize(), true
	if len(c.data.Bars) == 0 {
		r.addText("No request by a crawler has a time that can be read.", theme.Muted, chartMargin, 30, fyne.TextAlignLeading)
		return
	}
	top, bottom := float32(2*textHeight+chartMargin), size.Height-textHeight-4
	r.drawLegend(numbers, size.Width-legendWidth, size.Width-chartMargin, bottom)
	r.drawPlot(size.Width-legendWidth-2*chartMargin, top, max(bottom, top))
}

// drawLegend lists the series in the stacking order of the bars.
func (r *chartRenderer) drawLegend(numbers accesslog.Bar, left, right, bottom float32) {
	for i, name := range accesslog.ListSeriesNames() {
		y := bottom - float32(i+1)*min(textHeight+3, round(bottom/float32(len(numbers))))
		r.addRectangle(seriesColors[i], left, y+3, 10, 10).CornerRadius = 2
		r.addText(name, fynetheme.ColorNameForeground, left+15, y, fyne.TextAlignLeading)
		r.addText(textformat.FormatNumber(numbers[i]), theme.Muted, right, y, fyne.TextAlignTrailing)
	}
}

func (r *chartRenderer) drawPlot(right, top, bottom float32) {
	const widestStep = 40
	c := r.chart
	upperBound := c.data.ComputeAxisMax()
	c.left = 2*chartMargin + fyne.MeasureText(textformat.FormatNumber(upperBound), fynetheme.CaptionTextSize(), fyne.TextStyle{}).Width
	c.barStep = min(widestStep, max(right-c.left, 1)/float32(len(c.data.Bars)))
	for _, level := range []int{0, upperBound / 2, upperBound} {
		y := bottom - (bottom-top)*float32(level)/float32(upperBound)
		r.addRectangle(fynetheme.ColorNameSeparator, c.left, y, max(right-c.left, 0), 1)
		r.addText(textformat.FormatNumber(level), theme.Muted, c.left-6, y-textHeight/2, fyne.TextAlignTrailing)
	}
	space := round(min(c.barStep/5, 3))
	for day, bar := range c.data.Bars {
		x, y := c.left+float32(day)*c.barStep, bottom
		if day == c.hoveredDay {
			r.addRectangle(fynetheme.ColorNameSelection, x, top, c.barStep, bottom-top)
		}
		for series, requests := range bar {
			if height := (bottom - top) * float32(requests) / float32(upperBound); requests > 0 {
				y -= height
				r.addRectangle(seriesColors[series], x+space/2, y, c.barStep-space, height)
			}
		}
	}
	end := c.left + c.barStep*float32(len(c.data.Bars))
	r.addText(formatDay(c.data.StartDate), theme.Muted, c.left, bottom+3, fyne.TextAlignLeading)
	if end-c.left > 3*widestStep {
		r.addText(formatDay(c.data.ComputeBarDate(len(c.data.Bars)-1)), theme.Muted, end, bottom+3, fyne.TextAlignTrailing)
	}
	if day := c.data.PublishedIndex; day >= 0 {
		r.drawMark(c.left+float32(day)*c.barStep, (c.left+right)/2, top, bottom)
	}
}

func (r *chartRenderer) drawMark(x, middle, top, bottom float32) {
	data := r.chart.data
	r.addRectangle(fynetheme.ColorNameForeground, x-1, top-textHeight+2, 2, bottom-top+textHeight-2)
	label := "Live since " + data.ComputeBarDate(data.PublishedIndex).Format("2 Jan")
	if x < middle {
		r.addText(label, fynetheme.ColorNameForeground, x+5, top-textHeight, fyne.TextAlignLeading)
	} else {
		r.addText(label, fynetheme.ColorNameForeground, x-5, top-textHeight, fyne.TextAlignTrailing)
	}
}

func formatDay(day time.Time) string { return day.Format("2 Jan 2006") }

func (r *chartRenderer) addRectangle(color fyne.ThemeColorName, x, y, width, height float32) *canvas.Rectangle {
	rectangle := canvas.NewRectangle(fynetheme.Color(color))
	setBounds(rectangle, x, y, width, height)
	r.objects = append(r.objects, rectangle)
	return rectangle
}

// addText adds a label that starts at x, or ends at x if align is TextAlignTrailing.
func (r *chartRenderer) addText(label string, color fyne.ThemeColorName, x, y float32, align fyne.TextAlign) *canvas.Text {
	text := canvas.NewText(label, fynetheme.Color(color))
	text.TextSize = fynetheme.CaptionTextSize()
	width := text.MinSize().Width
	if align == fyne.TextAlignTrailing {
		x -= width
	}
	setBounds(text, x, y, width, textHeight)
	r.objects = append(r.objects, text)
	return text
}
