package audit

import (
	"sync"

	"github.com/BurntSushi/toml"

	"robotsmith/assets"
)

// pathData is the content of assets/audit.toml, which documents the fields.
type pathData struct {
	CommonDirectories     []string         `toml:"common_folders"`
	InitialConsonantPairs []string         `toml:"consonant_starts"`
	AssetDirectories      []assetDirectory `toml:"asset_folder"`
	Scripts               struct {
		Optional []string `toml:"optional"`
	} `toml:"scripts"`
	Staging struct {
		Labels  []string `toml:"labels"`
		Domains []string `toml:"domains"`
	} `toml:"staging"`
	Secrets struct {
		Words    []string `toml:"words"`
		Suffixes []string `toml:"endings"`
	} `toml:"secrets"`
}

type assetDirectory struct {
	Path        string   `toml:"path"`
	Description string   `toml:"holds"`
	Signature   string   `toml:"mark"`
	Samples     []string `toml:"samples"`
	IsRequired  bool     `toml:"certain"`
	IsNestable  bool     `toml:"anywhere"`
}

// loadPathData decodes the embedded file once. It panics on invalid TOML, which the tests detect.
var loadPathData = sync.OnceValue(func() *pathData {
	var data pathData
	if _, err := toml.Decode(assets.Audit, &data); err != nil {
		panic("assets/audit.toml: " + err.Error())
	}
	return &data
})
