#pragma once

namespace druse::cli {

/// Has memory that one stage frees, such as a decompressed file's, used by the next. The system takes about as
/// long to supply a fresh page as a parser does to fill it.
void prepare_heap();

}  // namespace druse::cli
