#include "../objects.h"
#include "../values.h"

using namespace druse;
using namespace druse::c;

namespace {

BlitMode to_blit_mode(druse_blit_mode mode) {
  switch (mode) {
    case DRUSE_BLIT_REPLACE: return BlitMode::kReplace;
    case DRUSE_BLIT_REPLACE_STRAIGHT: return BlitMode::kReplaceStraight;
    case DRUSE_BLIT_OVER: return BlitMode::kOver;
  }
  throw Misuse{"there is no blit mode " + std::to_string(mode)};
}

}  // namespace

druse_status druse_target_blit(druse_target target, WGPUCommandEncoder encoder,
                               const druse_destination* destination) {
  return guarded(__func__, [&] {
    const druse_destination given = read(required(destination, "destination"), "destination");
    take(kTargets.get(target)->blit(
        required(encoder, "encoder"),
        {required(given.view, "destination->view"), given.format, given.width_px, given.height_px},
        {given.x_px, given.y_px, to_blit_mode(given.mode)}));
  });
}
