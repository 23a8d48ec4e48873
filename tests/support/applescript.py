"""An interpreter for the AppleScript that Mailspur uses, and no more.

`compile_script` turns each statement and expression into a function of a `Frame`. It refuses any
syntax, term, variable or handler that it does not know, even in a branch that never runs.
Unlike the real language it resolves references at once, and it cannot tell that Apple's compiler
would agree: `mailspur doctor` asks that one.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

SYNTAX_ERROR, NO_SUCH_OBJECT, BAD_INDEX, WRONG_TYPE = -2741, -1728, -1719, -1700

_TOKEN = re.compile(r"""--.*|"[^"]*"|«[^»]*»|-?\d+(?:\.\d+)?|[\w']+|\S""")
_VARIABLE = re.compile(r"v[A-Z]\w*|argv")  # The prefix keeps them apart from an app's terms.
_CONSTANTS = {
    "true": True,
    "false": False,
    "missing value": None,
    "return": "\r",
    "linefeed": "\n",
    "tab": "\t",
}


class ScriptError(Exception):
    def __init__(self, text, number):
        self.text = text
        self.number = number


class _Return(Exception):
    pass


class _ExitRepeat(Exception):
    pass


@dataclass
class Dictionary:
    """An app's terms. A command maps its wording, with `_` for each value, to a method's name."""

    classes: dict = field(default_factory=dict)  # Each with its plural.
    properties: tuple = ()
    constants: tuple = ()
    commands: dict = field(default_factory=dict)


@dataclass
class Frame:
    """One call of a handler. `targets` holds what the enclosing `tell` blocks address."""

    system: object
    variables: dict
    targets: list = field(default_factory=list)
    considers_case: bool = False

    def comparable(self, value):
        if isinstance(value, list):
            return [self.comparable(each) for each in value]
        if not isinstance(value, str):
            return value
        value = unicodedata.normalize("NFC", value)
        return value if self.considers_case else value.lower()

    def read(self, name):
        if name not in self.variables:
            raise ScriptError(f"The variable {name} is not defined.", -2753)
        return self.variables[name]


def compile_script(source, dictionaries):
    """Returns a function of the system and the arguments. `dictionaries[None]` is always in scope."""
    handlers = _Compiler(source, dictionaries).script()
    return lambda system, arguments: handlers["run"](system, arguments)


def _typed(value, kind):
    if not isinstance(value, kind):
        raise ScriptError(f"Can’t make {value!r} into {kind}.", WRONG_TYPE)
    return value


def item_at(items, position):
    if not 1 <= abs(_typed(position, int)) <= len(items):
        raise ScriptError(f"Can’t get item {position}.", BAD_INDEX)
    return items[position - 1 if position > 0 else position]


def _items_between(items, first, last):
    item_at(items, first)
    item_at(items, last)
    return items[first - 1 : None if last == -1 else last]


def _as_text(frame, value):
    if isinstance(value, list):
        return frame.system.delimiter.join(_as_text(frame, each) for each in value)
    return str(_typed(value, (str, int, Path)))


def _as_integer(_, value):
    if not re.fullmatch(r"-?\d+", str(value)):
        raise ScriptError(f"Can’t make {value!r} into an integer.", WRONG_TYPE)
    return int(value)


def _as_alias(_, value):
    if not _typed(value, Path).exists():
        raise ScriptError(f"File {value} wasn’t found.", -43)
    return value


def _property(owner, name):
    if isinstance(owner, list):
        return [_property(each, name) for each in owner]
    if not hasattr(owner, "read"):
        raise ScriptError(f"Can’t get {name} of {owner!r}.", NO_SUCH_OBJECT)
    return owner.read(name)


def _exists(frame, reference):
    try:
        reference(frame)
    except ScriptError as error:
        if error.number not in (NO_SUCH_OBJECT, BAD_INDEX):
            raise
        return False
    return True


_COERCIONS = {"text": _as_text, "integer": _as_integer, "alias": _as_alias}
_COMPARISONS = {
    "is not": lambda left, right: left != right,
    "is": lambda left, right: left == right,
    ">": lambda left, right: left > right,
    "contains": lambda left, right: right in left,
    "does not contain": lambda left, right: right not in left,
    "ends with": lambda left, right: left.endswith(right),
}


