/// Loading and saving. A document holds nothing of the GPU's, so it can be loaded on any thread.
#pragma once

#include "druse/c/base.h"

/// The fonts that documents can use, which are scanned once. Threads may share them.
typedef struct druse_fonts {
  uint64_t id;
} druse_fonts;

typedef struct druse_font_options {
  size_t struct_size;
  uint64_t no_system_fonts;  ///< True or false.
  const char* const* files;  ///< A list that ends in a null pointer, as are all lists of text.
  const char* const* dirs;
  /// The family of text that names none, and those behind CSS's generic names.
  const char* default_family;
  const char* serif_family;
  const char* sans_serif_family;
  const char* cursive_family;
  const char* fantasy_family;
  const char* monospace_family;
} druse_font_options;

DRUSE_API druse_status druse_fonts_create(const druse_font_options* options, druse_fonts* fonts);
DRUSE_API void druse_fonts_release(druse_fonts fonts);

/// Loading or an edit fails with DRUSE_ERROR_LIMIT past any of these. docs/limits.md has their meanings and
/// their defaults.
typedef struct druse_limits {
  size_t struct_size;
  uint64_t bytes;
  uint64_t entity_bytes;
  uint64_t variable_bytes;
  uint64_t elements;
  uint64_t nesting;
  uint64_t segments;
  uint64_t dashes;
  uint64_t markers;
  uint64_t selector_steps;
  uint64_t image_pixels;
} druse_limits;

typedef struct druse_load_options {
  size_t struct_size;
  const druse_limits* limits;
  druse_deadline deadline;  ///< Ends the load. Later edits are not bound by it.
  druse_fonts fonts;        ///< The default is the system's.

  double dpi;        ///< 96 by default.
  double font_size;  ///< 16 by default.
  /// The size that the picture will be shown at, for a document that states none of its own.
  double window_width;
  double window_height;
  const char* const* languages;  ///< For `systemLanguage`. The default is "en".
  const char* stylesheet;        ///< The user's CSS, for recolouring.
  const char* only_id;           ///< Draw only the element with this id, where it stands.
  /// The moment that animations start at. The default leaves them out, with a warning, until a seek.
  const double* time_seconds;

  const char* resources_dir;  ///< Where relative links start and may read, in place of the file's folder.
  const char* const* allowed_dirs;  ///< Further folders that links may read. Links never use the network.
  druse_bool no_external_files;     ///< Links read no files at all.
  druse_bool dark;                  ///< For `prefers-color-scheme`.
  druse_bool seamless;              ///< Shapes that abut let no background through, in the whole document.
  uint32_t reserved;  ///< 0. It fills the padding, so that a later member changes `struct_size`.
} druse_load_options;

/// An SVG file. Its space is CSS pixels, from (0, 0) to its size.
typedef struct druse_document {
  uint64_t id;
} druse_document;

/// Reads SVG or gzip-compressed SVG.
DRUSE_API druse_status druse_document_load(const char* file, const druse_load_options* options,
                                           druse_document* document);
/// Reads the same from memory. `name` is for messages, and may be null. Such a document has no folder, so its
/// links read only what `options` allows.
DRUSE_API druse_status druse_document_parse(const void* bytes, size_t size, const char* name,
                                            const druse_load_options* options, druse_document* document);
/// Also releases the handles of its elements, and returns its memory on the GPU.
DRUSE_API void druse_document_release(druse_document document);

DRUSE_API druse_status druse_document_get_size(druse_document document, double* width, double* height);

/// Warnings of the load, and of the edits since.
DRUSE_API druse_status druse_document_count_warnings(druse_document document, size_t* count);
/// `*warning` is valid until this is next called for the document, or the document is released.
DRUSE_API druse_status druse_document_get_warning(druse_document document, size_t index,
                                                  const druse_diagnostic** warning);

/// Shows the SMIL and CSS animations as they are at this time, which may be earlier than the last.
DRUSE_API druse_status druse_document_seek(druse_document document, double seconds);
/// The time that it takes each animation to end or, if it never does, to come round once. 0 for a still
/// picture.
DRUSE_API druse_status druse_document_get_duration(druse_document document, double* seconds);

/// The document as it is now.
DRUSE_API druse_status druse_document_to_svg(druse_document document, druse_buffer* svg);
/// A failure leaves an existing file whole.
DRUSE_API druse_status druse_document_save(druse_document document, const char* file);
