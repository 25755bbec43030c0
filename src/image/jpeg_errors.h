#pragma once

#include <array>
#include <csetjmp>
#include <cstdio>  // jpeglib.h needs FILE.

// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace druse::image {

/// An error manager that prints nothing. An error keeps its message, and jumps to `landing`.
struct JpegErrors : jpeg_error_mgr {
  JpegErrors() : jpeg_error_mgr() {
    jpeg_std_error(this);
    output_message = [](j_common_ptr) {};
    error_exit = [](j_common_ptr jpeg) {
      JpegErrors& self = *static_cast<JpegErrors*>(jpeg->err);
      self.format_message(jpeg, self.message.data());
      std::longjmp(self.landing, 1);  // NOLINT(cert-err52-cpp, modernize-avoid-setjmp-longjmp)
    };
  }

  std::jmp_buf landing = {};
  std::array<char, JMSG_LENGTH_MAX> message = {};
};

}  // namespace druse::image
