"""What a release knows of its own tools. It is empty in a checkout, and tools/release fills it in."""

visibility("//rho/...")

VERSION = ""

# The folder that serves the release's files.
URL = ""

# The SHA-256 of each host's archive, by GOOS-GOARCH.
CHECKSUMS = {}
