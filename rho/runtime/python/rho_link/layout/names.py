"""Names, as text or as a table's hashes, and the pairing of members by them."""

import collections
import dataclasses
import re
from collections.abc import Callable, Hashable, Sequence
from typing import Protocol

_WORD = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z])")
_WORD_OR_AFTER_DIGIT = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def hash_of(text: str, start: int = 0) -> int:
    for byte in text.encode(errors="surrogateescape"):
        start = (start * 1000003 + byte) % 2**23
    return start


def spellings(name: str, of_value: bool) -> tuple[str, str]:
    if of_value:
        return _WORD.sub("_", name).upper(), _WORD_OR_AFTER_DIGIT.sub("_", name).upper()
    go = "".join(piece[:1].upper() + piece[1:] for piece in name.split("_"))
    if not go[:1].isupper():
        go = "X" + go
    return re.sub("(?=[A-Z])", "_", go).lower()[1:], _WORD.sub("_", name).lower()


@dataclasses.dataclass(frozen=True, slots=True)
class Name:
    """A name or a unit. One from a table has no text, and the hashes of itself and its two spellings."""

    text: str | None
    hashes: tuple[int, ...] = ()

    def hash(self) -> int:
        return self.hashes[0] if self.text is None else hash_of(self.text)

    def followed_by(self, suffix: str) -> "Name":
        return Name(None, (hash_of(suffix, self.hash()),) * 3) if self.text is None else Name(self.text + suffix)

    def is_same(self, other: "Name") -> bool:
        return self.hash() == other.hash() if None in (self.text, other.text) else self.text == other.text

    def keys(self, of_value: bool, hashed: bool) -> tuple[Hashable, ...]:
        """Returns the name and its two spellings, in the form in which they are compared."""
        if self.text is None:
            return self.hashes
        texts = (self.text, *spellings(self.text, of_value))
        return tuple(map(hash_of, texts)) if hashed else texts


class Item(Protocol):
    """A field, an arm or a value."""

    name: Name
    was: list[Name]


def pair(
    old: Sequence[Item],
    new: Sequence[Item],
    slots: tuple[Sequence[int], Sequence[int]],
    *,
    of_values: bool,
    by_slot: bool,
) -> dict[int, int]:
    """Returns the index of each old item's partner, if it has one."""
    sides = (old, new)
    hashed = any(item.name.text is None for side in sides for item in side[:1])

    def spelled(names: list[Name]) -> list[Hashable]:
        both = (name.keys(of_values, hashed)[1:] for name in names)
        return [key if of_values else (rank, key) for keys in both for rank, key in enumerate(keys)]

    def by_name(side: int, i: int) -> list[Hashable]:
        name = sides[side][i].name
        return [name.hash() if hashed else name.text]

    def by_spelling(side: int, i: int) -> list[Hashable]:
        return spelled([sides[side][i].name])

    def by_former_names(side: int, i: int) -> list[Hashable]:
        return spelled([sides[side][i].name, *sides[side][i].was])

    rounds: list[tuple[Callable[[int, int], list[Hashable]], bool]] = [(by_name, False)]
    rounds += [(keys, moved) for keys in (by_spelling, by_former_names) for moved in (True, False)]
    if by_slot:
        rounds.append((lambda side, i: [slots[side][i]], False))

    partners: dict[int, int] = {}
    alone = dict.fromkeys(range(len(new)))
    for keys_of, only_moved in rounds:
        with_key: dict[Hashable, collections.deque[int]] = collections.defaultdict(collections.deque)
        for j in alone:
            for key in dict.fromkeys(keys_of(1, j)):
                with_key[key].append(j)
        for i in [i for i in range(len(old)) if i not in partners and alone]:
            for key in keys_of(0, i):
                found = with_key.get(key)
                if found and found[0] in alone and not (only_moved and slots[0][i] == slots[1][found[0]]):
                    partners[i] = found.popleft()
                    del alone[partners[i]]
                    break
    return partners
