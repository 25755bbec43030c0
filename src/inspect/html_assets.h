#pragma once

#include <string_view>

// The parts of the HTML report that are the same for every document.
namespace druse::inspect {

inline constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --bar: #7c5cd6; --dim: color-mix(in srgb, CanvasText 62%, Canvas);
        --rule: color-mix(in srgb, CanvasText 14%, Canvas); }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 1400px; margin: 0 auto; padding: 24px; }
h1 { font-size: 24px; margin: 0; overflow-wrap: anywhere; }
h2 { font-size: 16px; margin: 24px 0 6px; }
p { margin: 6px 0; }
small, .dim { color: var(--dim); }
.cards { display: flex; flex-wrap: wrap; gap: 12px; margin: 16px 0; }
.cards div { flex: 1 1 200px; border: 1px solid var(--rule); border-radius: 8px; padding: 10px 14px; }
.cards b { display: block; font-size: 22px; }
.advice { border-left: 4px solid var(--bar); padding-left: 12px; }
main { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(480px, 100%), 1fr)); gap: 0 32px; }
label { margin-right: 14px; }
#picture { position: relative; overflow: hidden; margin: 8px 0; outline: 1px solid var(--rule);
           background: repeating-conic-gradient(#e8e8e8 0 25%, #fff 0 50%) 0 0 / 16px 16px; }
#picture img { position: absolute; left: 0; top: 0; width: 100%; height: 100%; }
#picture .heat { image-rendering: pixelated; opacity: 0.85; }
.heat, .legend { display: none; }
#cost:checked ~ * .cost, #overdraw:checked ~ * .overdraw { display: block; }
.legend span { display: block; height: 10px; }
.legend small:last-of-type { float: right; }
#readout { min-height: 3em; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
td, th { padding: 3px 10px 3px 0; border-top: 1px solid var(--rule); text-align: left; }
td:first-child { overflow-wrap: anywhere; }
.number { text-align: right; white-space: nowrap; }
.bar { width: 24%; }
.bar div { height: 10px; min-width: 1px; border-radius: 2px; background: var(--bar); }
.faint .bar div { opacity: 0.3; }
</style>
)";

/// It follows a script that defines `columns`, `size`, `side` and `tiles`, all of them numbers.
inline constexpr std::string_view kReadoutScript = R"(<script>
const picture = document.getElementById("picture");
picture.addEventListener("pointermove", (event) => {
  const box = picture.getBoundingClientRect();
  const column = Math.floor((event.clientX - box.left) / box.width * size[0] / side);
  const row = Math.floor((event.clientY - box.top) / box.height * size[1] / side);
  const tile = tiles[row * columns + column];
  if (!tile) return;
  const [cost, layers, draws, hidden, edges] = tile;
  document.getElementById("readout").textContent = `Tile at ${column * side}, ${row * side} px: ${cost} µs, ` +
      `${layers} layers; ${draws} draws shaded, ${hidden} hidden, ${edges} edges.`;
});
</script>
)";

}  // namespace druse::inspect
