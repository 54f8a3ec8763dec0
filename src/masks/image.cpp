#include "masks/image.hpp"

#include "base/message.hpp"
#include "base/words.hpp"
#include "io/files/gdal.hpp"
#include "io/table/legend_file.hpp"

namespace mapacc {
namespace {

RasterChoice mask_choice(const Input& input, Axis side, const ReadingRules& rules) {
  if (side == Axis::kMap)
    return {input, rules.band, rules.map_nodata, "<<band>>", "<<map-nodata>>", Content::kMask};
  return {input,
          rules.reference_band,
          rules.reference_nodata,
          "<<reference-band>>",
          "<<reference-nodata>>",
          Content::kMask};
}

bool is_jpeg(GDALDataset& dataset) {
  const char* compression = dataset.GetMetadataItem("COMPRESSION", "IMAGE_STRUCTURE");
  return EQUAL(dataset.GetDriverName(), "JPEG") ||
         (compression != nullptr && std::string_view(compression).ends_with("JPEG"));
}

/// For masks of one size. One without georeferencing lies wherever the other does.
bool coincide(const Raster& a, const Raster& b) {
  constexpr double kSlack = 0.1;  // Of a pixel, for coordinates that were rounded.
  const auto is_placed = [](const Raster& mask) {
    return mask.georeferenced && mask.grid.transform != Grid().transform;
  };
  if (!is_placed(a) || !is_placed(b)) return true;
  if (a.crs.known() && b.crs.known() && !a.crs.same_as(b.crs)) return false;
  return std::ranges::all_of(std::array{Point{}, Point{1.0 * a.grid.width, 0}, Point{0, 1.0 * a.grid.height}},
                             [&](Point corner) {
                               const Point there = b.grid.to_pixel(a.grid.to_world(corner));
                               return std::hypot(there.x - corner.x, there.y - corner.y) <= kSlack;
                             });
}

}  // namespace

Mask::Mask(const Input& input, Axis side, const ReadingRules& rules)
    : raster_(Raster::open(mask_choice(input, side, rules), &dataset_)), reader_(raster_, true, dataset_) {
  if (is_jpeg(*dataset_)) {
    fail(
        "{}: is a JPEG, whose compression makes up values along every border between classes. Save the masks "
        "as PNG from their source, or threshold them first.",
        input.name);
  }
  GDALRasterBand& band = *dataset_->GetRasterBand(raster_.band);
  const char* bits = band.GetMetadataItem("NBITS", "IMAGE_STRUCTURE");
  if (bits != nullptr && is_among(bits, "1 2 4")) bits_ = bits[0] - '0';
  // Naming a band asks for the numbers in it.
  const GDALColorTable* palette = raster_.choice.band ? nullptr : band.GetColorTable();
  for (int i = 0; palette != nullptr && i < palette->GetColorEntryCount(); ++i) {
    const GDALColorEntry& entry = *palette->GetColorEntry(i);
    palette_.push_back(colour_of(entry.c1, entry.c2, entry.c3));
  }
}

Legend Mask::legend() const {
  return read_raster_legend(*dataset_->GetRasterBand(raster_.band), raster_.path());
}

Shade Mask::shade(std::span<const std::uint64_t> values) const {
  constexpr Colour kWhite = 0xffffff;
  const Nodata& given = raster_.choice.nodata;
  const Shade nodata{.hidden = Shade::Hidden::kAsNodata,
                     .tag = given.given() ? std::nullopt : raster_.nodata_code};
  const std::size_t bands = raster_.bands.size();
  if (raster_.stored_mask && values[bands] == 0) return nodata;
  if (raster_.alpha_band != 0 && values.back() == 0 && !given.none())
    return {.hidden = Shade::Hidden::kByAlpha};

  Shade shade;
  if (bands == 1 && values[0] >= palette_.size()) {
    shade.value = raster_.code(values.first(1));
    if (!shade.value) return nodata;
  } else {
    // Given nodata is a code, which a colour gets only later.
    const auto is_tag = [&](const Band& band) {
      return band.is_nodata(static_cast<double>(values[&band - raster_.bands.data()]));
    };
    if (!given.given() && std::ranges::all_of(raster_.bands, is_tag)) return nodata;
    if (bands > 1) return {.colour = colour_of(values[0], values[1], values[2])};
    shade = {static_cast<Code>(values[0]), palette_[values[0]],
             std::ranges::find(palette_, palette_[values[0]]) - palette_.begin()};
  }
  if (bits_ < 8 && !shade.colour) shade.in_8_bits = shade.value.value_or(0) * 255 / ((1 << bits_) - 1);
  if (bits_ == 1 && shade.value == 1 && shade.colour == kWhite) shade.in_8_bits = 255;
  return shade;
}

Image::Image(const InputList& maps, const Input& label, const ReadingRules& rules)
    : by_pixel_(rules.crs_of_map) {
  for (const Input& map : maps) masks_.emplace_back(map, Axis::kMap, rules);
  masks_.emplace_back(label, Axis::kReference, rules);
}

std::string Image::misfit() const {
  const Raster& label = masks_.back().raster();
  for (std::size_t i = 0; i + 1 < masks_.size(); ++i) {
    const Raster& map = masks_[i].raster();
    if (map.grid.window() != label.grid.window()) {
      return fmt::format("{} has {} by {} pixels, and {} has {} by {}", map.path(), map.grid.width,
                         map.grid.height, label.path(), label.grid.width, label.grid.height);
    }
    if (by_pixel_ || coincide(map, label)) continue;
    return fmt::format("{} ({}) does not lie on {} ({})", map.path(), map.describe_extent(), label.path(),
                       label.describe_extent());
  }
  return {};
}

std::vector<std::size_t> Image::plane_bytes() const {
  std::vector<std::size_t> bytes;
  for (const Mask& mask : masks_) std::ranges::copy(mask.raster().plane_bytes, std::back_inserter(bytes));
  return bytes;
}

void Image::read(const std::function<void(std::span<const Plane>, const Window&)>& visit) {
  // A PNG is decoded fastest whole, and what is in memory is counted fastest while it stays in the cache.
  const bool in_files = masks_.back().raster().choice.input.is_file();
  int block = 1;
  for (const Mask& mask : masks_) block = std::max(block, in_files ? mask.raster().block_height : 1);
  const int rows = std::max(1, (in_files ? 1 << 22 : 1 << 14) / grid().width / block) * block;
  for (int top = 0; top < grid().height; top += rows) {
    const Window strip = grid().window().within({0, top, grid().width, top + rows});
    std::vector<Plane> planes;
    for (Mask& mask : masks_) std::ranges::copy(mask.read(strip), std::back_inserter(planes));
    visit(planes, strip);
  }
}

Shade Image::shade(std::size_t mask, std::span<const std::uint64_t> values) const {
  for (std::size_t i = 0; i < mask; ++i) values = values.subspan(masks_[i].raster().plane_bytes.size());
  return masks_[mask].shade(values.first(masks_[mask].raster().plane_bytes.size()));
}

void Image::for_each_pixel(int step,
                           const std::function<void(int, int, std::span<const std::uint64_t>)>& visit) {
  read([&](std::span<const Plane> planes, const Window& strip) {
    std::vector<std::uint64_t> values(planes.size());
    for (int row = (strip.top + step - 1) / step * step; row < strip.bottom; row += step) {
      for (int column = 0; column < strip.right; column += step) {
        std::ranges::transform(planes, values.begin(), [&](const Plane& plane) {
          return with_pixel_type(plane.pixel_bytes, [&]<class T>(T) -> std::uint64_t {
            return *reinterpret_cast<const T*>(plane.at(column, row - strip.top));
          });
        });
        visit(column, row, values);
      }
    }
  });
}

}  // namespace mapacc
