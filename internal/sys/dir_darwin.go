package sys

// keepAccessTime has no flag on this system.
const keepAccessTime = 0
