"""One row for each conversation, as the launchers show."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice

from mailspur.index import lookups
from mailspur.index.reader import Index


class Conversations:
    """Which messages share a row. Unless `is_folding`, each message has a row of its own."""

    def __init__(self, index: Index, *, is_folding: bool) -> None:
        self._index = index
        self._is_folding = is_folding
        self._members: dict[int, list[int]] = {}

    def members(self, seq: int) -> list[int]:
        if seq not in self._members:
            self._look_up([seq])
        return self._members[seq]

    def first_of_each(
        self, seqs: Iterable[int], most: int, *, after: Sequence[int] = ()
    ) -> list[int]:
        """The first message of each conversation, except those that already have a row `after`."""
        seen = {member for seq in after for member in self.members(seq)}
        firsts: list[int] = []
        seqs = iter(seqs)
        while batch := list(islice((seq for seq in seqs if seq not in seen), most - len(firsts))):
            self._look_up(batch)
            for seq in batch:
                if seq not in seen:
                    seen.update(self._members[seq])
                    firsts.append(seq)
        return firsts

    def _look_up(self, seqs: list[int]) -> None:
        unknown = [seq for seq in seqs if seq not in self._members]
        if not unknown:
            return
        tied = lookups.in_conversations(self._index, unknown) if self._is_folding else set()
        for seq in unknown:
            if seq not in self._members:
                members = lookups.thread_of(self._index, seq) if seq in tied else [seq]
                self._members.update(dict.fromkeys(members, members))
