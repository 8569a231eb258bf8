package client

// Shim declares the JavaScript plugin of a client that starts no command hooks itself. The shim reads
// the settings file one folder above it, which is hookrail's own, and runs the entries there.
type Shim struct {
	File string // relative to the folder of the settings file; "" if the client needs no shim
	API  ShimAPI
}

// ShimAPI names a family of plugin interfaces.
type ShimAPI string

// The interfaces.
const (
	OpenCodePlugin ShimAPI = "opencode"
	PiExtension    ShimAPI = "pi"
)
