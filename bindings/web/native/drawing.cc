// The other half of src/drawing/native.ts.

#include <optional>
#include <unordered_map>

#include "druse/document.h"
#include "druse/framing.h"
#include "fonts.h"
#include "hit_options.h"
#include "load_options.h"
#include "values.h"

namespace druse::web {
namespace {

/// JavaScript knows an element by its hash, which no other of its document has. 0 is none.
using Key = std::uint32_t;

class Drawing final : public Content {
 public:
  explicit Drawing(const std::shared_ptr<Document>& parsed)
      : Content(SceneRef(parsed, &parsed->scene())), document(*parsed) {}

  Key key_of(const Element& element) {
    return element ? elements_.try_emplace(element.hash(), element).first->first : 0;
  }

  /// Forgets one that has been removed.
  bool contains(Key key) {
    const auto found = elements_.find(key);
    if (found == elements_.end()) return false;
    if (found->second) return true;
    elements_.erase(found);
    return false;
  }

  Element operator[](Key key) {
    if (key == 0) return {};
    if (!contains(key)) raise({ErrorCode::kInvalidArgument, "the element has been removed"});
    return elements_[key];
  }

  HitTester& hits() { return hits_ ? *hits_ : hits_.emplace(*scene); }

  Document& document;  ///< `scene` owns it.

