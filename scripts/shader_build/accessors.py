"""The WGSL side of a layout: constants, structures, and the functions that read records from a heap."""

import re
from collections.abc import Callable, Iterator

from .layout import CONSTANT_TYPES, WORD_BYTES, Alias, Constant, Enumeration, Layout, Member, Record, Type
from .source import Line, snake_case


def constant_line(constant: Constant) -> Line:
    suffix = CONSTANT_TYPES[constant.type][1]
    return Line(constant.source.place, f"const {constant.wgsl_name} = {constant.value}{suffix};")


def structure(name: str, members: tuple[Member, ...], keeps_atomics: bool = True) -> str:
    text = ", ".join(f"{member.wgsl_name}: {member.type.wgsl}" for member in members)
    return f"struct {name} {{ {text if keeps_atomics else re.sub(r'atomic<(\w+)>', r'\1', text)} }}"


def all_members(parent: Type, offset: int = 0) -> Iterator[tuple[Member, int]]:
    """Yield each member with its offset, and those of the groups and one-word records inside."""
    for member in parent.members:
        yield member, offset + member.offset
        if member.type.is_group or member.type.size == WORD_BYTES:
            yield from all_members(member.type, offset + member.offset)


def is_decodable(made: Type) -> bool:
    if made.members:
        return all(is_decodable(member.type) for member in made.members)
    return made.scalar is not None and not made.wgsl.startswith("atomic")


def decoded(made: Type, offset: int, word_at: Callable[[int], str]) -> str:
    """Return an expression for the value at `offset` bytes, given one for each vec4u."""
    if made.members:
        parts = (decoded(member.type, offset + member.offset, word_at) for member in made.members)
        return f"{made.wgsl}({', '.join(parts)})"
    first = offset % WORD_BYTES // 4
    bits = word_at(offset // WORD_BYTES)
    if made.size < WORD_BYTES:
        bits += "." + "xyzw"[first : first + made.size // 4]
    if made.scalar == "bool":
        return f"{bits} != 0u"
    return bits if made.scalar == "u32" else f"bitcast<{made.wgsl}>({bits})"


def accessor(name: str, made: Type, offset: int, heap: str) -> str:
    """Return a function that loads the words that hold the value, each once, and no others."""

    def load(word: int) -> str:
        address = f"address + {word}u" if word else "address"
        return f"{heap[:-2]}({address})" if heap.endswith("()") else f"{heap}[{address}]"

    if made.members:
        words = range(offset // WORD_BYTES, (offset + made.size - 1) // WORD_BYTES + 1)
        body = "".join(f"let word{word} = {load(word)}; " for word in words)
        body += f"return {decoded(made, offset, lambda word: f'word{word}')};"
    else:
        body = f"return {decoded(made, offset, load)};"
    return f"fn {name}(address: u32) -> {made.wgsl} {{ {body} }}"


def record_lines(record: Record) -> Iterator[Line]:
    made, place, attributes = record.type, record.source.place, record.source.attributes
    name = snake_case(record.name)
    yield from map(constant_line, record.constants)
    yield Line(place, structure(made.wgsl, made.members, "with_atomics" not in attributes))
    if "with_atomics" in attributes:
        yield Line(place, structure(attributes["with_atomics"], made.members))
    if made.size in (8, WORD_BYTES) and is_decodable(made):
        value = decoded(made, 0, lambda _: "word")
        yield Line(place, f"fn as_{name}(word: vec{made.size // 4}u) -> {made.wgsl} {{ return {value}; }}")
    if made.size % WORD_BYTES == 0:
        yield Line(place, f"const {name.upper()}_WORDS = {made.size // WORD_BYTES}u;")

    heap = attributes.get("heap")
    if heap and is_decodable(made):
        yield Line(place, accessor(f"load_{name}", made, 0, heap))
    for member, offset in all_members(made):
        place = member.source.place if member.source.place.path == record.source.place.path else place
        if member.type.is_group:
            yield Line(place, structure(member.type.wgsl, member.type.members))
        if heap and is_decodable(member.type):
            yield Line(place, accessor(f"{record.prefix}_{member.wgsl_name}", member.type, offset, heap))
        elif heap == "":
            yield Line(place, f"const {name.upper()}_{member.wgsl_name.upper()}_INDEX = {offset // 4}u;")


def wgsl_lines(layout: Layout) -> Iterator[Line]:
    for definition in layout.definitions:
        match definition:
            case Constant():
                yield constant_line(definition)
            case Enumeration():
                yield from map(constant_line, definition.values)
            case Alias():
                yield Line(definition.source.place, f"alias {definition.name} = {definition.type.wgsl};")
            case Record():
                yield from record_lines(definition)


def heaps_of(layout: Layout) -> set[str]:
    """Return the variables and functions that the accessors read, which a shader must declare."""
    heaps = (definition.source.attributes.get("heap") for definition in layout.definitions)
    return {heap.removesuffix("()") for heap in heaps if heap}
