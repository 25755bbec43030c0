"""Enough of WGSL's grammar to split a file into declarations, and to find the names that each refers to.

See https://www.w3.org/TR/WGSL/#declaration-and-scope. Checking types and syntax is left to the compilers.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .source import BuildError, Line, Place

TOKEN = re.compile(r"[A-Za-z_]\w*|\d[\w.]*|\S")
DECLARING_KEYWORDS = ("alias", "const", "const_assert", "fn", "override", "struct", "var")
ATTRIBUTES_WITH_OWN_WORDS = ("builtin", "diagnostic", "interpolate")
PREDECLARED = re.compile(
    r"""_|alias|break|case|const|const_assert|continue|continuing|default|discard|else|false|fn|for|if|let|loop
    |override|return|struct|switch|true|var|while|function|private|storage|uniform|workgroup|read|read_write|write
    |array|atomic|bool|[fiu]32|f16|ptr|sampler(_comparison)?|vec[234][fhiu]?|mat[234]x[234][fh]?|texture_\w+
    |(r|rg|rgba|bgra)(8|16|32)(unorm|snorm|uint|sint|float)|(atomic|texture)[A-Z]\w+|(un)?pack[24]x\w+
    |(storage|workgroup)Barrier|workgroupUniformLoad|(dpdx|dpdy|fwidth)(Coarse|Fine)?|a?(cos|sin|tan)h?|atan2
    |count(LeadingZeros|OneBits|TrailingZeros)|first(Leading|Trailing)Bit|(extract|insert|reverse)Bits
    |abs|all|any|arrayLength|bitcast|ceil|clamp|cross|degrees|determinant|distance|dot|dot4[IU]8Packed|exp2?
    |faceForward|floor|fma|fract|frexp|inverseSqrt|ldexp|length|log2?|max|min|mix|modf|normalize|pow|quantizeToF16
    |radians|reflect|refract|round|saturate|select|sign|smoothstep|sqrt|step|transpose|trunc""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Token:
    place: Place
    text: str


@dataclass(frozen=True)
class Declaration:
    keyword: str
    # Empty for a const_assert.
    name: str
    lines: tuple[Line, ...]
    # The names from module scope that it refers to, and where it first does.
    references: dict[str, Place]

    @property
    def place(self) -> Place:
        return self.lines[0].place

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def is_entry_point(self) -> bool:
        return re.search(r"@(compute|fragment|vertex)\b", self.text) is not None

    def attribute(self, name: str) -> str | None:
        found = re.search(rf"@{name}\b(?:\(([^()]*)\))?", self.text)
        return (found[1] or "") if found else None


def declared_name_index(texts: list[str], keyword: int) -> int:
    """Return the index of the name that follows a keyword, and any address space."""
    return texts.index(">", keyword) + 1 if texts[keyword + 1] == "<" else keyword + 1


def references_in(tokens: list[Token], own_name: int) -> dict[str, Place]:
    texts = [token.text for token in tokens]
    references: dict[str, Place] = {}
    # A `for` statement has a scope of its own around its body's, which holds the word "for".
    scopes: list[set[str]] = [set()]
    declared = {own_name}
    # A local comes into scope at the end of its declaration.
    pending: set[str] = set()
    skipped_until = 0
    is_in_case = False
    for index, text in enumerate(texts):
        previous = texts[index - 1] if index else ""
        if index < skipped_until or index in declared or previous == ".":
            continue
        if previous == "@":
            if text in ATTRIBUTES_WITH_OWN_WORDS:
                skipped_until = texts.index(")", index)
        elif text == "{":
            scopes.append(set())
            is_in_case = False
        elif text == "}":
            scopes.pop()
            if "for" in scopes[-1]:
                scopes.pop()
        elif text == ";":
            scopes[-1] |= pending
            pending = set()
        elif text == "for":
            scopes.append({"for"})
        elif text == "case":
            is_in_case = True
        elif text in ("const", "let", "var") and len(scopes) > 1:
            name = declared_name_index(texts, index)
            declared.add(name)
            pending.add(texts[name])
        elif text.isidentifier() and texts[index + 1] == ":" and not is_in_case:
            # A parameter, or else a structure's member, which hides nothing.
            if len(scopes) == 1:
                scopes[0].add(text)
        elif text.isidentifier() and not any(text in scope for scope in scopes):
            references.setdefault(text, tokens[index].place)
    return references


def declaration_of(lines: list[Line], tokens: list[Token]) -> Declaration:
    texts = [token.text for token in tokens]
    keyword = next((index for index, text in enumerate(texts) if text in DECLARING_KEYWORDS), None)
    if keyword is None:
        raise BuildError(lines[0].place, "expected a declaration")
    if texts[keyword] == "const_assert":
        return Declaration(texts[keyword], "", tuple(lines), references_in(tokens, keyword))
    name = declared_name_index(texts, keyword)
    return Declaration(texts[keyword], texts[name], tuple(lines), references_in(tokens, name))


def declarations_in(lines: Iterable[Line]) -> Iterator[Declaration]:
    """Split lines, which have no comments or directives, at the ends of declarations."""
    open_lines: list[Line] = []
    tokens: list[Token] = []
    depth = 0
    for line in lines:
        open_lines.append(line)
        texts = TOKEN.findall(line.text)
        for index, text in enumerate(texts):
            tokens.append(Token(line.place, text))
            depth += (text == "{") - (text == "}")
            if depth < 0:
                raise BuildError(line.place, "this brace closes nothing")
            if depth == 0 and text in ("}", ";"):
                if index + 1 < len(texts):
                    raise BuildError(line.place, "a declaration must end its line")
                yield declaration_of(open_lines, tokens)
                open_lines, tokens = [], []
    if open_lines:
        raise BuildError(open_lines[0].place, "this declaration does not end")
