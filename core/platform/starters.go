package platform

import (
	"encoding/json/v2"
	"fmt"
	"strings"
	"sync"

	"robotsmith/assets"
)

// Starter holds the paths that sites on a platform usually disallow and allow.
type Starter struct {
	Name    string   `json:"name"`
	Note    string   `json:"note"` // a caution to show with it, or ""
	Private []string `json:"private"`
	Public  []string `json:"public"`
}

// LoadStarters returns every starter. They are shared: do not change them.
var LoadStarters = sync.OnceValue(func() (starters []Starter) {
	if err := json.Unmarshal(assets.Starters, &starters); err != nil {
		panic("assets/starters.json: " + err.Error())
	}
	return starters
})

// ListStarterNames returns the starters' names in lower case, as they are typed.
func ListStarterNames() []string {
	var names []string
	for _, s := range LoadStarters() {
		names = append(names, strings.ToLower(s.Name))
	}
	return names
}

// LookupStarter finds a starter by name, ignoring case.
func LookupStarter(name string) (Starter, error) {
	for _, s := range LoadStarters() {
		if strings.EqualFold(s.Name, name) {
			return s, nil
		}
	}
	return Starter{}, fmt.Errorf("there is no platform %q: use %s", name, strings.Join(ListStarterNames(), ", "))
}
