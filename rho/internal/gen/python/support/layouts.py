from typing import TypeAlias

# What a channel compares with its node's: a description, and a message's name in it.
_Layout: TypeAlias = tuple[bytes, str]
