package preferences

const (
	keyWorkspaceDirectory = "sitesFolder"
	keyChecksHourly       = "checksHourly"
)

// WorkspaceDirectory returns the directory of the last open workspace, or "".
func (s Store) WorkspaceDirectory() string { return s.values.String(keyWorkspaceDirectory) }

// SetWorkspaceDirectory stores dir. Changing the directory disables the hourly check.
func (s Store) SetWorkspaceDirectory(dir string) {
	if dir != s.WorkspaceDirectory() {
		s.values.SetString(keyWorkspaceDirectory, dir)
		s.SetHourlyCheckEnabled(false)
	}
}

// IsHourlyCheckEnabled reports whether the workspace's sites are checked every hour.
func (s Store) IsHourlyCheckEnabled() bool { return s.values.Bool(keyChecksHourly) }

// SetHourlyCheckEnabled enables or disables the hourly check.
func (s Store) SetHourlyCheckEnabled(enabled bool) { s.values.SetBool(keyChecksHourly, enabled) }
