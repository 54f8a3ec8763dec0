#include "workflow/zone_names.hpp"

#include <map>

#include <fmt/format.h>

#include "mapacc/model/error.hpp"
#include "mapacc/model/limits.hpp"
#include "workflow/class_names.hpp"

namespace mapacc {

ZoneNames::ZoneNames(const Labels& labels, const std::string& path) : of_label(labels.size()) {
  std::map<ClassKey, std::vector<std::size_t>> spellings;
  for (std::size_t label = 0; label < labels.size(); ++label) {
    spellings[key_of(labels[label])].push_back(label);
    if (spellings.size() <= kMaxZones) continue;
    throw Error(fmt::format(
        "{}: names more than {} zones, which is the limit. Check that the field holds regions, not "
        "identifiers, or take a part of them at a time.",
        path, kMaxZones));
  }
  for (const auto& [key, same] : spellings) {
    std::string name = labels[same[0]];
    for (const std::size_t label : same) {
      name = std::min(name, labels[label]);
      of_label[label] = static_cast<LabelId>(names.size());
    }
    names.push_back(std::move(name));
  }
}

}  // namespace mapacc
