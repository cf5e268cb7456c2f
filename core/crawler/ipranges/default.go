package ipranges

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"robotsmith/core/fileio"
)

const directoryName = "address-lists"

// OpenDefaultStore returns the store that both programs share, in the app's settings directory.
// It first moves in the lists from the cache directory, where the command line of version 1.2.0
// kept them. If only that step fails, the store is returned with the error.
func OpenDefaultStore() (Store, error) {
	config, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	if runtime.GOOS == "darwin" {
		config = filepath.Join(filepath.Dir(config), "Preferences") // as Fyne does
	}
	store := Store(filepath.Join(config, "fyne", "app.robotsmith", directoryName))
	cache, err := os.UserCacheDir()
	if err != nil {
		return store, nil
	}
	return store, store.migrateFrom(filepath.Join(cache, "robotsmith", directoryName))
}

// migrateFrom moves the lists in dir into s. Of two lists for one crawler, it keeps the newer.
func (s Store) migrateFrom(dir string) error {
	entries, _ := os.ReadDir(dir) // no directory means nothing to migrate
	var errs []error
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" {
			errs = append(errs, migrateList(filepath.Join(dir, entry.Name()), filepath.Join(string(s), entry.Name())))
		}
	}
	return errors.Join(errs...)
}

func migrateList(source, target string) error {
	list, err := ReadFile(source)
	if err != nil {
		return err
	}
	if existing, err := ReadFile(target); err != nil || existing.Date.Before(list.Date) {
		if err := saveList(target, list); err != nil {
			return err
		}
	}
	return fileio.Remove(source)
}
