"""Has Chromium draw each scene at each of the times, side by side, in a PNG beside it.

python tests/animation/make_references.py chromium [ITS OPTIONS...]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

SCENES = sorted((Path(__file__).parent / "scenes").glob("*.svg"))
TIMES = [0.0, 0.7, 1.4, 2.1, 2.8, 3.5, 4.2]
WIDTH, HEIGHT = 240, 200
SEEK = """<script>
function seek(frame, seconds) {
  const page = frame.contentDocument;
  // CSS animations may have ended while the page loaded, so they are started again.
  const stop = page.createElementNS(page.documentElement.namespaceURI, "style");
  stop.textContent = "* {animation: none !important}";
  page.documentElement.append(stop);
  page.getAnimations();
  stop.remove();
  for (const svg of page.querySelectorAll("svg")) {
    svg.pauseAnimations();
    svg.setCurrentTime(seconds);
  }
  const animations = page.getAnimations();
  for (const animation of animations) {
    if (animation.playState == "paused") continue;
    animation.pause();
    animation.currentTime = seconds * 1000;
  }
  // A screenshot can miss what a paused animation shows, so its values are written into the element.
  const values = animations.flatMap(({effect}) => effect.getKeyframes().flatMap(Object.keys).map(key =>
    [effect.target, key.replace(/[A-Z]/g, "-$&"), getComputedStyle(effect.target)[key]]));
  for (const [element, name, value] of values) element.style.setProperty(name, value, "important");
  for (const animation of animations) animation.cancel();
}
</script>"""


def main(browser: list[str]) -> None:
    page = SEEK + '<body style="margin: 0; font-size: 0; white-space: nowrap">'
    for scene in SCENES:
        for time in TIMES:
            page += f'<iframe src="{scene.resolve().as_uri()}" width={WIDTH} height={HEIGHT} frameborder=0'
            page += f' onload="seek(this, {time})"></iframe>'
        page += "<br>"
    width = WIDTH * len(TIMES)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "page.html").write_text(page)
        options = ["--headless", "--allow-file-access-from-files", "--disable-threaded-animation"]
        size = f"--window-size={width},{HEIGHT * (len(SCENES) + 1)}"
        subprocess.run(
            [*browser, *options, size, "--screenshot=all.png", "page.html"], cwd=folder, check=True
        )
        sheet = Image.open(Path(folder, "all.png")).convert("RGB")
    for row, scene in enumerate(SCENES):
        sheet.crop((0, row * HEIGHT, width, (row + 1) * HEIGHT)).save(
            scene.with_suffix(".png"), optimize=True
        )


if __name__ == "__main__":
    main(sys.argv[1:])
