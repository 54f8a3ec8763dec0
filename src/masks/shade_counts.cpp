#include "masks/shade_counts.hpp"

#include <mutex>

#include "base/message.hpp"
#include "grid/raster/parallel.hpp"
#include "io/files/gdal.hpp"
#include "mapacc/model/limits.hpp"

namespace mapacc {
namespace {

void require_few_shades(std::size_t combinations, const std::string& path) {
  if (combinations <= kMaxCombinations / 4) return;
  fail(
      "{}: with its prediction, brings the combinations of values or colours to more than {}. Check that "
      "both are masks, and not photographs or scores.",
      path, kMaxCombinations / 4);
}

void require_fit(const std::map<std::size_t, std::string>& misfits) {
  constexpr std::size_t kMostListed = 12;
  if (misfits.empty()) return;
  std::string lines;
  for (auto at = misfits.begin(); at != std::next(misfits.begin(), std::min(misfits.size(), kMostListed));
       ++at)
    lines += at->second + '\n';
  fail(
      "masks are compared pixel by pixel, and those of {} image{} do not match:\n{}Resize each prediction to "
      "its label by nearest neighbour. If only the georeferencing is wrong, give <<reference-crs>> map.",
      misfits.size(), misfits.size() == 1 ? "" : "s", lines);
}

}  // namespace

ShadePixels ImageCounter::count(Image& image) {
  constexpr std::size_t kMostKept = 4096;
  path_ = image.masks().back().raster().path();
  if (plane_bytes_ != image.plane_bytes() || values_.size() > kMostKept) {
    plane_bytes_ = image.plane_bytes();
    values_.clear();
    counter_ = std::make_unique<Counter>(plane_bytes_, [this](std::span<const std::uint64_t> values) {
      values_.emplace_back(values.begin(), values.end());
      require_few_shades(values_.size(), path_);
    });
  }
  std::vector<Amount> totals;
  try {
    image.read([&](std::span<const Plane> planes, const Window& strip) {
      counter_->count_all(planes, strip, PixelWeights(), totals);
    });
  } catch (const Error&) {
    plane_bytes_.clear();  // The next image starts afresh.
    throw;
  }
  ShadePixels found;
  for (std::size_t i = 0; i < totals.size(); ++i) {
    if (totals[i].pixels == 0) continue;
    std::vector<Shade> shades(image.masks().size());
    for (std::size_t mask = 0; mask < shades.size(); ++mask) shades[mask] = image.shade(mask, values_[i]);
    found.emplace_back(std::move(shades), totals[i].pixels);
  }
  return found;
}

void ShadeCounts::set(std::size_t image, const ShadePixels& found, const std::string& label) {
  cells[image].reserve(found.size());
  for (const auto& [shades, pixels] : found) {
    const auto next = static_cast<std::uint32_t>(combinations.size());
    cells[image].push_back({combinations.try_emplace(shades, next).first->second, pixels});
  }
  require_few_shades(combinations.size(), label);
}

ShadeCounts count_shades(std::span<const ImageFiles> images, bool bare, const ReadingRules& rules,
                         const Execution& execution) {
  const int workers = worker_count(execution.threads);
  const SmallBlockCache cache(workers);
  std::vector<ImageCounter> counters(workers);
  std::mutex mutex;
  ShadeCounts counts{.cells = std::vector<std::vector<ShadeCounts::Cell>>(images.size())};
  std::map<std::size_t, std::string> misfits;
  double done = 0;
  run_tasks(images.size(), workers, [&](int worker, std::size_t i) {
    const GdalScope scope;
    // To find sidecars, GDAL would list the whole folder for each file.
    const CPLConfigOptionSetter no_listing("GDAL_DISABLE_READDIR_ON_OPEN", bare ? "EMPTY_DIR" : "TRUE",
                                           false);
    Image image(images[i], rules);
    const std::string misfit = image.misfit();
    const ShadePixels found = misfit.empty() ? counters[worker].count(image) : ShadePixels();

    const std::scoped_lock lock(mutex);
    if (!misfit.empty()) misfits[i] = misfit;
    counts.set(i, found, images[i].reference);
    if (execution.progress && !execution.progress(++done / static_cast<double>(images.size())))
      throw Cancelled();
  });
  require_fit(misfits);
  return counts;
}

}  // namespace mapacc
