#include "masks/count_masks.hpp"

#include "base/message.hpp"
#include "classes/class_names.hpp"
#include "count/count.hpp"
#include "options/constraints.hpp"

namespace mapacc {
namespace {

/// What a combination of shades comes to.
struct MaskPixel {
  std::optional<Code> reference;
  std::uint32_t state = 0;
};

class MaskTallier {
 public:
  MaskTallier(MaskSet masks, ShadeCounts counts, const Settings& settings)
      : masks_(std::move(masks)), settings_(settings), counts_(std::move(counts)) {}

  CountedMasks run(const Image& first) && {
    start(first);
    doubt_blank_pixels();
    warn_of_blank_predictions();
    const std::vector<MaskPixel> meanings = add_states();
    // Only estimated priors rest on all that was predicted. The images are no population to give areas of.
    if (settings_.design.priors_from == PriorsFrom::kMap) tally_.totals.resize(tally_.states.size());
    std::size_t cells = 0;
    for (const auto& own : counts_.cells) cells += own.size();
    tally_.counts.reserve(cells);
    tally_.reference.images.reserve(masks_.images.size());
    for (std::size_t i = 0; i < masks_.images.size(); ++i) add_image(i, meanings);
    return {std::move(tally_), std::move(sides_)};
  }

 private:
  /// Settles the shades, and starts the tally with the legends and nodata values of the first image.
  void start(const Image& first) {
    std::vector<Raster> rasters;
    for (const Mask& mask : first.masks()) {
      sides_.push_back({masks_.names[sides_.size()], mask.raster().choice.nodata, mask.legend()});
      rasters.push_back(mask.raster());
    }
    for (const auto& [shades, id] : counts_.combinations) {
      for (std::size_t side = 0; side < shades.size(); ++side) sides_[side].codes.try_emplace(shades[side]);
    }
    Warnings warnings;
    settle_shades(sides_, settings_.classes, std::bind_front(&MaskTallier::find_shade, this), warnings);

    // From here on each side is one raster of classes.
    for (std::size_t side = 0; side < sides_.size(); ++side) {
      rasters[side].choice = {
          sides_[side].name, {}, sides_[side].nodata, {}, std::string(sides_[side].nodata.option())};
      rasters[side].legend = sides_[side].legend;
      if (side + 1 < sides_.size())
        rasters[side].legend = overlay_legend(sides_[side].legend, settings_.classes.legend);
    }
    const Raster& label = rasters.back();
    label.warn_if_nodata_replaced(warnings);
    tally_ = start_tally({rasters.data(), rasters.size() - 1}, settings_,
                         {.name = label.path(),
                          .kind = ReferenceKind::kImages,
                          .legend = label.class_legend(),
                          .nodata = label.nodata_code,
                          .account = {.is_raster = true, .images = masks_.images.size()}},
                         std::move(warnings));
    tally_.areas_in_pixels = true;
  }

  /// The first image that has a combination of shades which is `wanted`, if any has.
  [[nodiscard]] const ImageFiles* first_image_with(const auto& wanted) const {
    std::vector<bool> is_wanted(counts_.combinations.size());
    for (const auto& [shades, id] : counts_.combinations) is_wanted[id] = wanted(shades);
    const auto found = std::ranges::find_if(counts_.cells, [&](const auto& cells) {
      return std::ranges::any_of(cells,
                                 [&](const ShadeCounts::Cell& cell) { return is_wanted[cell.combination]; });
    });
    return found == counts_.cells.end() ? nullptr : &masks_.images[found - counts_.cells.begin()];
  }

  /// `wanted` are in order.
  [[nodiscard]] std::pair<std::string, Shade> find_shade(const MaskSide& of,
                                                         std::span<const Shade> wanted) const {
    const auto side = static_cast<std::size_t>(&of - sides_.data());
    Image image(*first_image_with(
                    [&](const auto& shades) { return std::ranges::binary_search(wanted, shades[side]); }),
                settings_.reading);
    std::pair<std::string, Shade> found{"", wanted[0]};
    image.for_each_pixel(1, [&](int column, int row, std::span<const std::uint64_t> values) {
      if (!found.first.empty() || !std::ranges::binary_search(wanted, image.shade(side, values))) return;
      found = {fmt::format("{}, row {}, column {}", image.masks()[side].raster().path(), row, column),
               image.shade(side, values)};
    });
    return found;
  }

