import gc

import druse
import numpy as np
import pytest
from drawings import BLUE, CLEAR, HALF, RED, parse, pixel


def test_attributes_are_items_and_the_next_picture_shows_them():
    document = druse.parse(HALF)
    left = document.find("#left")
    assert (left["fill"], left.get("x"), left.get("x", "0"), "x" in left) == ("red", None, "0", False)
    left["x"] = np.float32(20)
    assert left["x"] == "20"
    assert left.bounds == (20, 0, 20, 20)
    assert [pixel(document.render(), x, 5) for x in (5, 25)] == [CLEAR, RED]
    del left["x"]
    assert pixel(document.render(), 5, 5) == RED
    with pytest.raises(KeyError):
        left["x"]
    with pytest.raises(KeyError):
        del left["x"]


def test_styles_and_classes_restyle_an_element():
    document = parse('<style>.chosen { fill: blue }</style><rect width="20" height="20" fill="red"/>')
    square = document.find("rect")
    square.set_class("chosen")
    assert square.has_class("chosen")
    assert pixel(document.render(), 5, 5) == BLUE
    square.style["fill"] = "none"
    assert (square.style["fill"], "stroke" in square.style) == ("none", False)
    assert pixel(document.render(), 5, 5) == CLEAR
    del square.style["fill"]
    square.set_class("chosen", False)
    assert pixel(document.render(), 5, 5) == RED


@pytest.mark.parametrize("selector", ["svg", "g", "use"])
def test_a_seamless_group_lets_nothing_through_and_is_saved(selector, tmp_path):
    document = parse(
        '<symbol id="cells"><path d="M0 0h5.5v9H0z"/><path d="M5.5 0H9v9H5.5z"/></symbol>'
        '<g fill="red"><use href="#cells"/></g>'
    )
    document.save(tmp_path / "plain.svg")
    group = document.find(selector)
    group.seamless = True
    document.save(tmp_path / "seamless.svg")
    assert group.seamless
    assert pixel(document.render(), 5, 5) == RED
    assert pixel(druse.load(tmp_path / "seamless.svg").render(), 5, 5) == RED
    assert pixel(druse.load(tmp_path / "plain.svg", seamless=True).render(), 5, 5) == RED
    group.seamless = False
    assert pixel(document.render(), 5, 5) == [255, 0, 0, 191]


def test_the_tree_can_be_walked_changed_and_saved(tmp_path):
    document = druse.parse(HALF)
    left = document.find("#left")
    cover = document.root.insert('<rect width="40" height="20" fill="blue"/>')
    assert pixel(document.render(), 5, 5) == BLUE
    cover.move_to(document.root, before=left)
    assert list(document.root) == document.find_all("rect") == [cover, left]
    assert (left.tag, left.parent, document.root.parent) == ("rect", document.root, None)
    document.save(tmp_path / "out.svg")
    assert (tmp_path / "out.svg").read_text() == document.to_svg()
    saved = druse.load(tmp_path / "out.svg").render()
    assert (pixel(saved, 5, 5), pixel(saved, 25, 5)) == (RED, BLUE)


def test_text_and_values_stay_text():
    document = parse("<title/>")
    title = document.find("title")
    title.text = title["id"] = '"><script>&'
    again = druse.parse(document.to_svg()).find("title")
    assert again.text == again["id"] == '"><script>&'


def test_a_removed_element_is_false_and_refuses_calls():
    document = druse.parse(HALF)
    left = document.find("#left")
    assert repr(left) == "<druse.Element rect#left>"
    left.remove()
    assert not left
    assert pixel(document.render(), 5, 5) == CLEAR
    for call in left.remove, lambda: left.parent, lambda: list(left), lambda: left["fill"]:
        with pytest.raises(druse.ArgumentError):
            call()


def test_an_element_keeps_its_document_alive():
    left = druse.parse(HALF).find("#left")
    gc.collect()
    assert left.parent["width"] == "40"


def test_elements_do_not_move_between_documents():
    one, other = druse.parse(HALF), druse.parse(HALF)
    assert one.root != other.root
    with pytest.raises(druse.ArgumentError, match="different documents"):
        one.find("#left").move_to(other.root)


def test_an_invalid_value_warns_once_and_a_failed_edit_changes_nothing(recwarn):
    document = druse.parse(HALF, limits=druse.Limits(elements=10))
    left = document.find("#left")
    left["width"] = "wide"
    left["y"] = 1
    assert ["wide" in str(warning.message) for warning in recwarn] == [True]
    before = document.to_svg()
    with pytest.raises(druse.LimitError):
        document.root.insert(f"<g>{'<circle r="1"/>' * 20}</g>")
    with pytest.raises(druse.ParseError):
        document.root.insert("<g>")
    assert document.to_svg() == before


def test_elements_can_be_kept_in_sets():
    document = druse.parse("<svg><g id='a'/><g/></svg>")
    assert len({*document.find_all("g"), *document.root, document.find("#a")}) == 2
