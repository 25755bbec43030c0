"""Messages name the caller's options, and never the program's flags."""

import inspect
import re

import druse
import pytest
from drawings import ROOT, parse

# Comments and raw strings are matched only to be passed over. Adjacent literals are one string.
TOKEN = re.compile(
    r'//[^\n]*|R"(\w*)\(.*?\)\1"|\'(?:\\.|[^\\\'\n])\'|(?P<text>(?:"(?:\\.|[^\\"\n])*"\s*)+)', re.DOTALL
)
FLAG = re.compile(r"(?<![\w-])--[a-z]")


def strings_in(file):
    for token in TOKEN.finditer(file.read_text()):
        if token["text"]:
            yield "".join(re.findall(r'"((?:\\.|[^\\"])*)"', token["text"]))


def advice():
    """Return the rows of the bindings' table: for the program, for C and for Python, but not JavaScript."""
    strings = [text for text in strings_in(ROOT / "bindings/advice.h") if re.fullmatch(r"\(.+\)", text)]
    return list(zip(strings[::4], strings[1::4], strings[2::4], strict=True))


def test_every_flag_in_the_library_ends_its_message_with_known_advice():
    # The limits' flags are translated from their own table.
    limits = set(strings_in(ROOT / "include/druse/load_limits.h"))
    sources = [file for folder in ("src", "include") for file in (ROOT / folder).rglob("*.[ch]*")]
    messages = {text for file in sources for text in strings_in(file) if FLAG.search(text)} - limits
    known = [program for program, _, _ in advice()]
    for message in messages:
        rest = next((message.removesuffix(one) for one in known if message.endswith(one)), message)
        assert not FLAG.search(rest), f"add this message's advice to bindings/advice.h: {message}"
    unused = [one for one in known if not any(message.endswith(one) for message in messages)]
    assert not unused


def test_the_advice_names_options_that_exist():
    headers = "".join(file.read_text() for file in (ROOT / "include/druse/c").iterdir())
    calls = druse._options.load_options, druse.Document.render, druse.Renderer, druse.Fonts
    keywords = {name for call in calls for name in inspect.signature(call).parameters}
    for _, c, python in advice():
        assert {*re.findall(r"(\w+)=", python)} <= keywords
        assert "=" in python
        for name, member in re.findall(r"(druse_\w+)(?:\.(\w+))?", c):
            declaration = rf"struct {name} {{[^}}]* {member};" if member else rf" {name}\("
            assert re.search(declaration, headers), c


def test_a_warning_names_the_keyword_and_quotes_the_file_as_it_is():
    with pytest.warns(druse.NotDrawnWarning) as caught:
        parse('<image href="a (raise it with --timeout)" width="5" height="5"/>')
    assert caught[0].message.message == (
        'image "a (raise it with --timeout)" not drawn: '
        "the document has no folder (give it one with resources_dir=)"
    )


def test_a_flag_from_the_input_stays_even_at_the_end_of_a_message(tmp_path):
    file = tmp_path / "in (--width)"
    file.write_text('<svg width="1" height="1"/>')
    with pytest.raises(druse.ArgumentError, match=r"replace the input .*in \(--width\)$"):
        druse.load(file).render_to_file(file)


def test_an_image_that_is_too_large_names_the_keyword():
    png = parse("").render().to_png()
    with pytest.raises(druse.LimitError, match=r"limit of 4 pixels \(raise it with max_pixels=\)"):
        druse.Image.load(png, max_pixels=4)
