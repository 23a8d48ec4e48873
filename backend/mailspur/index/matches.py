"""The matches of a query, which the steps of a search go over several times."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from mailspur.index.conversations import Standing
from mailspur.index.matching import QueryPlan
from mailspur.query.tree import END_OF_TIME


class Matches:
    """Their keys, newest first. Each is looked up once, and only when it is first asked for."""

    def __init__(self, plan: QueryPlan) -> None:
        self.plan = plan
        self._walk = plan.walk()
        self._found: list[int] = []
        self._latest_to_come = END_OF_TIME  # No match that is still to be found has a later date.

    def __iter__(self) -> Iterator[int]:
        for position in count():
            if position == len(self._found) and not self._find_another():
                return
            yield self._found[position]

    def in_conversations(self, standings: dict[int, Standing]) -> dict[int, int]:
        """All those that these conversations have, each with the name of its own."""
        plan = self.plan
        found = {seq: name for seq in self._found if (name := plan.met[seq].shared) in standings}
        if self._latest_to_come >= 0:
            last_to_come = self._latest_to_come + plan.index.state.furthest_shift
            spans = [(name, min(each.last, last_to_come)) for name, each in standings.items()]
            for first, last in _merged(spans):
                found.update(plan.in_conversations([*standings], first, last))
        return found

    def _find_another(self) -> bool:
        key = next(self._walk, None)
        if key is None:
            self._latest_to_come = -1
            return False
        self._found.append(key)
        self._latest_to_come = self.plan.met[key].date
        return True


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Ranges that overlap become one, and those that end before they start are left out."""
    merged: list[tuple[int, int]] = []
    for first, last in sorted(spans):
        if merged and first <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(last, merged[-1][1])
        elif first <= last:
            merged.append((first, last))
    return merged
