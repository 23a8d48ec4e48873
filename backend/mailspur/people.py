from __future__ import annotations


class Person(tuple[str, str]):
    """A display name and an address; either may be empty. Spelled out, as `typing` is slow to import."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return self[0]

    @property
    def address(self) -> str:
        return self[1]

    @property
    def label(self) -> str:
        return self.name or self.address

    def __str__(self) -> str:
        return f"{self.name} <{self.address}>" if self.name and self.address else self.label

    def to_json(self) -> dict[str, str]:
        return {"name": self.name, "address": self.address}
