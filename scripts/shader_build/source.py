"""What .wgsl and .layout files have in common: places, imports, names and constant expressions."""

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SHARED_FOLDER = "shaders"


@dataclass(frozen=True)
class Place:
    path: Path
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


@dataclass(frozen=True)
class Line:
    place: Place
    text: str


class BuildError(Exception):
    def __init__(self, place: Place, message: str) -> None:
        super().__init__(f"{place}: error: {message}")


def read_lines(path: Path) -> list[Line]:
    texts = path.read_text(encoding="utf-8").splitlines()
    return [Line(Place(path, number), text.strip()) for number, text in enumerate(texts, 1)]


def is_module(path: Path, sources: Path) -> bool:
    """Whether a .wgsl file is only there to be imported."""
    return path.parent == sources / SHARED_FOLDER or path.parent.name == "modules"


def owner_of(path: Path) -> Path:
    return path.parent.parent if path.parent.name in ("modules", "stages") else path.parent


def resolve_import(argument: str, place: Place, sources: Path) -> Path:
    """Return the file that `#import "argument"` names. Folders share code only through the shared one."""
    if not re.fullmatch(r'"[^"]+\.(wgsl|layout)"', argument):
        raise BuildError(place, "#import takes a .wgsl or .layout file in quotes")
    name = argument.strip('"')
    path = ((sources if name.startswith(f"{SHARED_FOLDER}/") else place.path.parent) / name).resolve()
    if not path.is_file():
        raise BuildError(place, f"there is no file {path}")
    if owner_of(path) not in (owner_of(place.path), sources / SHARED_FOLDER):
        raise BuildError(place, f"{name} belongs to another folder (move it to {SHARED_FOLDER}/ to share it)")
    return path


def camel_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


OPERATORS: dict[type[ast.AST], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.LShift: operator.lshift,
    ast.Eq: operator.eq,
    ast.LtE: operator.le,
}


def evaluate(expression: str, place: Place, look_up: Callable[[str], int]) -> int:
    """Evaluate integer arithmetic. `look_up` is given each name, and each call as it is written."""

    def value_of(node: ast.expr) -> int:
        match node:
            case ast.Constant(value=int(value)):
                return value
            case ast.Name() | ast.Call():
                return look_up(ast.unparse(node))
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in OPERATORS:
                return OPERATORS[type(op)](value_of(left), value_of(right))
        raise SyntaxError

    without_suffixes = re.sub(r"\b(\d+|0x[0-9a-f]+)[iu]\b", r"\1", expression.strip())
    try:
        return value_of(ast.parse(without_suffixes, mode="eval").body)
    except (SyntaxError, KeyError, ZeroDivisionError):
        raise BuildError(place, f"{expression.strip()} is not an integer that is known here") from None
