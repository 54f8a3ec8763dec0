// Tells a pass that counts maps apart what the rules make of their codes.

#include <mutex>

#include "count/counting.hpp"
#include "tally/map_tallies.hpp"

namespace mapacc {
namespace {

/// Numbers the classes as a pass meets them.
class RivalClasses {
 public:
  explicit RivalClasses(ClassScheme scheme) : scheme_(std::move(scheme)) {}

  Rivals::Class operator()(Axis side, const std::string& label) {
    const std::scoped_lock lock(mutex_);
    const Resolved found = scheme_.resolve(side, label);
    if (found.ignored) return Rivals::kIgnored;
    return numbers_.try_emplace(found.final, static_cast<Rivals::Class>(numbers_.size())).first->second;
  }

 private:
  ClassScheme scheme_;
  std::map<ClassKey, Rivals::Class> numbers_;
  std::mutex mutex_;
};

}  // namespace

Rivals rivals_on(const Counting& job, const ScanPlan& plan, const Tally& tally) {
  const Reference& reference = tally.reference;
  const auto classes = std::make_shared<RivalClasses>(scheme_for(tally, job.settings.classes));
  Rivals rivals{
      .maps = job.maps.size(),
      .finest = job.finest,
      .against_raster = reference.kind == ReferenceKind::kRaster && plan.rasters.size() > job.maps.size()};
  rivals.class_of = [classes, maps = job.maps](std::size_t layer, Code code) {
    return layer < maps.size() ? (*classes)(Axis::kMap, maps[layer].label(code))
                               : (*classes)(Axis::kReference, std::to_string(code));
  };
  if (!plan.reference) return rivals;
  std::vector<Rivals::Class> of_label;
  for (const std::string& label : reference.labels.texts())
    of_label.push_back((*classes)(Axis::kReference, label));
  for (const ReferenceUnit& unit : reference.units) {
    rivals.shapes.push_back({unit.kind != ReferenceUnit::Kind::kPolygon,
                             tests_maps(reference, unit) ? of_label[unit.label] : Rivals::kIgnored});
  }
  return rivals;
}

}  // namespace mapacc
