"""Prints a square SVG page of 50,000 glyphs, for `druse bench`.

    python bench/glyph_page/make_page.py > page.svg
    druse bench page.svg --skip-system-fonts --workload pan

Without system fonts the page is set in the built-in font, and so is the same on every machine.
"""

import random
import re
from pathlib import Path
from xml.sax.saxutils import escape

SIZE = 1600
COLUMNS = 4
LINES = 200
GLYPHS = 50_000


def main() -> None:
    licence = Path(__file__).resolve().parents[2] / "LICENSE-APACHE"
    words = re.findall(r"\S+", licence.read_text())
    generator = random.Random(0)
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{SIZE}" height="{SIZE}" font-size="8">')
    print('<rect width="100%" height="100%" fill="white"/>')
    print('<g style="font-variant-ligatures: none">')
    count = COLUMNS * LINES
    for line in range(count):
        # Spaces draw nothing, and do not count.
        left = GLYPHS * (line + 1) // count - GLYPHS * line // count
        chosen = []
        while left:
            chosen.append(generator.choice(words)[:left])
            left -= len(chosen[-1])
        x, y = 20 + line // LINES * SIZE // COLUMNS, 7 + line % LINES * (SIZE - 4) / LINES
        print(f'<text x="{x}" y="{y:g}">{escape(" ".join(chosen))}</text>')
    print("</g></svg>")


if __name__ == "__main__":
    main()
