"""How every command reports: as text or as JSON, and failures the same way."""

from __future__ import annotations

import functools
import json
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import click

from mailspur import JSON_VERSION
from mailspur.errors import MailspurError, Notice
from mailspur.system.log import explain
from mailspur.text.display import one_line, printable


@dataclass
class Report:
    data: Mapping[str, object]  # For `--json`. A record in it is given by its `to_json`.
    lines: Iterable[str]
    notices: Iterable[Notice] = ()  # For the terminal; `data` has its own.
    # Set when something went wrong, and there is a report all the same.
    failure: MailspurError | None = None


def reporting(command: Callable[..., Report]) -> Callable[..., None]:
    """Give a command its `--json` option, and print what it returns or raises."""

    @click.option("--json", "as_json", is_flag=True, help="Answer in JSON.")
    @functools.wraps(command)
    def run(as_json: bool, **options: Any) -> None:
        try:
            report = command(**options)
        except (click.Abort, click.UsageError):
            raise
        except Exception as error:  # noqa: BLE001 - the edge of the program
            fail(explain(error), as_json=as_json)
        if not as_json:
            for line in report.lines:
                echo(line)
            for notice in report.notices:
                echo(one_line(f"{notice.message} {notice.hint}"), err=True)
        if report.failure:
            fail(report.failure, as_json=as_json, data=report.data)
        if as_json:
            _print_json(report.data)

    return run


def fail(
    error: MailspurError,
    *,
    as_json: bool,
    status: int = 1,
    data: Mapping[str, object] | None = None,
) -> NoReturn:
    if as_json:
        _print_json({**(data or {}), "error": error})
    else:
        echo(f"{one_line(error.message)}\n{one_line(error.hint)}", err=True)
    sys.exit(status)


def echo(text: str, *, err: bool = False) -> None:
    click.echo(printable(text).encode("utf-8", "replace"), err=err)


def _print_json(data: Mapping[str, object]) -> None:
    answer = {"version": JSON_VERSION, **data}
    click.echo(json.dumps(answer, default=lambda record: record.to_json()))
