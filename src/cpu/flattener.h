#pragma once

#include "cpu/curve.h"
#include "cpu/draw.h"

namespace druse::cpu {

/// Writes one chunk of a fill as lines. Its ends are exactly those of its neighbours.
void flatten_fill(const Draw& draw, const encoding::EncodedChunk& chunk, const PolylineSpace& space,
                  PolylineWriter& out);
/// Writes one line, which changes the winding numbers to its right as the chunk does.
void write_chord(const Draw& draw, const encoding::EncodedChunk& chunk, const PolylineSpace& space,
                 PolylineWriter& out);

}  // namespace druse::cpu
