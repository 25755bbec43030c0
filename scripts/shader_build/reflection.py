"""Reads a linked shader's bindings and workgroup size."""

import re
from dataclasses import dataclass

from .source import BuildError, Place, evaluate
from .wgsl import Declaration

type Scope = dict[str, Declaration]

BUFFER_SLOTS = {"uniform": "uniform", "storage,read": "read_only_storage", "storage,read_write": "storage"}
DIMENSIONS = {"2d": "WGPUTextureViewDimension_2D", "2d_array": "WGPUTextureViewDimension_2DArray"}
FORMATS = {"rgba8unorm": "WGPUTextureFormat_RGBA8Unorm", "rgba16float": "WGPUTextureFormat_RGBA16Float"}
# The size of gpu::ShaderSource::groups.
MOST_GROUPS = 2


@dataclass(frozen=True)
class Binding:
    name: str
    group: int
    number: int
    # The call of a function in gpu::slot that makes its entry of a bind group layout.
    slot: str


def value_of(expression: str, place: Place, scope: Scope) -> int:
    def constant(name: str) -> int:
        return value_of(scope[name].text.partition("=")[2].rstrip(";"), scope[name].place, scope)

    return evaluate(expression, place, constant)


def slot_of(declaration: Declaration, number: int, scope: Scope) -> str:
    space, kind = re.findall(r"var(?:<(.*?)>)?\w+:(.*);", declaration.text.replace(" ", ""))[0]
    if kind in scope and scope[kind].keyword == "alias":
        kind = scope[kind].text.replace(" ", "").partition("=")[2].rstrip(";")
    if space == "uniform" and declaration.attribute("dynamic_offset") is not None:
        return f"dynamic_uniform({number})"
    if space in BUFFER_SLOTS:
        return f"{BUFFER_SLOTS[space]}({number})"
    if kind == "sampler":
        return f"sampler({number})"
    for dimension, cpp_dimension in DIMENSIONS.items():
        if kind == f"texture_{dimension}<f32>":
            return f"texture({number}, {cpp_dimension})"
        for texel_format, cpp_format in FORMATS.items():
            if kind == f"texture_storage_{dimension}<{texel_format},write>":
                return f"storage_texture({number}, {cpp_format}, {cpp_dimension})"
    raise BuildError(declaration.place, f"no layout entry is known for {kind} (add one to reflection.py)")


def bindings_of(scope: Scope) -> tuple[Binding, ...]:
    bindings: dict[tuple[int, int], Binding] = {}
    for name, declaration in scope.items():
        if (expression := declaration.attribute("binding")) is None:
            continue
        place = declaration.place
        group = value_of(declaration.attribute("group") or "@group", place, scope)
        number = value_of(expression, place, scope)
        if group >= MOST_GROUPS:
            raise BuildError(place, f"gpu::ShaderSource holds {MOST_GROUPS} groups")
        if taken := bindings.get((group, number)):
            raise BuildError(place, f"{name} has the same binding as {taken.name}")
        bindings[group, number] = Binding(name, group, number, slot_of(declaration, number, scope))
    return tuple(bindings[key] for key in sorted(bindings))


def workgroup_size_of(scope: Scope) -> tuple[int, ...]:
    for declaration in scope.values():
        if sides := declaration.attribute("workgroup_size"):
            return (*(value_of(side, declaration.place, scope) for side in sides.split(",")), 1, 1)[:3]
    return (0, 0, 0)
