#include "svg/dom/encoding.h"

#include <libxml/encoding.h>
#include <libxml/parser.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>

#include "css/ascii.h"

namespace druse::svg {
namespace {

struct Decoder {
  const char* name;  ///< As iconv or ICU knows it.
  std::string_view labels;
};

/// The labels of https://encoding.spec.whatwg.org/#names-and-labels that libxml2 lacks or reads otherwise.
/// Most stand for the Windows code page that extends the standard which they name.
constexpr auto kDecoders = std::to_array<Decoder>({
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    {"UTF-8",
     "unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8 "
     "csunicode iso-10646-ucs-2 ucs-2 unicode unicodefeff unicodefffe utf-16 utf-16be utf-16le"},
    {"windows-1252",
     "ansi_x3.4-1968 ascii cp819 csisolatin1 ibm819 iso-8859-1 iso-ir-100 iso8859-1 iso88591 iso_8859-1 l1 "
     "latin1 us-ascii"},
    {"windows-1254", "csisolatin5 iso-8859-9 iso-ir-148 iso8859-9 iso88599 iso_8859-9 l5 latin5"},
    {"windows-1255", "x-cp1255"},
    {"windows-874", "dos-874 iso-8859-11 iso8859-11 iso885911 tis-620"},
    {"iso-8859-6", "csiso88596e csiso88596i"},
    {"iso-8859-8", "csiso88598e csiso88598i logical visual"},
    {"iso-8859-10", "iso8859-10"},
    {"iso-8859-13", "iso8859-13"},
    {"iso-8859-14", "iso8859-14"},
    {"iso-8859-15", "iso8859-15"},
    {"koi8-r", "koi"},
    {"koi8-ru", "koi8-u"},
    {"macos-0_2-10.2", "csmacintosh mac macintosh"},
    {"x-mac-cyrillic", "x-mac-ukrainian"},
    {"gb18030", "chinese csgb2312 csiso58gb231280 gb2312 gb_2312 gb_2312-80 gbk iso-ir-58 x-gbk"},
    {"ibm-1375", "big5 cn-big5 csbig5 x-x-big5"},  // Code page 950 with Hong Kong's supplement.
    {"euc-jp-2007", "cseucpkdfmtjapanese euc-jp x-euc-jp"},
    {"ibm-943_P15A-2003", "csshiftjis ms932 ms_kanji shift-jis shift_jis sjis windows-31j x-sjis"},
    {"cp949",
     "cseuckr csksc56011987 euc-kr iso-ir-149 korean ks_c_5601-1987 ks_c_5601-1989 ksc5601 ksc_5601 "
     "windows-949"},
});

/// Empty if there is none, or if a byte-order mark comes first and so overrules it.
std::string declared_encoding(std::string_view bytes) {
  constexpr std::size_t kLongestDeclaration = 1024;
  if (!bytes.starts_with("<?xml")) return {};
  const std::string_view declaration = bytes.substr(0, std::min(bytes.find('>'), kLongestDeclaration) + 1);
  const std::unique_ptr<xmlParserCtxt, decltype(&xmlFreeParserCtxt)> parser(xmlNewParserCtxt(),
                                                                            xmlFreeParserCtxt);
  xmlFreeDoc(xmlCtxtReadMemory(parser.get(), declaration.data(), static_cast<int>(declaration.size()),
                               nullptr, nullptr,
                               XML_PARSE_IGNORE_ENC | XML_PARSE_NOERROR | XML_PARSE_NOWARNING));
  const xmlChar* label = xmlCtxtGetDeclaredEncoding(parser.get());
  return label != nullptr ? reinterpret_cast<const char*>(label) : "";
}

}  // namespace

const char* decoder_for_declaration(std::string_view bytes) {
  const std::string label = declared_encoding(bytes);
  if (label.empty()) return nullptr;
  for (const Decoder& decoder : kDecoders) {
    for (std::string_view labels = decoder.labels; !labels.empty();) {
      if (css::equals_ignoring_case(css::take_word(labels), label)) return decoder.name;
    }
  }
  return nullptr;
}

std::string decode_xml(std::string_view bytes) {
  constexpr int kSignatureBytes = 4;
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const auto* data = reinterpret_cast<const xmlChar*>(bytes.data());
  const char* decoder = decoder_for_declaration(bytes);
  const std::string label = decoder != nullptr ? decoder : declared_encoding(bytes);
  // UTF-8 needs no handler, and gets none.
  xmlCharEncodingHandler* handler = nullptr;
  if (!label.empty()) {
    xmlOpenCharEncodingHandler(label.c_str(), 0, &handler);
  } else if (bytes.size() >= kSignatureBytes) {
    xmlLookupCharEncodingHandler(xmlDetectCharEncoding(data, kSignatureBytes), &handler);
  }
  using Buffer = std::unique_ptr<xmlBuffer, decltype(&xmlBufferFree)>;
  const Buffer encoded(xmlBufferCreate(), xmlBufferFree);
  const Buffer decoded(xmlBufferCreate(), xmlBufferFree);
  if (handler != nullptr) {
    xmlBufferAdd(encoded.get(), data, static_cast<int>(bytes.size()));
    // A call stops when the output is full.
    while (xmlCharEncInFunc(handler, decoded.get(), encoded.get()) > 0) continue;
    xmlCharEncCloseFunc(handler);
    bytes = {reinterpret_cast<const char*>(xmlBufferContent(decoded.get())),
             static_cast<std::size_t>(xmlBufferLength(decoded.get()))};
  }
  return std::string(bytes.substr(bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
}

}  // namespace druse::svg