 private:
  std::unordered_map<Key, Element> elements_;
  std::optional<HitTester> hits_;
};

void push(val& array, const val& item) { array.call<void>("push", item); }

val keys_of(Drawing& drawing, std::span<const Node> shapes) {
  val keys = val::array();
  for (const Node shape : shapes) {
    if (const Key key = drawing.key_of(drawing.document.element(shape))) push(keys, val(key));
  }
  return keys;
}

// The document.

std::unique_ptr<Drawing> parse_drawing(const val& bytes, const val& options, const SharedFonts& fonts) {
  LoadOptions load = load_options_from(options);
  load.fonts = fonts.fonts;
  Document document = checked(Document::parse(bytes_from(bytes), load, text_from(options["name"])));
  check_allocations();  // Or an image or a font might be left out for it.
  return std::make_unique<Drawing>(std::make_shared<Document>(std::move(document)));
}

val page(Drawing& drawing) {
  const Size size = drawing.document.size();
  return to_js(Rect{0, 0, size.width, size.height});
}

val user_transform(Drawing& drawing) { return to_js(drawing.document.user_transform()); }

val warnings(Drawing& drawing) {
  val list = val::array();
  for (const Warning& warning : drawing.document.warnings()) push(list, to_js(warning));
  return list;
}

Status retry_missing(Drawing& drawing) { return drawing.document.retry_missing(); }
Status seek(Drawing& drawing, const val& seconds) { return drawing.document.seek(seconds.as<double>()); }
val duration(Drawing& drawing) { return val(checked(drawing.document.animation_duration())); }
val endless(Drawing& drawing) { return val(checked(drawing.document.animation_is_endless())); }
val to_svg(Drawing& drawing) { return to_js(drawing.document.to_svg()); }

Area area_of(const Document& document, const val& request) {
  if (const val area = request["area"]; !area.isUndefined()) return Area::around(rect_from(area));
  const val box = request["viewBox"];
  if (box.isUndefined()) return Area::page(document.size());
  const std::optional<Area> area = Area::view_box(rect_from(box), document.size(), document.user_transform());
  if (!area) raise({ErrorCode::kInvalidArgument, "viewBox is too small or too far away for this drawing"});
  return *area;
}

val framing(Drawing& drawing, const val& request) {
  const auto side = [&](const char* name) {
    const val length = request[name];
    return length.isUndefined() ? std::nullopt : std::optional(length.as<std::uint32_t>());
  };
  const Framing framed = checked(framing_for(area_of(drawing.document, request),
                                             {side("width"), side("height"), request["zoom"].as<double>()}));
  val result = val::object();
  result.set("width", framed.width_px);
  result.set("height", framed.height_px);
  result.set("transform", to_js(framed.transform));
  return result;
}

// Finding elements.

val root(Drawing& drawing) { return val(drawing.key_of(drawing.document.root())); }

val find_all(Drawing& drawing, const val& selector) {
  val keys = val::array();
  for (const Element& element : checked(drawing.document.find_all(text_from(selector))))
    push(keys, val(drawing.key_of(element)));
  return keys;
}

val find(Drawing& drawing, const val& selector) {
  const std::string text = text_from(selector);
  const Result<Element> first = drawing.document.find(text);
  // To match nothing is an error there, and not here.
  if (!first) checked(drawing.document.find_all(text));
  return val(drawing.key_of(first.value_or(Element())));
}

val find_id(Drawing& drawing, const val& id) {
  return val(drawing.key_of(drawing.document.find_id(text_from(id))));
}

val element_at(Drawing& drawing, const val& point, const val& options) {
  const Node shape = drawing.hits().at(point_from(point), hit_options_from(options));
  return val(drawing.key_of(drawing.document.element(shape)));
}

val elements_at(Drawing& drawing, const val& point, const val& options) {
  std::vector<Node> shapes;
  drawing.hits().all_at(point_from(point), shapes, hit_options_from(options));
  return keys_of(drawing, shapes);
}

val elements_in(Drawing& drawing, const val& box, const val& options) {
  std::vector<Node> shapes;
  drawing.hits().in_box(rect_from(box), box_rule_from(options), shapes, hit_options_from(options));
  return keys_of(drawing, shapes);
}

// One element.

val contains(Drawing& drawing, Key key) { return val(drawing.contains(key)); }
val tag(Drawing& drawing, Key key) { return to_js(checked(drawing[key].tag())); }
val line(Drawing& drawing, Key key) { return val(checked(drawing[key].line())); }
val text_inside(Drawing& drawing, Key key) { return to_js(checked(drawing[key].text())); }
val bounds(Drawing& drawing, Key key) { return to_js(checked(drawing[key].bounds())); }
val seamless(Drawing& drawing, Key key) { return val(checked(drawing[key].seamless())); }
val parent(Drawing& drawing, Key key) { return val(drawing.key_of(drawing[key].parent())); }

val children(Drawing& drawing, Key key) {
  val keys = val::array();
  for (Element child = drawing[key].first_child(); child; child = child.next_sibling())
    push(keys, val(drawing.key_of(child)));
  return keys;
}

val child_text(Drawing& drawing, Key key, const val& name) {
  const std::string wanted = text_from(name);
  Element child = drawing[key].first_child();
  while (child && child.tag() != wanted) child = child.next_sibling();
  return to_js(child.text().value_or(""));
}

val attribute(Drawing& drawing, Key key, const val& name) {
  return to_js(checked(drawing[key].attribute(text_from(name))));
}
val style(Drawing& drawing, Key key, const val& property) {
  return to_js(checked(drawing[key].style(text_from(property))));
}
val has_class(Drawing& drawing, Key key, const val& name) {
  return val(checked(drawing[key].has_class(text_from(name))));
}

Status set_attribute(Drawing& drawing, Key key, const val& name, const val& value) {
  return value.isNull() ? drawing[key].remove_attribute(text_from(name))
                        : drawing[key].set_attribute(text_from(name), text_from(value));
}

Status set_style(Drawing& drawing, Key key, const val& property, const val& value) {
  return value.isNull() ? drawing[key].remove_style(text_from(property))
                        : drawing[key].set_style(text_from(property), text_from(value));
}

Status set_class(Drawing& drawing, Key key, const val& name, const val& present) {
  return drawing[key].set_class(text_from(name), present.isTrue());
}

Status set_text(Drawing& drawing, Key key, const val& value) {
  return drawing[key].set_text(text_from(value));
}
Status set_seamless(Drawing& drawing, Key key, const val& value) {
  return drawing[key].set_seamless(value.isTrue());
}
Status set_transform(Drawing& drawing, Key key, const val& value) {
  return drawing[key].set_transform(transform_from(value));
}
Status set_opacity(Drawing& drawing, Key key, const val& value) {
  return drawing[key].set_opacity(value.as<float>());
}
Status set_fill(Drawing& drawing, Key key, const val& value) {
  return drawing[key].set_fill(color_from(value));
}
Status set_stroke(Drawing& drawing, Key key, const val& value) {
  return drawing[key].set_stroke(color_from(value));
}

Key insert(Drawing& drawing, Key key, const val& markup, Key before) {
  return drawing.key_of(checked(drawing[key].insert(text_from(markup), drawing[before])));
}

Status move_to(Drawing& drawing, Key key, Key holder, Key before) {
  return drawing[key].move_to(drawing[holder], drawing[before]);
}

Status remove_element(Drawing& drawing, Key key) { return drawing[key].remove(); }

}  // namespace

EMSCRIPTEN_BINDINGS(drawing) {
  emscripten::class_<Drawing, emscripten::base<Content>>("Drawing")
      .function("page", guarded<page>)
      .function("userTransform", guarded<user_transform>)
      .function("warnings", guarded<warnings>)
      .function("retryMissing", guarded<retry_missing>)
      .function("seek", guarded<seek>)
      .function("duration", guarded<duration>)
      .function("endless", guarded<endless>)
      .function("toSvg", guarded<to_svg>)
      .function("framing", guarded<framing>)
      .function("root", guarded<root>)
      .function("find", guarded<find>)
      .function("findAll", guarded<find_all>)
      .function("findId", guarded<find_id>)
      .function("elementAt", guarded<element_at>)
      .function("elementsAt", guarded<elements_at>)
      .function("elementsIn", guarded<elements_in>)
      .function("contains", guarded<contains>)
      .function("tag", guarded<tag>)
      .function("line", guarded<line>)
      .function("text", guarded<text_inside>)
      .function("childText", guarded<child_text>)
      .function("bounds", guarded<bounds>)
      .function("seamless", guarded<seamless>)
      .function("parent", guarded<parent>)
      .function("children", guarded<children>)
      .function("attribute", guarded<attribute>)
      .function("style", guarded<style>)
      .function("hasClass", guarded<has_class>)
      .function("setAttribute", guarded<set_attribute>)
      .function("setStyle", guarded<set_style>)
      .function("setClass", guarded<set_class>)
      .function("setText", guarded<set_text>)
      .function("setSeamless", guarded<set_seamless>)
      .function("setTransform", guarded<set_transform>)
      .function("setOpacity", guarded<set_opacity>)
      .function("setFill", guarded<set_fill>)
      .function("setStroke", guarded<set_stroke>)
      .function("insert", guarded<insert>)
      .function("moveTo", guarded<move_to>)
      .function("remove", guarded<remove_element>);
  emscripten::function("parseDrawing", guarded<parse_drawing>);
}

}  // namespace druse::web
