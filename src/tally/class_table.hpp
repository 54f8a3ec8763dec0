#pragma once

#include "classes/class_scheme.hpp"
#include "tally/tally.hpp"

namespace mapacc {

/// A position in a ClassTable.
using ClassId = std::int32_t;

/// What one label of a file comes to.
struct LabelClass {
  ClassKey original;
  ClassId id = 0;  ///< The final class.
  bool ignored = false;
};

/// Some classes in the order of a result: by code, and then those with only a name as they first appeared.
/// Where several share a position, there are no `ids`.
struct ClassOrder {
  std::vector<ClassId> ids;
  std::vector<ClassInfo> infos;
  std::vector<ClassIndex> positions;   ///< By id; kOutside for the other classes.
  std::vector<ClassIndex> unaveraged;  ///< The positions of those that averages leave out.

  [[nodiscard]] std::size_t size() const { return infos.size(); }
  [[nodiscard]] ClassIndex position(ClassId id) const { return id == kOutside ? kOutside : positions[id]; }
  [[nodiscard]] std::vector<std::string> titles() const;
};

/// These rules, with those that the tally's sample was drawn with.
ClassRules rules_for(const Tally& tally, ClassRules rules);

/// The scheme for a tally's legends, by those.
ClassScheme scheme_for(const Tally& tally, const ClassRules& rules);

/// The final classes of a tally, numbered in order of first appearance.
class ClassTable {
 public:
  /// Throws where a label matches no class, or there are too many.
  ClassTable(const Tally& tally, const ClassRules& rules)
      : ClassTable(tally, rules, tally.reference.labels) {}
  /// The same with these labels for those of the reference.
  ClassTable(const Tally& tally, const ClassRules& rules, const Labels& reference_labels);

  [[nodiscard]] const ClassScheme& scheme() const { return scheme_; }
  /// By label.
  [[nodiscard]] const std::vector<LabelClass>& of_map(std::size_t map = 0) const { return maps_[map]; }
  [[nodiscard]] const std::vector<LabelClass>& of_reference() const { return reference_; }
  /// What a map shows in a state that is mapped.
  [[nodiscard]] const LabelClass& on(const MapState& state, std::size_t map = 0) const {
    return maps_[map][state.label_on(map)];
  }
  /// Whether any map shows an ignored class there.
  [[nodiscard]] bool ignores(const MapState& state) const;
  /// Whether the maps have classes there that count.
  [[nodiscard]] bool in_population(const MapState& state) const { return state.valid() && !ignores(state); }

  /// The same classes, for a tally of that map alone.
  [[nodiscard]] ClassTable with_only(std::size_t map) const;

  /// Adds the class if it is new.
  ClassId id_of(const ClassKey& key, std::string_view spelling);
  /// Gives a label of the only map another final class.
  void move_label(LabelId label, ClassId id) { maps_[0][label].id = id; }
  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] const ClassKey& key(ClassId id) const { return keys_[id]; }
  [[nodiscard]] const ClassInfo& info(ClassId id) const { return infos_[id]; }
  /// The classes that averages are to leave out, whether they were met or not.
  [[nodiscard]] const std::set<ClassKey>& unaveraged() const { return unaveraged_; }
  /// Of those that are `shown`, by id, or of all.
  [[nodiscard]] ClassOrder order(const std::vector<bool>& shown) const;
  [[nodiscard]] ClassOrder order() const { return order(std::vector(size(), true)); }

 private:
  void leave_out_of_averages(const std::string& list);

  ClassScheme scheme_;
  std::vector<std::vector<LabelClass>> maps_;
  std::vector<LabelClass> reference_;
  std::vector<ClassKey> keys_;
  std::vector<ClassInfo> infos_;
  std::map<ClassKey, ClassId> ids_;
  std::set<ClassKey> unaveraged_;
};

/// How much of each class, by id, the only map shows within the population.
std::vector<PixelArea> mapped_sizes(const Tally& tally, const ClassTable& classes);
/// The same by zone, and by position in `order`. One more zone, the last, holds the ground that lies in none.
std::vector<std::vector<PixelArea>> mapped_sizes_by_zone(const Tally& tally, const ClassTable& classes,
                                                         const ClassOrder& order);

/// The state that stands for a plot on the only map: the one with most of its pixels in the plot's majority
/// class. Nodata counts only where there is nothing else, and a tie goes to the lowest code. None where the
/// plot has no pixel of its own. Where the map's labels make the strata, `stratum_keys` has the key of each:
/// the majority stratum then goes first, so that recoding moves no plot to another.
std::optional<std::uint32_t> majority_state(const Tally& tally, const ClassTable& classes, std::size_t unit,
                                            std::span<const ClassKey> stratum_keys = {});

}  // namespace mapacc
