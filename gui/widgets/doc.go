// Package widgets holds the controls, tables and layouts that panes share. They
// take data and expose callbacks, and know nothing of a session.
package widgets
