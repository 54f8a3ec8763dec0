#include <algorithm>
#include <stdexcept>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <fmt/format.h>
#include <png.h>

#include "base/palette.hpp"
#include "report/html/blocks.hpp"
#include "report/html/svg.hpp"

namespace mapacc::html {
namespace {

using Symbol = doc::Picture::Symbol;

std::string png_of(const doc::Picture& picture) {
  std::vector<std::uint8_t> colours(4);  // The first is transparent.
  for (const auto& swatch : picture.palette) {
    const auto [red, green, blue] = channels_of(swatch.colour);
    colours.insert(colours.end(), {red, green, blue, 255});
  }
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(picture.width),
                  .height = static_cast<png_uint_32>(picture.height),
                  .format = PNG_FORMAT_RGBA_COLORMAP,
                  .colormap_entries = static_cast<png_uint_32>(colours.size() / 4)};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.pixels.data(), 0, colours.data()) ==
      0)
    throw std::runtime_error(fmt::format("cannot make the picture of the map: {}", image.message));
  bytes.resize(size);
  return bytes;
}

std::string data_uri(const std::string& png) {
  namespace iterators = boost::archive::iterators;
  using Base64 = iterators::base64_from_binary<iterators::transform_width<std::string::const_iterator, 6, 8>>;
  return "data:image/png;base64," + std::string(Base64(png.begin()), Base64(png.end())) +
         std::string((3 - png.size() % 3) % 3, '=');
}

std::string symbol_path(Symbol symbol, double x, double y) {
  const std::string_view outline = symbol == Symbol::kDot ? "m-2.4 0a2.4 2.4 0 1 0 4.8 0a2.4 2.4 0 1 0-4.8 0"
                                   : symbol == Symbol::kTriangle ? "m0-3.8l3.5 6h-7z"
                                                                 : "m-4-4l8 8m0-8l-8 8";
  return fmt::format("M{:.1f} {:.1f}{}", x, y, outline);
}

/// Shapes in black and white, which show on any colour of the map.
void draw_marks(Element svg, Symbol symbol, const std::string& path) {
  const std::string look = symbol == Symbol::kDot ? " open" : symbol == Symbol::kTriangle ? " slight" : "";
  if (symbol != Symbol::kDot) svg.add("path", {{"class", "halo" + look}, {"d", path}});
  svg.add("path", {{"class", "mark" + look}, {"d", path}});
}

}  // namespace

void draw(Element parent, const doc::Picture& picture) {
  constexpr double kLongerSide = 640;
  constexpr std::size_t kMostKeyLines = 20;
  const double width = std::max(1.0, kLongerSide * std::min(1.0, picture.aspect));
  const double height = std::max(1.0, kLongerSide / std::max(1.0, picture.aspect));
  Element figure = parent.add("figure", {{"class", "picture"}});
  figure.add("figcaption", picture.title);
  Element svg = add_svg(figure, width, height, picture.title);
  svg.set({"overflow", "visible"});
  svg.set({"preserveAspectRatio", "xMinYMin"});
  svg.add("image", {{"width", width},
                    {"height", height},
                    {"preserveAspectRatio", "none"},
                    {"href", data_uri(png_of(picture))}});
  svg.add("rect", {{"class", "frame"}, {"width", width}, {"height", height}});

  Element key = figure.add("ul", {{"class", picture.palette.size() > kMostKeyLines ? "key long" : "key"}});
  for (const auto& marks : picture.marks) {
    std::string path;
    for (const auto& [x, y] : marks.positions) path += symbol_path(marks.symbol, x * width, y * height);
    draw_marks(svg, marks.symbol, path);
    draw_marks(add_key_entry(key, marks.name), marks.symbol, symbol_path(marks.symbol, 0, 0));
  }
  for (const auto& [name, colour] : picture.palette) {
    if (name.empty()) continue;
    add_key_entry(key, name).add(
        "rect", {{"x", -7}, {"y", -7}, {"width", 14}, {"height", 14}, {"fill", colour}, {"class", "swatch"}});
  }
}

}  // namespace mapacc::html
