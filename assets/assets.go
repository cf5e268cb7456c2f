// Package assets embeds the icon, the glossary and the dated facts about crawlers, vendors and platforms.
package assets

import _ "embed"

// Audit holds the paths and hosts of typical sites that package audit checks, as TOML.
//
//go:embed audit.toml
var Audit string

// Crawlers is the crawler registry, as JSON. docs/crawlers.md describes its fields.
//
//go:embed crawlers.json
var Crawlers []byte

// Exports holds the column headers of other tools' exports, as TOML.
//
//go:embed exports.toml
var Exports string

// Generators holds the marker comments of programs that write part of a robots.txt, as TOML.
//
//go:embed generators.toml
var Generators string

// Glossary holds the terms and the common questions, as TOML.
//
//go:embed glossary.toml
var Glossary string

// Publishing holds the publishing checklist and what robots.txt cannot do, as TOML.
//
//go:embed publishing.toml
var Publishing string

// Icon is the application's icon: icon.svg, rendered as a 512-pixel PNG.
//
//go:embed icon.png
var Icon []byte

// HalfCircleIcon is the icon for partial access, as SVG.
//
//go:embed half.svg
var HalfCircleIcon []byte

// Platforms holds each platform's signatures and publishing steps, as TOML. The file describes its
// fields.
//
//go:embed platforms.toml
var Platforms string

// Products holds the vendors' products, the crawler of each, and the controls outside robots.txt,
// as TOML. The file describes its fields.
//
//go:embed products.toml
var Products string

// Starters holds the paths that common platforms disallow, as JSON.
//
//go:embed starters.json
var Starters []byte

// Tags is tags.toml: what each robots tag of a page does to each product.
//
//go:embed tags.toml
var Tags string

// Traffic holds the data that attributes a request to a crawler or an operator, as TOML.
//
//go:embed traffic.toml
var Traffic string

// Vendors holds dated statements about what vendors do, as TOML.
// docs/crawlers.md describes its fields.
//
//go:embed vendors.toml
var Vendors string

// Firewalls holds the signatures of firewalls' challenge and block pages, as TOML.
//
//go:embed firewalls.toml
var Firewalls string
