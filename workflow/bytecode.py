"""Imports Mailspur's modules from one cached file.

A keystroke needs some thirty small modules. Finding and opening a `.pyc` for each adds over a millisecond.
"""

from __future__ import annotations

import marshal
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
else:
    ModuleSpec = type(sys.__spec__)


def install(library: str) -> None:
    if cache_folder := posix.environ.get(b"MAILSPUR_LAUNCHER_CACHE"):
        sys.meta_path.insert(0, _Importer(library, cache_folder.decode(errors="surrogateescape")))


class _Importer:
    def __init__(self, library: str, cache_folder: str) -> None:
        self._library = library
        self._path = f"{cache_folder}/bytecode.{sys.hexversion:x}"
        self._modules: dict[str, tuple[str, object, bytes]]  # By name: its file, that file's version, its code.
        try:
            with open(self._path, "rb") as file:
                self._modules = marshal.loads(file.read())
        except (OSError, EOFError, ValueError):
            self._modules = {}

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] != "mailspur":
            return None
        stem = f"{self._library}/{name.replace('.', '/')}"
        file, version, _ = self._modules.get(name, ("", None, b""))
        if not file.startswith(stem) or _version(file) != version:
            file = f"{stem}.py" if _version(f"{stem}.py") else f"{stem}/__init__.py"
            self._compile(name, file)
        spec = ModuleSpec(name, self, origin=file, is_package=file.endswith("/__init__.py"))  # type: ignore[arg-type]
        if spec.submodule_search_locations is not None:
            spec.submodule_search_locations.append(stem)
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        module.__file__, _, code = self._modules[module.__name__]
        exec(marshal.loads(code), module.__dict__)

    def _compile(self, name: str, file: str) -> None:
        with open(file, "rb") as source:
            code = compile(source.read(), file, "exec", dont_inherit=True)
        self._modules[name] = file, _version(file), marshal.dumps(code)
        try:
            with open(unfinished := f"{self._path}.{posix.getpid()}", "wb") as cache:
                cache.write(marshal.dumps(self._modules))
            posix.rename(unfinished, self._path)
        except OSError:
            pass  # It only costs time.


def _version(path: str) -> object:
    try:
        status = posix.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
