#include "estimate/images.hpp"

#include <tuple>

#include "mapacc/stats/estimate.hpp"

namespace mapacc {
namespace {

/// Fills in an image's figures from the units between `begin` and `end`.
void describe_image(const AssessedSample& assessed, std::size_t begin, std::size_t end,
                    ImageAccuracy& image) {
  const auto for_each_cell = [&](const auto& visit) {
    for (std::size_t unit = begin; unit < end; ++unit) {
      assessed.units.for_each_part(assessed.tally, unit, [&](std::uint32_t index, const Count* count) {
        const Outcome& outcome = assessed.units.outcomes[index];
        if (!outcome.excluded) visit(assessed.mapped(outcome), outcome.reference, count->size.pixels);
      });
    }
  };
  // An image shows few of the pool's classes, and its matrix has no others.
  std::vector<bool> met(assessed.classes.size());
  for_each_cell([&](ClassId mapped, ClassId reference, double) { met[mapped] = met[reference] = true; });
  const ClassOrder order = assessed.classes.order(met);
  ErrorMatrix counts(order.size());
  for_each_cell([&](ClassId mapped, ClassId reference, double pixels) {
    counts(order.position(mapped), order.position(reference)) += pixels;
    image.pixels += pixels;
    if (mapped != reference) image.wrong_pixels += pixels;
  });
  const Accuracy figures = describe_matrix(std::move(counts), 1, order.unaveraged);
  image.overall_accuracy = figures.overall_accuracy.value;
  image.macro_iou = figures.macro_iou.value;
}

}  // namespace

std::vector<ImageAccuracy> rank_images(const AssessedSample& assessed) {
  std::vector<ImageAccuracy> images;
  images.reserve(assessed.tally.reference.images.size());
  std::size_t begin = 0;
  for (const auto& [files, end] : assessed.tally.reference.images) {
    images.push_back({images.size(), files.name, files.maps[0], files.reference});
    describe_image(assessed, std::exchange(begin, end), end, images.back());
  }
  std::ranges::sort(images, {}, [](const ImageAccuracy& image) {
    const double iou = std::isnan(image.macro_iou) ? Box::kInfinity : image.macro_iou;
    return std::tuple(iou, -image.wrong_pixels, image.position);
  });
  return images;
}

}  // namespace mapacc
