// Package theme holds the app's colors and sizes, in light and dark.
package theme

import (
	"image/color"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/assets"
	"robotsmith/core/robots"
)

// Semantic colors. They reuse Fyne's color names where possible, so that a Label's Importance and a
// RichText's ColorName give the same colors.
const (
	Allowed = fynetheme.ColorNameSuccess
	Blocked = fynetheme.ColorNameError
	Error   = fynetheme.ColorNameError
	Warning = fynetheme.ColorNameWarning
	Note    = fynetheme.ColorNamePrimary
	Muted   = fynetheme.ColorNamePlaceHolder
	// Accent is a further text color, for syntax.
	Accent fyne.ThemeColorName = "accent"

	// Backgrounds: bars and headings, and tints behind ordinary text.
	Panel                           = fynetheme.ColorNameHeaderBackground
	AllowedTint fyne.ThemeColorName = "allowedTint"
	BlockedTint fyne.ThemeColorName = "blockedTint"
	WarningTint fyne.ThemeColorName = "warningTint"
	MatchTint   fyne.ThemeColorName = "matchTint" // search matches

	// Chart colors, distinguishable with red-green color blindness.
	ChartBlue   fyne.ThemeColorName = "chartBlue"
	ChartGreen  fyne.ThemeColorName = "chartGreen"
	ChartOrange fyne.ThemeColorName = "chartOrange"
	ChartPurple fyne.ThemeColorName = "chartPurple"
	ChartSlate  fyne.ThemeColorName = "chartSlate"
	ChartGrey   fyne.ThemeColorName = "chartGrey"
)

// palette holds each color as 0xRRGGBBAA. TestContrast checks the text contrast.
var palette = map[fyne.ThemeColorName]struct{ light, dark uint32 }{
	fynetheme.ColorNameBackground:          {light: 0xf1f3f7ff, dark: 0x1d2026ff},
	fynetheme.ColorNameInputBackground:     {light: 0xffffffff, dark: 0x14161bff},
	fynetheme.ColorNameOverlayBackground:   {light: 0xffffffff, dark: 0x272b33ff},
	fynetheme.ColorNameMenuBackground:      {light: 0xffffffff, dark: 0x272b33ff},
	fynetheme.ColorNameButton:              {light: 0xd8dee8ff, dark: 0x39404cff},
	fynetheme.ColorNameDisabledButton:      {light: 0xedeff4ff, dark: 0x21242bff},
	fynetheme.ColorNameInputBorder:         {light: 0xb9c0cbff, dark: 0x4b5361ff},
	fynetheme.ColorNameSeparator:           {light: 0xd2d7e0ff, dark: 0x353b46ff},
	fynetheme.ColorNameShadow:              {light: 0x1b243326, dark: 0x00000070},
	fynetheme.ColorNameHover:               {light: 0x1b243312, dark: 0xffffff14},
	fynetheme.ColorNameFocus:               {light: 0x1a5fd045, dark: 0x7db1ff50},
	fynetheme.ColorNameSelection:           {light: 0x1a6fff26, dark: 0x4d8fff3d},
	fynetheme.ColorNameScrollBar:           {light: 0x1b243366, dark: 0xffffff66},
	fynetheme.ColorNameScrollBarBackground: {light: 0x1b24330d, dark: 0xffffff0d},
	Panel:                                  {light: 0xe5e9f0ff, dark: 0x272b33ff},
	AllowedTint:                            {light: 0xdff3e4ff, dark: 0x17301fff},
	BlockedTint:                            {light: 0xfde7e5ff, dark: 0x42201fff},
	WarningTint:                            {light: 0xfff3d1ff, dark: 0x3a2f12ff},
	MatchTint:                              {light: 0xffec99ff, dark: 0x4a3d0cff},

	ChartBlue:   {light: 0x3b78d8ff, dark: 0x5b93eaff},
	ChartGreen:  {light: 0x5cc9a7ff, dark: 0x6fd6b6ff},
	ChartOrange: {light: 0xe8952bff, dark: 0xeaa243ff},
	ChartPurple: {light: 0x8a4fc7ff, dark: 0xb48ae6ff},
	ChartSlate:  {light: 0x76839aff, dark: 0x8f9bb0ff},
	ChartGrey:   {light: 0xc9d0dbff, dark: 0x4f5868ff},

	fynetheme.ColorNameForeground: {light: 0x1b2230ff, dark: 0xe6e9efff},
	fynetheme.ColorNameDisabled:   {light: 0x57606fff, dark: 0x9ea7b6ff}, // also a Label of low importance
	fynetheme.ColorNameHyperlink:  {light: 0x1758c4ff, dark: 0x82b4ffff},
	Muted:                         {light: 0x565f6eff, dark: 0xa3acbaff},
	Note:                          {light: 0x1758c4ff, dark: 0x82b4ffff},
	Allowed:                       {light: 0x136c34ff, dark: 0x62d189ff},
	Blocked:                       {light: 0xb7221bff, dark: 0xff9088ff},
	Warning:                       {light: 0x855400ff, dark: 0xf0bb4fff},
	Accent:                        {light: 0x7436bdff, dark: 0xcba6faff},

	fynetheme.ColorNameForegroundOnPrimary: {light: 0xffffffff, dark: 0x0e1420ff},
	fynetheme.ColorNameForegroundOnSuccess: {light: 0xffffffff, dark: 0x0e1420ff},
	fynetheme.ColorNameForegroundOnError:   {light: 0xffffffff, dark: 0x0e1420ff},
	fynetheme.ColorNameForegroundOnWarning: {light: 0xffffffff, dark: 0x0e1420ff},
}

