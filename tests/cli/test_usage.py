import json
import re
import shlex
from pathlib import Path

import pytest

MANUAL = Path(__file__).parent.parent.parent / "docs/cli.md"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "render"),
        ("paint", "paint"),
        ("render", "needs a FILE"),
        ("render in.svg", "-o OUT.png"),
        ("render in.svg -o out.png --shiny", "--shiny"),
        ("render in.svg -o out.png --out-dir out", "--out-dir"),
        ("render in.svg other/in.svg -o out.png", "--out-dir"),
        ("render in.svg other/in.svg --out-dir out", "same stem"),
        ("render in.svg -o ./in.svg", "replace the input"),
        ("render in.svg -o - --json", "standard output"),
        ("render in.svg -o out.png -w 0", "--width"),
        ("render in.svg -o out.png -h 2.5", "--height"),
        ("render in.svg -o out.png -z nan", "--zoom"),
        ("render in.svg -o out.png --background reddish", "reddish"),
        ("render in.svg -o out.png --view-box '0 0 1'", "--view-box"),
        ("render in.svg -o out.png --view-box '0 0 1 0'", "--view-box"),
        ("render in.svg -o out.png --view-box '0 0 1 1 1'", "--view-box"),
        ("render in.svg -o out.png --color-scheme sepia", "sepia"),
        ("render in.svg -o out.png --stylesheet absent.css", "absent.css"),
        ("render in.svg -o out.png --use-fonts-dir in.svg", "not a folder"),
        ("render in.svg -o out.png --time -1", "--time"),
        ("render in.svg -o out.png --backend gpu", "auto,cpu,tile,slug"),
        ("render in.svg -o out.png --threads 0", "--threads"),
        ("bench", "FILE"),
        ("bench in.svg --workload spin", "spin"),
        ("bench in.svg --frames 0", "--frames"),
        ("bench in.svg other/in.svg --dump out", "same stem"),
    ],
)
def test_wrong_usage_names_its_cause_and_writes_nothing(druse, svg, arguments, cause):
    svg()
    svg(name="other/in.svg")
    result = druse(*shlex.split(arguments), status=2)
    assert cause in result.stderr
    assert result.stdout == ""
    assert {path.name for path in Path().iterdir()} == {"in.svg", "other"}


@pytest.mark.parametrize("command", ["render", "bench", "contract", "adapters"])
def test_manual_names_every_flag(druse, command):
    flag = re.compile(r"--[a-z][a-z-]*")
    flags = set(flag.findall(druse(command, "--help").stdout))
    assert "--adapter" in flags
    assert flags <= set(flag.findall(MANUAL.read_text()))


def test_listed_adapter_can_be_chosen_by_name(druse, svg):
    listing = json.loads(druse("adapters", "--json").stdout)
    name = [adapter["name"] for adapter in listing["adapters"] if not adapter["problem"]][-1]
    assert f"* {name}\n" in druse("adapters", "--adapter", name).stdout
    assert (
        json.loads(druse("render", svg(), "-o", "out.png", "--json", "--adapter", name).stdout)["adapter"]
        == name
    )
