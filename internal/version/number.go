// Code generated from FyneApp.toml by go generate. DO NOT EDIT.

package version

// Number is Robotsmith's version.
const Number = "1.2.0"
