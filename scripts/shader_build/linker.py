"""Joins a shader with what it imports, once for each variant, and drops what that variant does not use."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from . import accessors
from .layout import Layouts
from .reflection import Binding, Scope, bindings_of, workgroup_size_of
from .source import BuildError, Line, Place, read_lines, resolve_import
from .wgsl import PREDECLARED, Declaration, declarations_in


@dataclass(frozen=True)
class Condition:
    """An `#if`, or with `holds` false its `#else`."""

    choice: str
    holds: bool
    place: Place


@dataclass
class Module:
    path: Path
    imports: dict[Path, Place] = field(default_factory=dict)
    requirements: dict[str, Place] = field(default_factory=dict)
    # Each lists choices, of which a variant takes one.
    axes: list[list[str]] = field(default_factory=list)
    declarations: list[tuple[Condition | None, Declaration]] = field(default_factory=list)

    def declared_for(self, choices: tuple[str, ...]) -> Iterator[Declaration]:
        for condition, declaration in self.declarations:
            if condition is None or (condition.choice in choices) == condition.holds:
                yield declaration


@dataclass(frozen=True)
class Variant:
    choices: tuple[str, ...]
    lines: tuple[Line, ...]
    bindings: tuple[Binding, ...]
    workgroup_size: tuple[int, ...]
    # False if the program must add declarations to the text before compiling it.
    is_complete: bool

    @property
    def text(self) -> str:
        return "".join(f"{line.text}\n" for line in self.lines)


def read_module(path: Path, sources: Path) -> Module:
    module = Module(path)
    sections: list[tuple[Condition | None, list[Line]]] = [(None, [])]
    for line in read_lines(path):
        text = line.text.partition("//")[0].strip()
        condition = sections[-1][0]
        match text.replace(",", " ").split():
            case ["#import", argument] if not condition:
                module.imports[resolve_import(argument, line.place, sources)] = line.place
            case ["#requires", *names] if not condition:
                module.requirements |= dict.fromkeys(names, line.place)
            case ["#variants", *choices] if len(choices) > 1 and not condition:
                module.axes.append(choices)
            case ["#if", choice] if not condition:
                sections.append((Condition(choice, True, line.place), []))
            case ["#else"] if condition and condition.holds:
                sections.append((Condition(condition.choice, False, line.place), []))
            case ["#end"] if condition:
                sections.append((None, []))
            case _ if text.startswith("#"):
                raise BuildError(line.place, f"{text} is not a directive that can stand here")
            case _ if "/*" in text:
                raise BuildError(line.place, "write comments with //")
            case _ if text:
                sections[-1][1].append(Line(line.place, text))
    if unclosed := sections[-1][0]:
        raise BuildError(unclosed.place, "this has no #end")
    module.declarations = [(condition, it) for condition, lines in sections for it in declarations_in(lines)]
    return module


def scope_of(modules: list[Module], choices: tuple[str, ...]) -> Scope:
    scope: Scope = {}
    for declaration in (it for module in modules for it in module.declared_for(choices)):
        earlier = scope.setdefault(declaration.name or str(declaration.place), declaration)
        if earlier is not declaration:
            raise BuildError(declaration.place, f"{declaration.name} is also declared at {earlier.place}")
    return scope


def reachable(scope: Scope) -> list[Declaration]:
    """Return the entry points, bindings and assertions, and all that they refer to."""
    waiting = [
        name
        for name, it in scope.items()
        if it.is_entry_point or it.attribute("binding") is not None or it.keyword == "const_assert"
    ]
    reached = set(waiting)
    while waiting:
        found = (scope[waiting.pop()].references.keys() & scope.keys()) - reached
        reached |= found
        waiting += found
    return [declaration for name, declaration in scope.items() if name in reached]


class Linker:
    def __init__(self, sources: Path) -> None:
        self.sources = sources
        self.layouts = Layouts(sources)
        self.modules: dict[Path, Module] = {}
        # The imports and requirements that some variant of some shader has needed.
        self.needed: set[tuple[Path, Path | str]] = set()

    def module(self, path: Path) -> Module:
        if path not in self.modules:
            is_layout = path.suffix == ".layout"
            self.modules[path] = self.layout_module(path) if is_layout else read_module(path, self.sources)
        return self.modules[path]

    def layout_module(self, path: Path) -> Module:
        layout = self.layouts.load(path)
        start = Place(path, 1)
        return Module(
            path,
            imports={imported.path: start for imported in layout.imports},
            requirements=dict.fromkeys(accessors.heaps_of(layout), start),
            declarations=[(None, it) for it in declarations_in(accessors.wgsl_lines(layout))],
        )

    def with_imports(self, path: Path) -> list[Module]:
        paths = [path]
        for known in paths:
            paths += [imported for imported in self.module(known).imports if imported not in paths]
        return [self.module(known) for known in paths]

    def link(self, path: Path) -> list[Variant]:
        modules = self.with_imports(path)
        axes = [axis for module in modules for axis in module.axes]
        for condition, _ in (it for module in modules for it in module.declarations):
            if condition and not any(condition.choice in axis for axis in axes):
                raise BuildError(condition.place, f"{path.name} has no variant {condition.choice}")
        return [self.variant(modules, choices) for choices in itertools.product(*axes)]

    def variant(self, modules: list[Module], choices: tuple[str, ...]) -> Variant:
        scope = scope_of(modules, choices)
        for module in modules:
            for declaration in module.declared_for(choices):
                self.check_references(module, declaration, scope)

        kept = reachable(scope)
        # What the shader itself requires is added to its text at run time.
        shader = modules[0]
        for declaration in kept:
            for name, place in declaration.references.items():
                is_required = name in self.module(place.path).requirements
                if is_required and name not in scope and name not in shader.requirements:
                    raise BuildError(place, f"{name} is required, but {shader.path.name} does not provide it")
        lines = (
            Line(line.place, line.text.replace("@dynamic_offset ", "")) for it in kept for line in it.lines
        )
        return Variant(
            choices, tuple(lines), bindings_of(scope), workgroup_size_of(scope), not shader.requirements
        )

    def check_references(self, module: Module, declaration: Declaration, scope: Scope) -> None:
        for name, place in declaration.references.items():
            owner = scope[name].place.path if name in scope else None
            if name in module.requirements:
                self.needed.add((module.path, name))
            elif owner is None:
                if not PREDECLARED.fullmatch(name):
                    raise BuildError(place, f"{name} is not declared here or in a file that is imported")
            elif owner in module.imports:
                self.needed.add((module.path, owner))
            elif owner != module.path:
                raise BuildError(
                    place, f"{name} is declared in {owner.name}, which this file does not import"
                )

    def check_all_is_used(self, paths: Iterable[Path]) -> None:
        """Call once every shader is linked."""
        for path in paths:
            if path not in self.modules:
                raise BuildError(Place(path, 1), "no shader imports this file")
            for imported, place in self.modules[path].imports.items():
                # An import may be there for its entry point.
                has_entry_point = any(it.is_entry_point for _, it in self.modules[imported].declarations)
                if (path, imported) not in self.needed and not has_entry_point:
                    raise BuildError(place, f"nothing of {imported.name} is used in this file")
            for name, place in self.modules[path].requirements.items():
                if (path, name) not in self.needed:
                    raise BuildError(place, f"{name} is not used in this file")
