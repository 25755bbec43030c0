"""Reads .layout files, which define the constants, enumerations and records that C++ and WGSL share."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from .source import BuildError, Line, Place, camel_case, evaluate, read_lines, resolve_import, snake_case

WORD_BYTES = 16
CPP_SCALARS = {"u32": "std::uint32_t", "i32": "std::int32_t", "f32": "float"}
# For each type of constant, its C++ type and its suffix in WGSL, where `int` and `float` are abstract.
CONSTANT_TYPES = {
    "u32": ("std::uint32_t", "u"),
    "size": ("std::size_t", "u"),
    "int": ("std::int32_t", ""),
    "float": ("double", ""),
}


@dataclass(frozen=True)
class Type:
    wgsl: str
    cpp: str
    size: int
    alignment: int
    # For a scalar or a vector, the WGSL type of a component.
    scalar: str | None = None
    # For a matrix, a record or a group, what WGSL constructs it from.
    members: tuple["Member", ...] = ()
    # WGSL's structure for some members of a record. C++ has them in the record itself.
    is_group: bool = False


@dataclass(frozen=True)
class Statement:
    """A line without its attributes, and the documentation above it."""

    place: Place
    text: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    documentation: tuple[str, ...] = ()


@dataclass(frozen=True)
class Member:
    source: Statement
    name: str
    type: Type
    offset: int
    default: str | None = None

    @property
    def wgsl_name(self) -> str:
        return self.source.attributes.get("wgsl", self.name)


@dataclass(frozen=True)
class Constant:
    source: Statement
    name: str
    wgsl_name: str
    type: str
    value: float


@dataclass(frozen=True)
class Enumeration:
    source: Statement
    name: str
    values: tuple[Constant, ...]


@dataclass(frozen=True)
class Alias:
    source: Statement
    name: str
    type: Type


@dataclass(frozen=True)
class Record:
    source: Statement
    name: str
    prefix: str
    type: Type
    constants: tuple[Constant, ...]
    cpp_lines: tuple[Statement, ...]


type Definition = Constant | Enumeration | Alias | Record


@dataclass
class Layout:
    path: Path
    namespace: str = ""
    imports: list["Layout"] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    # What it defines for others to use, where `values` also has `sizeof(T)` and `count(E)`.
    types: dict[str, Type] = field(default_factory=dict)
    values: dict[str, int] = field(default_factory=dict)


def round_up(value: int, step: int) -> int:
    return -(-value // step) * step


def vector(scalar: str, count: int) -> Type:
    if count == 1:
        return Type(scalar, CPP_SCALARS[scalar], 4, 4, scalar)
    cpp = f"std::array<{CPP_SCALARS[scalar]}, {count}>"
    return Type(f"vec{count}{scalar[0]}", cpp, 4 * count, 8 if count == 2 else 16, scalar)


def matrix(rows: int, cpp: str) -> Type:
    column = vector("f32", rows)
    columns = tuple(
        Member(Statement(Place(Path(), 0)), "", column, index * column.size) for index in range(3)
    )
    return Type(f"mat3x{rows}f", cpp, 3 * column.size, column.alignment, members=columns)


BUILT_IN_TYPES = {
    **{made.wgsl: made for scalar in CPP_SCALARS for made in (vector(scalar, n) for n in range(1, 5))},
    **{f"atomic<{name}>": replace(vector(name, 1), wgsl=f"atomic<{name}>") for name in ("u32", "i32")},
    "bool": replace(vector("u32", 1), wgsl="bool", scalar="bool"),
    "snorm16x2": replace(vector("u32", 1), cpp="std::array<std::int16_t, 2>"),
    "unorm16x4": replace(vector("u32", 2), cpp="std::array<std::uint16_t, 4>"),
    "mat3x2f": matrix(2, "std::array<float, 6>"),
    "mat3x4f": matrix(4, "std::array<std::array<float, 4>, 3>"),
}
ATTRIBUTES = ("cpp", "heap", "mirrors", "prefix", "wgsl", "with_atomics")


def statements_of(lines: list[Line]) -> Iterator[Statement]:
    documentation: list[str] = []
    attributes: dict[str, str] = {}
    for line in lines:
        if line.text.startswith("///"):
            documentation.append(line.text)
            continue
        text = line.text.partition("//")[0].strip()
        while found := re.match(r"@(\w+)\(((?:[^()]|\(\))*)\)\s*", text):
            if found[1] not in ATTRIBUTES:
                raise BuildError(line.place, f"@{found[1]} is not one of {', '.join(ATTRIBUTES)}")
            attributes[found[1]] = found[2]
            text = text[found.end() :]
        if text:
            yield Statement(line.place, text, attributes, tuple(documentation))
            documentation, attributes = [], {}


def heap_offset(end: int, member: Type) -> int:
    """In a heap, members lie side by side, except that none straddles two words needlessly."""
    fits = end % WORD_BYTES + member.size <= WORD_BYTES
    return end if fits else round_up(end, WORD_BYTES)


class Parser:
    def __init__(self, path: Path, layouts: "Layouts") -> None:
        self.layouts = layouts
        self.layout = Layout(path)
        self.statements = statements_of(read_lines(path))

    def parse(self) -> Layout:
        for statement in self.statements:
            keyword, _, rest = statement.text.partition(" ")
            if keyword == "#namespace":
                self.layout.namespace = rest
            elif keyword == "#include":
                self.layout.includes.append(rest)
            elif keyword == "#import":
                self.layout.imports.append(self.layouts.load_import(rest, statement.place))
            elif keyword == "assert":
                if not self.evaluate(rest, statement.place):
                    raise BuildError(statement.place, f"{rest} does not hold")
            elif not self.layout.namespace:
                raise BuildError(statement.place, "a #namespace must come before the first definition")
            else:
                self.layout.definitions.append(self.definition(statement))
        return self.layout

    def definition(self, statement: Statement) -> Definition:
        if statement.text.startswith("const "):
            return self.constant(statement, "")
        if found := re.fullmatch(r"alias (\w+) = (.+)", statement.text):
            alias = Alias(statement, found[1], self.type(found[2], statement.place))
            self.define_type(alias.name, replace(alias.type, wgsl=alias.name), statement)
            return alias
        if found := re.fullmatch(r"enum (\w+) \{(.*)", statement.text):
            return self.enumeration(statement, found[1], found[2])
        if found := re.fullmatch(r"record (\w+) \{", statement.text):
            return self.record(statement, found[1])
        raise BuildError(statement.place, "expected const, alias, enum, record or assert")

    def evaluate(self, expression: str, place: Place) -> int:
        known = {
            name: value for it in (*self.layout.imports, self.layout) for name, value in it.values.items()
        }
        return evaluate(expression, place, known.__getitem__)

    def define_type(self, name: str, made: Type, statement: Statement) -> None:
        if name in self.layout.types:
            raise BuildError(statement.place, f"{name} is defined twice")
        cpp = statement.attributes.get("mirrors", f"{self.layout.namespace}::{name}")
        self.layout.types[name] = replace(made, cpp=f"::{cpp}")
        self.layout.values[f"sizeof({name})"] = made.size

    def type(self, text: str, place: Place) -> Type:
        if found := re.fullmatch(r"(array|packed)<(.+), ([^,]+)>", text):
            element, count = self.type(found[2], place), self.evaluate(found[3], place)
            cpp = f"std::array<{element.cpp}, {count}>"
            if element.size % element.alignment != 0:
                raise BuildError(place, f"WGSL leaves gaps in an array of {found[2]}, and C++ does not")
            if found[1] == "array":
                return Type(f"array<{element.wgsl}, {count}>", cpp, count * element.size, element.alignment)
            if element.wgsl not in CPP_SCALARS:
                raise BuildError(place, "packed<> holds u32, i32 or f32")
            words = round_up(count, 4) // 4
            return Type(f"array<vec4{element.wgsl[0]}, {words}>", cpp, 4 * count, WORD_BYTES)
        for types in (BUILT_IN_TYPES, self.layout.types, *(it.types for it in self.layout.imports)):
            if text in types:
                return types[text]
        raise BuildError(place, f"{text} is not a type that is known here")

    def next_in_block(self, opening: Statement) -> Statement:
        statement = next(self.statements, None)
        if statement is None:
            raise BuildError(opening.place, "this block has no closing brace")
        return statement

    def constant(self, statement: Statement, prefix: str) -> Constant:
        found = re.fullmatch(rf"const (\w+): ({'|'.join(CONSTANT_TYPES)}) = (.+)", statement.text)
        if not found:
            raise BuildError(statement.place, f"expected const NAME: {' | '.join(CONSTANT_TYPES)} = value")
        if found[2] == "float":
            if not re.fullmatch(r"-?\d+(\.\d+)?", found[3]):
                raise BuildError(statement.place, "a float constant takes a decimal number")
            return Constant(statement, found[1], prefix + found[1], "float", float(found[3]))
        value = self.evaluate(found[3], statement.place)
        self.layout.values[prefix + found[1]] = value
        return Constant(statement, found[1], prefix + found[1], found[2], value)

    def enumeration(self, statement: Statement, name: str, first_line: str) -> Enumeration:
        prefix = statement.attributes.get("prefix", snake_case(name))
        values: list[Constant] = []
        line = Statement(statement.place, first_line)
        while True:
            for value in re.findall(r"\w+", line.text):
                values.append(Constant(line, value, f"{prefix}_{value}".upper(), "u32", len(values)))
                line = replace(line, documentation=())
            if line.text.endswith("}"):
                break
            line = self.next_in_block(statement)
        self.define_type(name, vector("u32", 1), statement)
        self.layout.values[f"count({name})"] = len(values)
        return Enumeration(statement, name, tuple(values))

    def record(self, statement: Statement, name: str) -> Record:
        prefix = statement.attributes.get("prefix", snake_case(name))
        constants: list[Constant] = []
        cpp_lines: list[Statement] = []
        in_heap = "heap" in statement.attributes

        def block(opening: Statement, wgsl_name: str) -> Type:
            members: list[Member] = []
            end = 0
            while (line := self.next_in_block(opening)).text != "}":
                if line.text.startswith("const "):
                    constants.append(self.constant(line, f"{prefix.upper()}_"))
                    continue
                if line.text.startswith("cpp "):
                    cpp_lines.append(replace(line, text=line.text.removeprefix("cpp ")))
                    continue
                if in_heap and (found := re.fullmatch(r"group (\w+) \{", line.text)):
                    made = replace(block(line, camel_case(f"{prefix}_{found[1]}")), is_group=True)
                    default = None
                elif found := re.fullmatch(r"(\w+): (.+?)(?: = (.+))?", line.text):
                    made, default = self.type(found[2], line.place), found[3]
                else:
                    raise BuildError(line.place, "expected name: type, const, cpp, or in a heap a group")
                if made.scalar == "bool" and not in_heap:
                    raise BuildError(line.place, "a buffer cannot hold a bool (use u32)")
                offset = heap_offset(end, made) if in_heap else round_up(end, made.alignment)
                members.append(Member(line, found[1], made, offset, default))
                # WGSL's array of vectors takes the rest of its last one.
                end = offset + round_up(made.size, made.alignment if made.wgsl.startswith("array") else 4)
            if not members:
                raise BuildError(opening.place, "WGSL has no structure without members")
            alignment = WORD_BYTES if in_heap else max(member.type.alignment for member in members)
            return Type(wgsl_name, "", round_up(end, alignment), alignment, members=tuple(members))

        made = block(statement, statement.attributes.get("wgsl", name))
        self.define_type(name, made, statement)
        return Record(statement, name, prefix, made, tuple(constants), tuple(cpp_lines))


class Layouts:
    """Reads each file once."""

    def __init__(self, sources: Path) -> None:
        self.sources = sources
        self.loaded: dict[Path, Layout] = {}
        self.started: set[Path] = set()

    def load(self, path: Path) -> Layout:
        if path not in self.loaded:
            self.started.add(path)
            self.loaded[path] = Parser(path, self).parse()
        return self.loaded[path]

    def load_import(self, argument: str, place: Place) -> Layout:
        path = resolve_import(argument, place, self.sources)
        if path.suffix != ".layout":
            raise BuildError(place, "a layout imports only layouts")
        if path in self.started and path not in self.loaded:
            raise BuildError(place, f"{path.name} imports this file in turn")
        return self.load(path)
