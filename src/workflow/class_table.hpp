#pragma once

#include <map>
#include <vector>

#include "mapacc/model/sample.hpp"
#include "workflow/class_scheme.hpp"
#include "workflow/evidence.hpp"

namespace mapacc {

/// A position in a ClassTable.
using ClassId = std::int32_t;

/// What one label of a file comes to.
struct LabelClass {
  ClassKey original;
  ClassId id = 0;  ///< The final class.
  bool ignored = false;
};

/// The final classes of some evidence, numbered in order of first appearance.
class ClassTable {
 public:
  /// Throws where a label matches no class, or there are too many.
  ClassTable(const Evidence& evidence, const ClassScheme& scheme, const Options& options);

  [[nodiscard]] const ClassScheme& scheme() const { return scheme_; }
  [[nodiscard]] const std::vector<LabelClass>& labels(Axis side) const {
    return side == Axis::kMap ? map_ : reference_;
  }
  [[nodiscard]] const LabelClass& of_map(LabelId label) const { return map_[label]; }
  [[nodiscard]] const LabelClass& of_reference(LabelId label) const { return reference_[label]; }

  /// Adds the class if it is new.
  ClassId id_of(const ClassKey& key, std::string_view spelling);

  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] const ClassKey& key(ClassId id) const { return keys_[id]; }
  [[nodiscard]] const ClassInfo& info(ClassId id) const { return infos_[id]; }

  /// Those of the classes that are `shown` (by id), by code; those without a code follow, as they first
  /// appeared.
  [[nodiscard]] std::vector<ClassId> in_order(const std::vector<bool>& shown) const;
  /// By id: a class's position in `order`, or kOutside.
  [[nodiscard]] std::vector<ClassIndex> indices(const std::vector<ClassId>& order) const;

  /// Whether the map has a class there that counts.
  [[nodiscard]] bool in_population(const Ground& ground) const {
    return ground.map != kNoLabel && ground.in_aoi && !of_map(ground.map).ignored;
  }

 private:
  const ClassScheme& scheme_;
  std::vector<LabelClass> map_, reference_;
  std::vector<ClassKey> keys_;
  std::vector<ClassInfo> infos_;
  std::map<ClassKey, ClassId> ids_;
};

/// How much of each class, by id, the evidence's totals show within the population.
std::vector<Extent> mapped_extents(const Evidence& evidence, const ClassTable& classes);

}  // namespace mapacc
