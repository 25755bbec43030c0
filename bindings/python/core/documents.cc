#include "module.h"

namespace druse::python {
namespace {

using std::filesystem::path;
using Text = std::string_view;

/// Documents get a plain share of the fonts. One that nanobind made would need the GIL to be dropped.
struct SharedFonts {
  std::shared_ptr<Fonts> fonts;
};

void bind_fonts(nb::module_& module) {
  nb::class_<SharedFonts>(module, "Fonts")
      .def("__init__",
           [](SharedFonts* self, bool system, std::vector<path> files, std::vector<path> dirs,
              const std::array<std::string, 6>& families) {
             const auto& [unnamed, serif, sans_serif, cursive, fantasy, monospace] = families;
             new (self) SharedFonts{
                 std::make_shared<Fonts>(FontOptions{system, std::move(files), std::move(dirs), unnamed,
                                                     serif, sans_serif, cursive, fantasy, monospace})};
           })
      .def("families", [](const SharedFonts& shared) {
        const auto fonts =
            run(Pace::kBrief, {}, {}, [&] { return Result<std::vector<FontInfo>>(shared.fonts->list()); });
        nb::list families;
        for (const FontInfo& font : fonts) families.append(lenient_text(font.family));
        return families;
      });
}

void bind_options(nb::module_& module) {
  nb::class_<LoadLimits> limits(module, "LoadLimits");
  limits.def(nb::init<>());
  for (const LoadLimitField& field : kLoadLimitFields)
    limits.def_rw(std::string(field.name).c_str(), field.member);

  nb::class_<LoadOptions>(module, "LoadOptions")
      .def(nb::init<>())
      .def_rw("dpi", &LoadOptions::dpi)
      .def_rw("font_size", &LoadOptions::font_size)
      .def_rw("languages", &LoadOptions::languages)
      .def_rw("stylesheet", &LoadOptions::stylesheet)
      .def_rw("resources_dir", &LoadOptions::resources_dir)
      .def_rw("allowed_dirs", &LoadOptions::allowed_dirs)
      .def_rw("seamless", &LoadOptions::seamless)
      .def_rw("external_files", &LoadOptions::external_files)
      .def_rw("time_seconds", &LoadOptions::time_seconds)
      .def_rw("only_id", &LoadOptions::only_id)
      .def_rw("deadline", &LoadOptions::deadline)
      .def_rw("limits", &LoadOptions::limits)
      .def("set_fonts", [](LoadOptions& options, const SharedFonts& shared) { options.fonts = shared.fonts; })
      .def("set_dark", [](LoadOptions& options) { options.color_scheme = ColorScheme::kDark; })
      .def("set_window",
           [](LoadOptions& options, double width, double height) { options.window = {width, height}; });
}

std::unique_ptr<SharedDocument> opened(LoadOptions options,
                                       const std::function<Result<Document>(const LoadOptions&)>& read) {
  auto shared = std::make_unique<SharedDocument>();
  options.input_files = shared->input_files;
  shared->document.set(run(Pace::kLong, options.deadline, {}, [&] { return read(options); }));
  return shared;
}

template <typename T>
Result<T> as_result(T value) {
  return value;
}

template <typename T>
Result<T> as_result(Result<T> result) {
  return result;
}

template <typename Use>
auto in_turn(SharedDocument& shared, const Use& use) {
  return run(Pace::kBrief, {}, {shared.document.resource()},
             [&] { return as_result(use(*shared.document)); });
}

/// A function of a SharedDocument that calls this method of its Document, in the document's turn.
template <typename... Arguments>
auto of_document(auto method) {
  return [method](SharedDocument& shared, Arguments... arguments) {
    return in_turn(shared, [&](Document& document) { return std::invoke(method, document, arguments...); });
  };
}

/// The same for a method of one of the document's elements, which is passed first.
template <typename... Arguments>
auto of_element(auto method) {
  return [method](SharedDocument& shared, Element& element, Arguments... arguments) {
    return in_turn(shared,
                   [&](Document& /*document*/) { return std::invoke(method, element, arguments...); });
  };
}

std::optional<Element> if_any(const Element& element) {
  return element ? std::optional(element) : std::nullopt;
}

Result<std::vector<Element>> children_of(const Element& parent) {
  return parent.tag().transform([&](const std::string& /*tag*/) {
    std::vector<Element> children;
    for (Element child = parent.first_child(); child; child = child.next_sibling()) children.push_back(child);
    return children;
  });
}

Result<std::optional<Element>> parent_of(const Element& element) {
  return element.tag().transform([&](const std::string& /*tag*/) { return if_any(element.parent()); });
}

Result<std::optional<std::array<double, 4>>> bounds_of(const Element& element) {
  return element.bounds().transform([](const std::optional<Rect>& bounds) {
    return bounds.transform([](const Rect& box) { return std::array{box.x, box.y, box.width, box.height}; });
  });
}

nb::list new_warnings(SharedDocument& shared) {
  return to_python(in_turn(shared, [&](const Document& document) {
    const std::span<const Warning> all = document.warnings();
    const std::size_t reported = std::min(std::exchange(shared.reported_warnings, all.size()), all.size());
    return std::vector(all.begin() + reported, all.end());
  }));
}

}  // namespace

void bind_documents(nb::module_& module) {
  bind_fonts(module);
  bind_options(module);

  nb::class_<Element>(module, "Element")
      .def(nb::init<>())
      .def("same_as", &Element::operator==)
      .def("hash", &Element::hash);

  nb::class_<SharedDocument>(module, "Document")
      .def_static("load",
                  [](const path& file, const LoadOptions& options) {
                    return opened(options, [&](const LoadOptions& own) { return Document::load(file, own); });
                  })
      .def_static("parse",
                  [](const nb::bytes& data, const LoadOptions& options, Text name) {
                    const Text bytes(data.c_str(), data.size());
                    return opened(options,
                                  [&](const LoadOptions& own) { return Document::parse(bytes, own, name); });
                  })
      .def("new_warnings", &new_warnings)
      .def("size", of_document([](const Document& document) {
             return std::array{document.size().width, document.size().height};
           }))
      .def("seek", of_document<double>(&Document::seek))
      .def("animation_duration", of_document(&Document::animation_duration))
      .def("root", of_document(&Document::root))
      .def("find", of_document<Text>(&Document::find))
      .def("find_all", of_document<Text>(&Document::find_all))
      .def("to_svg", of_document(&Document::to_svg))
      .def("save", of_document<const path&>(&Document::save))
      .def("contains", of_element(&Element::operator bool))
      .def("parent", of_element(&parent_of))
      .def("children", of_element(&children_of))
      .def("tag", of_element(&Element::tag))
      .def("insert", of_element<Text, const Element&>(&Element::insert))
      .def("move_to", of_element<const Element&, const Element&>(&Element::move_to))
      .def("remove", of_element(&Element::remove))
      .def("attribute", of_element<Text>(&Element::attribute))
      .def("set_attribute", of_element<Text, Text>(&Element::set_attribute))
      .def("remove_attribute", of_element<Text>(&Element::remove_attribute))
      .def("style", of_element<Text>(&Element::style))
      .def("set_style", of_element<Text, Text>(&Element::set_style))
      .def("remove_style", of_element<Text>(&Element::remove_style))
      .def("seamless", of_element<>(&Element::seamless))
      .def("set_seamless", of_element<bool>(&Element::set_seamless))
      .def("has_class", of_element<Text>(&Element::has_class))
      .def("set_class", of_element<Text, bool>(&Element::set_class))
      .def("text", of_element(&Element::text))
      .def("set_text", of_element<Text>(&Element::set_text))
      .def("bounds", of_element(&bounds_of));
}

}  // namespace druse::python
