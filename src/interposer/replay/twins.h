#pragma once

#include <set>

#include "interposer/history.h"
#include "interposer/replay/gpu.h"

namespace druse::interposer {

/// While this lives, all that a frame may write has a twin, so that a replay changes nothing of the
/// program's. So has whatever could not be held for it, and each view and bind group of those.
class Twins {
 public:
  Twins(Gpu& gpu, const Frame& frame);
  ~Twins();
  Twins(const Twins&) = delete;
  Twins& operator=(const Twins&) = delete;

  /// Gives the twins their originals' contents, so that a frame which keeps state does not drift.
  Status restore();

 private:
  void add(const Pass& pass);
  void add(const Transfer& transfer);
  void add(const std::shared_ptr<Buffer>& buffer, bool is_written);
  void add(Texture& texture, bool is_written);
  void add(const std::shared_ptr<View>& view, bool is_written);
  void add(BindGroup& group);
  void make_twin(View& view) const;
  void make_twin(BindGroup& group) const;

  Gpu& gpu_;
  std::vector<Buffer*> buffers_;
  std::vector<Texture*> textures_;
  std::set<View*> views_;  ///< All that the frame uses, and so are the groups.
  std::set<BindGroup*> groups_;
};

}  // namespace druse::interposer
