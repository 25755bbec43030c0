// Implementations of the platform's interfaces that touch no disk.
#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/file_system.h"
#include "svg/links/link_provider.h"
#include "text/system_fonts.h"

namespace druse::svg {

using FileContents = std::map<std::filesystem::path, std::string>;

inline bool lies_under(const std::filesystem::path& file, const std::filesystem::path& folder) {
  return file.string().starts_with((folder / "").string());
}

inline Result<std::string> read_from(const FileContents& contents, const std::filesystem::path& file,
                                     std::uint64_t max_bytes) {
  const auto found = contents.find(file);
  if (found == contents.end()) return fail(ErrorCode::kIo, "not in memory", {file.string()});
  if (found->second.size() > max_bytes) return fail(ErrorCode::kLimit, "too long", {file.string()});
  return found->second;
}

class MemoryFileSystem final : public FileSystem {
 public:
  Result<std::string> read(const std::filesystem::path& file, std::uint64_t max_bytes) override {
    return read_from(contents, file, max_bytes);
  }

  Result<MappedFile> map(const std::filesystem::path& file) override {
    return read(file, UINT64_MAX).transform([](std::string bytes) {
      const auto owner = std::make_shared<const std::string>(std::move(bytes));
      return MappedFile{*owner, owner};
    });
  }

  Status list(const std::filesystem::path& folder, std::vector<std::filesystem::path>& entries) override {
    const std::size_t count = entries.size();
    for (const auto& [file, bytes] : contents) {
      if (lies_under(file, folder)) entries.push_back(file);
    }
    if (entries.size() == count) return fail(ErrorCode::kIo, "not in memory");
    return {};
  }

  Result<std::unique_ptr<OutputFile>> create(const std::filesystem::path& file) override {
    return std::make_unique<Output>(contents, file);
  }

  FileContents contents;

 private:
  class Output final : public OutputFile {
   public:
    Output(FileContents& destination, std::filesystem::path file)
        : destination_(destination), file_(std::move(file)) {}

    Status write(std::string_view bytes) override {
      bytes_ += bytes;
      return {};
    }

    Status commit() override {
      destination_[file_] = std::move(bytes_);
      return {};
    }

   private:
    FileContents& destination_;
    std::filesystem::path file_;
    std::string bytes_;
  };
};

class MemoryLinkProvider final : public LinkProvider {
 public:
  std::optional<std::filesystem::path> resolve_folder(const std::filesystem::path& folder) override {
    const std::filesystem::path real = folder.lexically_normal();
    const bool exists =
        std::ranges::any_of(contents, [&](const auto& entry) { return lies_under(entry.first, real); });
    return exists ? std::optional(real) : std::nullopt;
  }

  LinkTarget resolve_file(const std::filesystem::path& file) override {
    std::filesystem::path real = file.lexically_normal();
    if (const auto link = symbolic_links.find(real); link != symbolic_links.end()) real = link->second;
    return {real, contents.contains(real)};
  }

  Result<std::string> read(const std::filesystem::path& real_path, std::uint64_t max_bytes) override {
    reads.push_back(real_path.string());
    return read_from(contents, real_path, max_bytes);
  }

  FileContents contents;
  std::map<std::filesystem::path, std::filesystem::path> symbolic_links;
  std::vector<std::string> reads;
};

/// A system with one font, "Memory Sans". It is also the system's choice for every generic family, and the
/// equivalent of "Memory Alias".
class MemorySystemFonts final : public text::SystemFonts, private text::SystemFace {
 public:
  struct Calls {
    int scans = 0;
    int loads = 0;
  };

  MemorySystemFonts(std::string font, Calls& calls) : font_(std::move(font)), calls_(calls) {}

  std::vector<const text::SystemFace*> scan() override {
    ++calls_.scans;
    return {this};
  }

  const std::vector<std::string>& substitutes(const std::string& family) override {
    return family == "Memory Alias" ? families_ : none_;
  }

  const std::vector<std::string>& preferences(const std::string& /*generic*/,
                                              const std::string& /*language*/) override {
    return families_;
  }

 private:
  std::filesystem::path file() const override { return "<memory font>"; }
  text::FaceNames names() const override { return {families_, "Regular", {}}; }
  text::FaceTraits traits() const override { return {}; }
  bool has_color() const override { return false; }
  bool has_character(char32_t character) const override { return character == 'a'; }
  bool supports_language(const std::string& /*language*/) const override { return true; }

  Result<text::Face> load() const override {
    ++calls_.loads;
    Allowance unpacked_bytes;
    return text::FontFile::copy(font_, unpacked_bytes).and_then([](const text::FontFile& copy) {
      return text::Face::load(copy, 0);
    });
  }

  std::string font_;
  Calls& calls_;
  std::vector<std::string> families_ = {"Memory Sans"};
  std::vector<std::string> none_;
};

}  // namespace druse::svg