  void warn_of_blank_predictions() {
    for (std::size_t side = 0; side + 1 < sides_.size(); ++side) {
      if (sides_[side].nodata.codes.empty()) continue;
      const ImageFiles* image = first_image_with([&](const std::vector<Shade>& shades) {
        return !sides_[side].codes.at(shades[side]) && sides_.back().codes.at(shades.back());
      });
      if (image == nullptr) continue;
      warn(tally_.warnings, "blank_predictions",
           "{}: predicts nodata under a label. Such pixels are left out, which flatters the model; "
           "<<map-nodata>> none counts them as errors.",
           image->maps[side]);
    }
  }

  /// Programs make the background transparent to draw a mask over its photograph, and a prediction that is
  /// blank under a label escapes its errors there.
  void doubt_blank_pixels() {
    const auto is_labelled = [&](std::optional<Code> code) {
      return code && std::ranges::any_of(sides_.back().codes,
                                         [&](const auto& entry) { return entry.second == code; });
    };
    for (std::size_t side = 0; side < sides_.size(); ++side) {
      const bool is_label = side + 1 == sides_.size();
      const ImageFiles* image = first_image_with([&](const std::vector<Shade>& shades) {
        if (is_label) return shades[side].hidden == Shade::Hidden::kByAlpha || is_labelled(shades[side].tag);
        const bool as_asked = shades[side].hidden == Shade::Hidden::kAsNodata && sides_[side].nodata.given();
        return shades[side].hidden != Shade::Hidden::kNo && !as_asked &&
               sides_.back().codes.at(shades.back());
      });
      if (image == nullptr) continue;
      warn(tally_.warnings, "blank_pixels",
           "{}: has {}, which would be left out with any errors there. If they are a class, such as "
           "background, give {} none.",
           is_label ? image->reference : image->maps[side],
           is_label ? "pixels that are transparent, or whose nodata value is a class in other labels"
                    : "pixels under a label that are transparent or tagged as nodata",
           sides_[side].nodata.option());
    }
  }

  /// By combination. States are numbered in the order of the shades, which is the same on any threads.
  std::vector<MaskPixel> add_states() {
    std::vector<MaskPixel> meanings(counts_.combinations.size());
    for (const auto& [shades, id] : counts_.combinations) {
      MapState state;
      for (std::size_t map = 0; map < tally_.maps.size(); ++map) {
        if (const std::optional<Code> code = sides_[map].codes.at(shades[map]))
          state.labels.push_back(tally_.maps[map].labels.intern(std::to_string(*code)));
      }
      if (state.labels.size() < tally_.maps.size()) state.labels.clear();
      meanings[id] = {sides_.back().codes.at(shades.back()), tally_.add_state(state)};
    }
    return meanings;
  }

  void add_image(std::size_t image, std::span<const MaskPixel> meanings) {
    std::map<Code, std::map<std::uint32_t, PixelArea>> classes;
    for (const auto& [combination, pixels] : std::exchange(counts_.cells[image], {})) {
      const auto& [code, state] = meanings[combination];
      const PixelArea size{static_cast<double>(pixels), static_cast<double>(pixels)};
      if (code) classes[*code][state] += size;
      if (!tally_.totals.empty()) tally_.totals[state] += size;
    }
    Reference& reference = tally_.reference;
    const auto first = static_cast<std::uint32_t>(reference.units.size());
    for (const auto& [code, sizes] : classes) {
      const auto unit = static_cast<std::uint32_t>(reference.units.size());
      if (unit != first) reference.repeats.push_back({first, unit});
      for (const auto& [state, size] : sizes) tally_.counts.push_back({state, Claim::kOwn, size});
      tally_.end_unit(
          {.label = reference.labels.intern(std::to_string(code)), .kind = ReferenceUnit::Kind::kImagePart});
    }
    reference.images.push_back({std::move(masks_.images[image]), reference.units.size()});
  }

  MaskSet masks_;
  const Settings& settings_;
  ShadeCounts counts_;
  std::vector<MaskSide> sides_;
  Tally tally_;
};

}  // namespace

CountedMasks count_masks(MaskSet masks, const Settings& settings, const Execution& execution) {
  check_for_masks(settings);
  ShadeCounts counts = count_shades(masks.images, masks.bare, settings.reading, execution);
  const Image first(masks.images[0], settings.reading);
  return tally_masks(std::move(masks), std::move(counts), first, settings);
}

CountedMasks tally_masks(MaskSet masks, ShadeCounts counts, const Image& first, const Settings& settings) {
  return MaskTallier(std::move(masks), std::move(counts), settings).run(first);
}

}  // namespace mapacc