class _Compiler:
    def __init__(self, source, dictionaries):
        self.dictionaries = dictionaries
        self.lines = [
            (number, tokens)
            for number, line in enumerate(source.splitlines(), start=1)
            if (tokens := [token for token in _TOKEN.findall(line) if not token.startswith("--")])
        ]
        self.number, self.tokens = 0, []  # What is left of the current line.
        self.app = None
        self.assigned = set()
        self.handlers, self.signatures, self.calls = {}, set(), {("run", 1)}

    # Reading tokens

    def refuse(self, why):
        raise ScriptError(f"Line {self.number}: {why}, at “{' '.join(self.tokens)}”.", SYNTAX_ERROR)

    def next_line(self):
        if self.tokens or not self.lines:
            self.refuse("expected the end of the line, then another")
        self.number, self.tokens = self.lines.pop(0)

    def sees(self, phrase):
        words = _TOKEN.findall(phrase)
        return self.tokens[: len(words)] == words

    def take(self, phrase):
        found = self.sees(phrase)
        if found:
            self.tokens = self.tokens[len(_TOKEN.findall(phrase)) :]
        return found

    def expect(self, phrase):
        if not self.take(phrase):
            self.refuse(f"expected “{phrase}”")

    def take_any(self, phrases):
        return next(
            (each for each in sorted(phrases, key=len, reverse=True) if self.take(each)), None
        )

    def take_like(self, pattern):
        if self.tokens and re.fullmatch(pattern, self.tokens[0]):
            return self.tokens.pop(0)
        return None

    def new_variable(self):
        name = self.take_like(_VARIABLE) or self.refuse("expected a variable")
        self.assigned.add(name)
        return name

    def separated(self, read, closing):
        items = []
        while not self.take(closing):
            if items:
                self.expect(",")
            items.append(read())
        return items

    @property
    def terms(self):
        return self.dictionaries[self.app]

    # Statements

    def script(self):
        while self.lines:
            self.next_line()
            self.handler()
        if self.tokens or self.calls != self.signatures:
            self.refuse(f"handlers and their calls differ: {self.calls ^ self.signatures}")
        return self.handlers

    def handler(self):
        self.expect("on")
        self.assigned = set()
        name = self.take_like(r"\w+")
        parameters = (
            self.separated(self.new_variable, ")") if self.take("(") else [self.new_variable()]
        )
        body = self.block()
        self.expect(f"end {name}")

        def call(system, *values):
            try:
                body(Frame(system, dict(zip(parameters, values))))
            except _Return as result:
                return result.args[0]
            return None

        self.handlers[name] = call
        self.signatures.add((name, len(parameters)))

    def block(self, closing=None):
        statements = []
        self.next_line()
        while not any(map(self.sees, ("end", "else", "on error"))):
            statements.append(self.statement())
            self.next_line()
        if closing:
            self.expect(closing)

        def run(frame):
            for statement in statements:
                statement(frame)

        return run

    def statement(self):
        kinds = {
            "set": self.assignment,
            "if": self.conditional,
            "repeat": self.loop,
            "tell": self.tell,
            "try": self.attempt,
            "with timeout of": self.timeout,
            "considering case": self.considering_case,
            "error": self.error,
            "return": lambda: self.jump(_Return, self.expression()),
            "exit repeat": lambda: self.jump(_ExitRepeat),
        }
        if keyword := self.take_any(kinds):
            return kinds[keyword]()
        if self.sees("count of"):
            return self.expression()
        return self.command() or self.refuse("unknown command")

    def jump(self, exception, *values):
        def run(frame):
            raise exception(*(value(frame) for value in values))

        return run

    def error(self):
        text = self.expression()
        self.expect("number")
        return self.jump(ScriptError, text, self.expression())

    def assignment(self):
        if self.take("AppleScript's text item delimiters to"):
            value = self.expression()
            return lambda frame: setattr(frame.system, "delimiter", value(frame))
        if self.take("the clipboard to"):
            value = self.expression()
            return lambda frame: frame.system.copy(value(frame))
        if self.take("end of"):
            items, value = self.reference(), self.value_to_set()
            return lambda frame: _typed(items(frame), list).append(value(frame))
        if name := self.take_any(self.terms.properties):
            owner, value = self.owner(), self.value_to_set()
            return lambda frame: owner(frame).write(name, value(frame))
        if self.take("{"):
            names, values = self.separated(self.new_variable, "}"), self.value_to_set()
            return lambda frame: frame.variables.update(zip(names, values(frame)))
        name, value = self.new_variable(), self.value_to_set()
        return lambda frame: frame.variables.update({name: value(frame)})

    def value_to_set(self):
        self.expect("to")
        return self.expression()

    def conditional(self):
        condition = self.expression()
        self.expect("then")
        otherwise = None
        if self.tokens:
            then = self.statement()
        else:
            then = self.block()
            if self.take("else if"):
                otherwise = self.conditional()
            elif self.take("else"):
                otherwise = self.block("end if")
            else:
                self.expect("end if")

        def run(frame):
            if _typed(condition(frame), bool):
                then(frame)
            elif otherwise:
                otherwise(frame)

        return run

    def loop(self):
        name = self.new_variable() if self.take("with") else None
        values = self.expression() if name and self.take("in") else self.numbers(counted=bool(name))
        body = self.block("end repeat")

        def run(frame):
            for value in values(frame):
                frame.variables[name] = value
                try:
                    body(frame)
                except _ExitRepeat:
                    break

        return run

    def numbers(self, counted):
        if not counted:
            times = self.expression()
            self.expect("times")
            return lambda frame: range(times(frame))
        self.expect("from")
        first, last = self.expression(), self.value_to_set()
        step = self.expression() if self.take("by") else lambda _: 1
        return lambda frame: range(first(frame), last(frame) + 1, step(frame))

    def tell(self):
        outer_app = self.app
        if self.take("application"):
            target = self.application()
            self.app = target.name
        else:
            target = self.reference()
        body = self.statement() if self.take("to") else self.block("end tell")
        self.app = outer_app

        def run(frame):
            frame.targets.append(target(frame))
            try:
                body(frame)
            finally:
                frame.targets.pop()

        return run

    def attempt(self):
        body, rescue, names = self.block(), None, []
        if self.take("on error"):
            if self.tokens:
                names.append(self.new_variable())
                self.expect("number")
                names.append(self.new_variable())
            rescue = self.block()
        self.expect("end try")

        def run(frame):
            try:
                body(frame)
            except ScriptError as error:
                frame.variables.update(zip(names, (error.text, error.number)))
                if rescue:
                    rescue(frame)

        return run

    def timeout(self):
        if not (self.take_like(r"\d+") and self.take("seconds")):
            self.refuse("expected a number of seconds")
        return self.block("end timeout")

    def considering_case(self):
        body = self.block("end considering")
        return lambda frame: body(
            Frame(frame.system, frame.variables, frame.targets, considers_case=True)
        )

    def command(self):
        commands = {**self.dictionaries[None].commands, **self.terms.commands}
        start = list(self.tokens)
        for wording in sorted(commands, key=len, reverse=True):
            values = self.take_wording(wording)
            if values is not None:
                method = commands[wording]
                return lambda frame: frame.system.perform(
                    method, frame.targets, [each(frame) for each in values]
                )
            self.tokens = list(start)
        return None

    def take_wording(self, wording):
        values = []
        for word in wording.split():
            if word == "_":
                values.append(self.reference())
            elif not self.take(word):
                return None
        return values

    # Expressions, from the loosest binding to the tightest

    def expression(self):
        return self.joined("or", any, lambda: self.joined("and", all, self.negation))

    def joined(self, word, combine, read):
        parts = [read()]
        while self.take(word):
            parts.append(read())
        if len(parts) == 1:
            return parts[0]
        return lambda frame: combine(_typed(part(frame), bool) for part in parts)

    def negation(self):
        if self.take("not"):
            value = self.negation()
            return lambda frame: not _typed(value(frame), bool)
        left = self.coercion()
        if operator := self.take_any(_COMPARISONS):
            right, compare = self.coercion(), _COMPARISONS[operator]
            return lambda frame: compare(
                frame.comparable(left(frame)), frame.comparable(right(frame))
            )
        return left

    def coercion(self):
        value = self.concatenation()
        if self.take("as"):
            coerce = _COERCIONS[self.take_any(_COERCIONS) or self.refuse("unknown type")]
            return lambda frame: coerce(frame, value(frame))
        return value

    def concatenation(self):
        left = self.reference()
        if self.take("+"):
            right = self.reference()
            return lambda frame: _typed(left(frame), int) + _typed(right(frame), int)
        if self.take("&"):
            right = self.concatenation()
            return lambda frame: _typed(left(frame), str) + _as_text(frame, right(frame))
        return left

    def reference(self):
        return self.command() or self.built_in() or self.app_term() or self.atom()

    def built_in(self):
        if self.take("get") or self.take("contents of"):
            return self.reference()
        if self.take("count of"):
            items = self.reference()
            return lambda frame: len(_typed(items(frame), list))
        if self.take("exists"):
            reference = self.reference()
            return lambda frame: _exists(frame, reference)
        if self.take("POSIX file"):
            path = self.atom()
            return lambda frame: Path(_typed(path(frame), str))
        if self.take("item"):
            position, items = self.atom(), self.owner()
            return lambda frame: item_at(items(frame), position(frame))
        if self.take("items"):
            first = self.atom()
            self.expect("thru")
            last, items = self.atom(), self.owner()
            return lambda frame: _items_between(items(frame), first(frame), last(frame))
        if self.take("application"):
            app = self.application()
            test = self.take_any(["is running", "is not running"]) or self.refuse(
                "expected “is running”"
            )
            return lambda frame: frame.system.is_running(app.name) == (test == "is running")
        if self.take("my"):
            name = self.take_like(r"\w+")
            self.expect("(")
            values = self.separated(self.expression, ")")
            self.calls.add((name, len(values)))
            return lambda frame: self.handlers[name](
                frame.system, *(each(frame) for each in values)
            )
        return None

    def application(self):
        def find(frame):
            return frame.system.application(find.name)

        find.name = (self.take_like('".+"') or "").strip('"')
        if find.name not in self.dictionaries:
            self.refuse("unknown application")
        return find

    def app_term(self):
        classes = self.terms.classes
        lists = {plural: kind for kind, plural in classes.items()} | {
            f"every {kind}": kind for kind in classes
        }
        term = self.take_any([*classes, *lists, *self.terms.properties, *self.terms.constants])
        if term is None:
            return None
        if term in self.terms.constants:
            return lambda _: term
        if term in lists:
            owner = self.owner()
            return lambda frame: owner(frame).every(lists[term])
        if term in classes:
            by_id, key, owner = self.take("id"), self.atom(), self.owner()
            return lambda frame: owner(frame).element(term, key(frame), by_id)
        owner = self.owner()
        return lambda frame: _property(owner(frame), term)

    def owner(self):
        if self.take("of"):
            return self.reference()
        if self.app is None:
            self.refuse("expected “of”")
        return lambda frame: frame.targets[-1]

    def atom(self):
        if self.take("("):
            value = self.expression()
            self.expect(")")
            return value
        if self.take("{"):
            return self.list_or_record()
        if name := self.take_like(_VARIABLE):
            if name not in self.assigned:
                self.refuse(f"{name} is never set")
            return lambda frame: frame.read(name)
        if text := self.take_like('".*"'):
            return lambda _: text[1:-1]
        if number := self.take_like(r"-?\d[\d.]*"):
            return lambda _: float(number) if "." in number else int(number)
        constant = self.take_any(_CONSTANTS) or self.refuse("unknown term")
        return lambda _: _CONSTANTS[constant]

    def list_or_record(self):
        if not any(self.sees(f"{name}:") for name in self.terms.properties):
            items = self.separated(self.expression, "}")
            return lambda frame: [item(frame) for item in items]
        fields = self.separated(self.record_field, "}")
        return lambda frame: {name: value(frame) for name, value in fields}

    def record_field(self):
        name = self.take_any(self.terms.properties) or self.refuse("unknown property")
        self.expect(":")
        return name, self.expression()
