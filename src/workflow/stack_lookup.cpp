#include "workflow/stack_lookup.hpp"

#include <utility>

#include "workflow/conclude.hpp"
#include "workflow/observations.hpp"

namespace mapacc {

StackLookup::StackLookup(std::vector<bool> subjects)
    : looked_up_(std::move(subjects)), sightings_(looked_up_.size()) {}

void StackLookup::add(const Evidence& own, const Options& options, Evidence& joint) {
  const ClassScheme scheme = scheme_for(own, options);
  const ClassTable classes(own, scheme, options);
  std::vector<LabelId> joint_labels;
  for (const std::string& label : own.map_labels.texts())
    joint_labels.push_back(joint.map_labels.intern(label));
  for (const Warning& warning : own.warnings) add_once(joint.warnings, warning);

  std::vector<LabelId>& labels = labels_.emplace_back(looked_up_.size(), kNoLabel);
  for (std::size_t i = 0; i < looked_up_.size(); ++i) {
    if (!looked_up_[i]) continue;
    Subject& subject = joint.subjects[i];
    if (!subject.excluded) subject.excluded = own.subjects[i].excluded;
    if (own.subjects[i].kind == Subject::Kind::kSmallPolygon) subject.kind = Subject::Kind::kSmallPolygon;
    Sighting& sighting = sightings_[i];
    if (own.counts_of(i).empty()) {
      sighting.on_all_maps = false;
    } else if (const Ground* ground = majority_ground(own, classes, own.counts_of(i))) {
      sighting.in_aoi = sighting.in_aoi && ground->in_aoi;
      if (ground->map != kNoLabel) labels[i] = joint_labels[ground->map];
    } else {
      sighting.conflict = true;
    }
  }
}

void StackLookup::apply(MapStack& stack, Evidence& joint) const {
  joint.count_ends.resize(looked_up_.size());
  std::vector<Count> counts;
  std::vector<std::size_t> ends;
  for (std::size_t i = 0; i < looked_up_.size(); ++i) {
    const Sighting& sighting = sightings_[i];
    if (!looked_up_[i]) {
      counts.insert(counts.end(), joint.counts_of(i).begin(), joint.counts_of(i).end());
    } else if (sighting.on_all_maps) {
      std::vector<LabelId> labels;
      for (const std::vector<LabelId>& of_map : labels_) labels.push_back(of_map[i]);
      counts.push_back({stack.add_ground(std::move(labels), sighting.in_aoi, joint),
                        sighting.conflict ? Claim::kConflictAgain : Claim::kOwn,
                        {1, 0}});
    }
    ends.push_back(counts.size());
  }
  joint.counts = std::move(counts);
  joint.count_ends = std::move(ends);
}

}  // namespace mapacc
