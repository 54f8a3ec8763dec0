#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "workflow/class_scheme.hpp"
#include "workflow/evidence.hpp"
#include "workflow/survey.hpp"

namespace mapacc {

/// Maps of one place that are counted together. Each ground of their evidence is a combination of classes,
/// one from each map. Ground that one map lacks or ignores is so for all, which gives them the same units.
class MapStack {
 public:
  /// Throws where the maps cannot be laid on each other, or their legends contradict each other.
  MapStack(std::span<const std::string> paths, const Options& options);

  [[nodiscard]] const std::vector<Raster>& maps() const { return maps_; }
  /// The first of those with the smallest pixels.
  [[nodiscard]] const Raster& finest() const { return maps_[finest_]; }
  [[nodiscard]] std::vector<const Raster*> others() const;
  /// Over the finest map and then the others, on its grid.
  [[nodiscard]] ScanPlan plan(Reach reach) const;

  /// What introduce_map() does for one map. It comes before any ground.
  void introduce(Evidence& evidence);

  /// The same as add_grounds(), for a survey whose first raster is the finest map, and whose last are the
  /// others.
  std::vector<std::uint32_t> add_grounds(const Survey& survey, Evidence& evidence);
  /// `labels` are by map, among the evidence's map labels.
  std::uint32_t add_ground(std::vector<LabelId> labels, bool in_aoi, Evidence& evidence);

  /// Among the labels that the evidence had before any show().
  [[nodiscard]] LabelId label(std::size_t ground, std::size_t map) const { return (*labels_[ground])[map]; }

  /// Turns the evidence into that of one map. `all_labels` are the map labels that it had at first.
  void show(std::size_t map, const Labels& all_labels, Evidence& evidence) const;

 private:
  void choose_finest();
  void merge_legends();

  Options options_;
  std::vector<Raster> maps_;
  std::size_t finest_ = 0;
  Legend legend_;
  Warnings warnings_;
  std::optional<ClassScheme> scheme_;
  std::vector<bool> ignored_;  ///< By label.
  std::map<std::pair<std::vector<LabelId>, bool>, std::uint32_t> grounds_;
  std::vector<const std::vector<LabelId>*> labels_;  ///< By ground, into the keys of `grounds_`.
};

/// The grounds of a survey: those of the stack where there is one, and else those of the first raster.
std::vector<std::uint32_t> add_map_grounds(const Survey& survey, MapStack* stack, Evidence& evidence);

}  // namespace mapacc
