#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "command.h"
#include "druse/framing.h"

namespace druse::cli {

/// The flags that give a picture its size, and its place on a larger page.
class SizeFlags {
 public:
  std::vector<Flag> flags_after(std::vector<Flag> own);
  /// Call once, after parsing. An error is wrong usage.
  Status prepare(double dpi);

  /// The sides that were asked for, in pixels.
  const SizeRequest& request() const { return request_; }
  /// The area at the size that was asked for.
  Result<Framing> framing_for(const Area& area) const;
  /// The same picture on the page that was asked for, if any.
  Framing on_page(Framing picture) const;

 private:
  SizeRequest request_;
  std::optional<double> x_zoom_;
  std::optional<double> y_zoom_;
  bool stretch_ = false;
  bool keep_aspect_ratio_ = false;  ///< Only says what holds anyway, and excludes `stretch_`.
  std::optional<std::uint32_t> page_width_px_;
  std::optional<std::uint32_t> page_height_px_;
  Point offset_px_;

  // Lengths in the form that they are typed in.
  std::string width_;
  std::string height_;
  std::string page_width_;
  std::string page_height_;
  std::string left_;
  std::string top_;
};

}  // namespace druse::cli
