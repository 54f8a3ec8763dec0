#include "workflow/hindsight.hpp"

#include "workflow/conclude.hpp"

namespace mapacc {

KeptPass::KeptPass(const ScanPlan& original) {
  std::vector<const Raster*> all;
  const Raster* base = nullptr;
  for (const Alignment& alignment : original.rasters) {
    all.push_back(&rasters_.emplace_back(alignment.raster()));
    if (&alignment.raster() == original.base) base = all.back();
  }
  if (base == nullptr) base = &rasters_.emplace_back(*original.base);
  plan_.emplace(*base, all, original.reach, original.tiling.regions.whole());
  plan_->tiling = original.tiling;
  plan_->aoi = original.aoi;
  plan_->reference = original.reference;
}

Hindsight::Hindsight(const Comparison& comparison, const Options& options)
    : evidence(comparison.evidence),
      scheme(scheme_for(evidence, options)),
      classes(evidence, scheme, options) {
  const Strata strata(evidence, classes, options, comparison.design);
  observations = observe(evidence, classes, strata, polygon_unit(options, comparison.design),
                         comparison.design == Design::kCensus, &traces);
}

FeatureVerdict Hindsight::verdict(std::size_t subject) const {
  FeatureVerdict verdict{observations.fates[subject]};
  const std::span<const Count> counts = evidence.counts_of(subject);
  const Ground* commonest = counts.empty() ? nullptr : majority_ground(evidence, classes, counts);
  if (commonest != nullptr && commonest->map != kNoLabel)
    verdict.map = &classes.info(classes.of_map(commonest->map).id);
  const LabelId label = evidence.subjects[subject].reference;
  if (label != kNoLabel) verdict.reference = &classes.info(classes.of_reference(label).id);
  if (verdict.excluded) return verdict;

  double correct = 0;
  for (const Count& count : counts) {
    const Ground& ground = evidence.grounds[count.ground];
    if (is_conflict(count) || ground.map == kNoLabel || !ground.in_aoi) continue;
    const LabelClass& mapped = classes.of_map(ground.map);
    if (mapped.ignored) continue;
    verdict.pixels += count.extent.pixels;
    if (mapped.id == classes.of_reference(label).id) correct += count.extent.pixels;
  }
  verdict.share_correct = correct / verdict.pixels;
  verdict.score = observations.unit == UnitKind::kPlots
                      ? static_cast<double>(verdict.map == verdict.reference)
                      : verdict.share_correct;
  return verdict;
}

}  // namespace mapacc
