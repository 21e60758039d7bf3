"""The host's end of the protocol, with no I/O: bytes and time go in, and bytes come out. It begins at `host.Host`."""
