"""What a launcher asks for, however the request arrived."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


class NeedsOwnProcessError(Exception):
    """The resident process declines a request. The launcher runs it as a process of its own."""


@dataclass
class Request:
    arguments: list[str]
    variables: Mapping[str, str] = field(default_factory=dict)  # Alfred's, from the rows before.
    is_resident: bool = False  # Such a process only ever shows what a search shows.

    def require_own_process(self) -> None:
        """Called before copying an attachment, following a typed path, or acting."""
        if self.is_resident:
            raise NeedsOwnProcessError
