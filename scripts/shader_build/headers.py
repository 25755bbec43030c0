"""Writes the C++ side of layouts and of linked shaders."""

from collections.abc import Iterator
from pathlib import Path

from .layout import CONSTANT_TYPES, Alias, Constant, Enumeration, Layout, Member, Record, Type
from .linker import Variant
from .reflection import MOST_GROUPS
from .source import camel_case


def header(source: Path, includes: list[str], namespace: str, body: list[str]) -> str:
    lines = [f"// Generated from {source.as_posix()}.", "#pragma once", ""]
    lines += [f"#include {name}" for name in includes]
    return "\n".join(
        [*lines, "", f"namespace {namespace} {{", "", *body, f"}}  // namespace {namespace}", ""]
    )


def constant_lines(constant: Constant, storage: str) -> Iterator[str]:
    yield from constant.source.documentation
    kind = CONSTANT_TYPES[constant.type][0]
    yield f"{storage} constexpr {kind} k{camel_case(constant.name)} = {constant.value};"


def enumeration_lines(enumeration: Enumeration) -> Iterator[str]:
    if mirrored := enumeration.source.attributes.get("mirrors"):
        for value in enumeration.values:
            name = f"::{mirrored}::k{camel_case(value.name)}"
            yield f"static_assert(static_cast<int>({name}) == {value.value});"
        return
    yield from enumeration.source.documentation
    yield f"enum class {enumeration.name} : std::uint32_t {{"
    for value in enumeration.values:
        yield from (f"  {line}" for line in (*value.source.documentation, f"k{camel_case(value.name)},"))
    yield "};"


def cpp_members(parent: Type, offset: int = 0) -> Iterator[tuple[Member, int]]:
    for member in parent.members:
        if member.type.is_group:
            yield from cpp_members(member.type, offset + member.offset)
        else:
            yield member, offset + member.offset


def record_body(record: Record) -> Iterator[str]:
    """Padding is spelt out, so that every byte that is uploaded has a value."""
    for constant in record.constants:
        yield from constant_lines(constant, "static")
    for line in record.cpp_lines:
        yield from (*line.documentation, line.text)

    def padding(start: int, end: int) -> list[str]:
        return [f"std::array<std::uint32_t, {(end - start) // 4}> padding_{start} = {{}};"] * (start < end)

    end = 0
    for member, offset in cpp_members(record.type):
        yield from padding(end, offset)
        yield from member.source.documentation
        kind = member.source.attributes.get("cpp", member.type.cpp)
        yield f"{kind} {member.name} = {member.default or '{}'};"
        end = offset + member.type.size
    yield from padding(end, record.type.size)


def record_lines(record: Record) -> Iterator[str]:
    if mirrored := record.source.attributes.get("mirrors"):
        name = f"::{mirrored}"
    else:
        name = record.name
        yield from record.source.documentation
        yield from (f"struct {name} {{", *(f"  {line}" for line in record_body(record)), "};")
    yield f"static_assert(sizeof({name}) == {record.type.size});"
    for member, offset in cpp_members(record.type):
        size = f"sizeof({name}::{member.name}) == {member.type.size}"
        yield f"static_assert(offsetof({name}, {member.name}) == {offset} && {size});"


def layout_header(layout: Layout, sources: Path) -> str:
    body: list[str] = []
    for definition in layout.definitions:
        match definition:
            case Constant():
                body += constant_lines(definition, "inline")
            case Enumeration():
                body += enumeration_lines(definition)
            case Alias():
                body += [
                    *definition.source.documentation,
                    f"using {definition.name} = {definition.type.cpp};",
                ]
            case Record():
                body += record_lines(definition)
        body.append("")
    imports = [f'"{imported.path.relative_to(sources).as_posix()}.h"' for imported in layout.imports]
    includes = ["<array>", "<cstddef>", "<cstdint>", *layout.includes, *imports]
    return header(layout.path.relative_to(sources), includes, layout.namespace, body)


def variant_lines(name: str, variant: Variant) -> Iterator[str]:
    groups = []
    for group in range(MOST_GROUPS):
        slots = [f"gpu::slot::{binding.slot}" for binding in variant.bindings if binding.group == group]
        groups.append(f"{name}Group{group}" if slots else "{}")
        if slots:
            yield f"inline constexpr std::array {groups[-1]} = {{{', '.join(slots)}}};"
    yield f"inline constexpr gpu::ShaderSource {name} = {{"
    # With its length given, the compiler need not count the text in a constant expression.
    yield f'    {{R"wgsl({variant.text})wgsl", {len(variant.text.encode())}}},'
    yield f"    {{{{{', '.join(groups)}}}}},"
    yield f"    {{{', '.join(map(str, variant.workgroup_size))}}}}};"
    yield ""


def shader_header(path: Path, variants: list[Variant]) -> str:
    stem = camel_case(path.stem)
    # A binding whose number depends on the variant has no name here.
    numbers = [{binding.name: binding.number for binding in variant.bindings} for variant in variants]
    body = [f"struct {stem}Bindings {{"]
    for name, number in numbers[0].items():
        if all(other.get(name) == number for other in numbers):
            body.append(f"  static constexpr std::uint32_t k{camel_case(name)} = {number};")
    body += ["};", ""]
    for variant in variants:
        body += variant_lines(f"k{stem}{''.join(map(camel_case, variant.choices))}", variant)
    return header(path, ["<array>", "<cstdint>", '"gpu/shader_source.h"'], "druse::wgsl", body)
