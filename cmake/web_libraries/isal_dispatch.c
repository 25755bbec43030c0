// Chooses ISA-L's portable routines for compression up to level 2. Its own file for this declares some of
// them with the wrong parameters, which traps in WebAssembly. The checksums are those that are linked anyway,
// and faster.

#include <igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <zlib.h>

#define CHOOSE(routine, portable)             \
  void portable(struct isal_zstream* stream); \
  void routine(struct isal_zstream* stream) { portable(stream); }

CHOOSE(isal_deflate_body, isal_deflate_body_base)
CHOOSE(isal_deflate_finish, isal_deflate_finish_base)
CHOOSE(isal_deflate_icf_body_lvl1, isal_deflate_icf_body_hash_hist_base)
CHOOSE(isal_deflate_icf_body_lvl2, isal_deflate_icf_body_hash_hist_base)
CHOOSE(isal_deflate_icf_finish_lvl1, isal_deflate_icf_finish_hash_hist_base)
CHOOSE(isal_deflate_icf_finish_lvl2, isal_deflate_icf_finish_hash_hist_base)

void isal_deflate_icf_body_lvl3(struct isal_zstream* stream) { abort(); }
void isal_deflate_icf_finish_lvl3(struct isal_zstream* stream) { abort(); }

void* encode_deflate_icf_base(void* next, void* end, void* output, void* tables);
void* encode_deflate_icf(void* next, void* end, void* output, void* tables) {
  return encode_deflate_icf_base(next, end, output, tables);
}

uint32_t isal_adler32(uint32_t before, const unsigned char* bytes, uint64_t size) {
  return libdeflate_adler32(before, bytes, size);
}

uint32_t crc32_gzip_refl(uint32_t before, const unsigned char* bytes, uint64_t size) {
  return crc32_z(before, bytes, size);
}
