#pragma once

namespace druse::cli {

/// Has the first part of the heap mapped in huge pages, where the system offers them. Page faults otherwise
/// take a quarter of the time from a large file to its picture. Call it before any thread starts.
void prepare_heap();

}  // namespace druse::cli