// sizes are tighter than Fyne's, so that four panes fit a small screen.
var sizes = map[fyne.ThemeSizeName]float32{
	fynetheme.SizeNameText:            13,
	fynetheme.SizeNameCaptionText:     11.5,
	fynetheme.SizeNameSubHeadingText:  15,
	fynetheme.SizeNameHeadingText:     19,
	fynetheme.SizeNamePadding:         3,
	fynetheme.SizeNameInnerPadding:    6,
	fynetheme.SizeNameLineSpacing:     3,
	fynetheme.SizeNameInlineIcon:      17,
	fynetheme.SizeNameScrollBar:       10,
	fynetheme.SizeNameScrollBarSmall:  4,
	fynetheme.SizeNameInputRadius:     4,
	fynetheme.SizeNameSelectionRadius: 3,
}

// An Appearance is the user's choice of theme, as it is stored.
type Appearance string

// The appearances.
const (
	FollowSystem Appearance = ""
	AlwaysLight  Appearance = "light"
	AlwaysDark   Appearance = "dark"
)

type appTheme struct {
	fyne.Theme
	appearance Appearance
}

// New returns the theme for an appearance.
func New(a Appearance) fyne.Theme { return appTheme{Theme: fynetheme.DefaultTheme(), appearance: a} }

func (t appTheme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	switch t.appearance {
	case AlwaysLight:
		variant = fynetheme.VariantLight
	case AlwaysDark:
		variant = fynetheme.VariantDark
	}
	variants, ok := palette[name]
	if !ok {
		return t.Theme.Color(name, variant)
	}
	rgba := variants.light
	if variant == fynetheme.VariantDark {
		rgba = variants.dark
	}
	c := color.NRGBA{R: uint8(rgba >> 24), G: uint8(rgba >> 16), B: uint8(rgba >> 8), A: uint8(rgba)}
	if name == fynetheme.ColorNameForeground {
		// Fyne draws a menu's shortcuts with the low byte of 95% of this alpha.
		// From 0xffff that is too faint to read; from this one it is not.
		r, g, b, _ := c.RGBA()
		return color.RGBA64{R: uint16(r), G: uint16(g), B: uint16(b), A: 0xff98}
	}
	return c
}

func (t appTheme) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizes[name]; ok {
		return size
	}
	return t.Theme.Size(name)
}

// HalfIcon indicates a partial state.
var HalfIcon = fyne.NewStaticResource("half.svg", assets.HalfCircleIcon)

// SelectKeyColor returns the syntax color for the key of a directive of kind.
func SelectKeyColor(kind robots.Kind) fyne.ThemeColorName {
	switch kind {
	case robots.Allow:
		return Allowed
	case robots.Disallow:
		return Blocked
	default:
		return fynetheme.ColorNamePrimary
	}
}
