#include "mapacc/workflow/mask_pool.hpp"

#include "base/message.hpp"
#include "estimate/apply_design.hpp"
#include "io/files/gdal.hpp"
#include "load/load.hpp"
#include "masks/count_masks.hpp"
#include "workflow/results.hpp"

namespace mapacc {
namespace {

Shade shade_of_code(std::optional<Code> code) {
  return {.value = code, .hidden = code ? Shade::Hidden::kNo : Shade::Hidden::kAsNodata};
}

}  // namespace

struct MaskPool::State {
  Options options;
  Settings settings;
  ImageCounter counter;
  ShadeCounts counts;
  std::vector<std::string> names;
};

MaskPool::MaskPool(const Options& options) : state_(std::make_unique<State>()) {
  const GdalScope scope;
  state_->options = options;
  state_->settings = OptionLoader().load(options, Task::kAccuracy).settings;
  check_for_masks(state_->settings);
}

MaskPool::~MaskPool() = default;

ImageCounts MaskPool::count(const RasterSource& prediction, const RasterSource& label) {
  const GdalScope scope;
  Image image({prediction}, label, state_->settings.reading);
  if (const std::string misfit = image.misfit(); !misfit.empty())
    fail("{}. Resize each prediction to its label by nearest neighbour.", misfit);
  ImageCounts counts;
  for (const auto& [shades, pixels] : state_->counter.count(image))
    counts.cells.push_back({shades[0].value, shades[1].value, pixels});
  return counts;
}

void MaskPool::add(const ImageCounts& image) {
  ShadePixels found;
  for (const auto& [map, reference, pixels] : image.cells)
    found.push_back({{shade_of_code(map), shade_of_code(reference)}, pixels});
  state_->names.push_back(image.name);
  state_->counts.cells.emplace_back();
  state_->counts.set(size() - 1, found, "the label");
}

std::size_t MaskPool::size() const {
  return state_->names.size();
}

std::vector<ImageCounts> MaskPool::images() const {
  std::vector<ImageCounts::Cell> meanings(state_->counts.combinations.size());
  for (const auto& [shades, id] : state_->counts.combinations)
    meanings[id] = {shades[0].value, shades[1].value};
  std::vector<ImageCounts> all;
  for (const auto& cells : state_->counts.cells) {
    all.push_back({state_->names[all.size()]});
    for (const auto& [id, pixels] : cells)
      all.back().cells.push_back({meanings[id].map, meanings[id].reference, pixels});
  }
  return all;
}

Assessment MaskPool::assess() const {
  if (size() == 0) throw UsageError("there is no mask to assess.");
  const GdalScope scope;
  MaskSet masks{.names = {"predictions", "labels"}};
  for (const std::string& given : state_->names) {
    const std::string name = given.empty() ? std::to_string(masks.images.size()) : given;
    masks.images.push_back({name, {"prediction " + name}, "label " + name});
  }
  NamedValues inputs{{"map", masks.names[0]}, {"reference", masks.names[1]}};
  // Counts have neither a legend nor a nodata tag, just as a bare pixel has none.
  const std::byte pixel{};
  const RasterArray bare({.width = 1, .height = 1}, {&pixel, 1});
  const Settings& settings = state_->settings;
  Tally tally =
      tally_masks(std::move(masks), state_->counts, {{bare}, bare, settings.reading}, settings).tally;
  return assessment_of(apply_design(std::move(tally), settings), settings, "batch", std::move(inputs),
                       state_->options);
}

}  // namespace mapacc
