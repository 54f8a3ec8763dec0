#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "workflow/class_table.hpp"
#include "workflow/design.hpp"

namespace mapacc {

using StratumId = std::int32_t;
inline constexpr StratumId kNoStratum = -1;

/// A stratum as the design gives it, before any unit is in it.
struct PlannedStratum {
  ClassKey key;
  std::string name;
  std::optional<double> size;     ///< None where the user gave none.
  std::optional<ClassId> member;  ///< The one class that it holds, on the side that the strata come from.
  bool ignored = true;            ///< Whether all of it is of ignored classes.
};

/// The strata of a design: which labels make up each, and how large each is.
class Strata {
 public:
  enum class From { kNothing, kReference, kMap, kOwnLabels };

  /// May add the classes that only priors or sizes name.
  Strata(const Evidence& evidence, ClassTable& classes, const Options& options, std::optional<Design> design);

  [[nodiscard]] From from() const { return from_; }
  [[nodiscard]] const std::vector<PlannedStratum>& all() const { return strata_; }
  /// Whether sizes came from an option, in the user's own unit.
  [[nodiscard]] bool sizes_given() const { return sizes_given_; }

  /// The stratum that counts a unit on this ground; kNoStratum where the strata were measured without the
  /// ground. `ground` is null off the map.
  [[nodiscard]] StratumId of(const Subject& subject, const Ground* ground) const;

  /// The stratum with this code or name, or kNoStratum.
  [[nodiscard]] StratumId find(std::string_view label) const;

  /// That of the stratum which holds a label of the side that the strata come from.
  [[nodiscard]] const ClassKey& key_of_label(LabelId label) const { return strata_[of_label_[label]].key; }

  /// Under estimated priors: the mapped areas that they are solved from, and the one that each map label is
  /// in.
  [[nodiscard]] const std::vector<SourceArea>& sources() const { return sources_; }
  [[nodiscard]] std::int32_t source_of(LabelId map) const {
    return sources_.empty() ? 0 : source_of_label_[map];
  }

  /// The mapped area of each class, by id, from given sizes; empty where those do not tell.
  [[nodiscard]] const std::vector<double>& given_mapped_areas() const { return given_mapped_areas_; }

 private:
  StratumId add(const ClassKey& key, const std::string& name);
  void join(StratumId stratum, ClassId member, bool ignored);
  [[nodiscard]] ClassKey key_in_source(std::string_view label) const;
  [[nodiscard]] std::string name_in_source(const std::string& label) const;
  StratumId add_recoded(const std::string& label);
  void read_recoding();
  void require_merges() const;

  void plan_one();
  void plan_priors();
  void read_priors();
  void plan_sources();
  void plan_by_labels();
  void read_sizes();
  void add_mapped_area(const std::string& label, double area);

  const Evidence& evidence_;
  ClassTable& classes_;
  const Options& options_;
  From from_ = From::kNothing;
  bool sizes_given_ = false;
  ClassNames own_names_;
  std::map<ClassKey, std::string> recoding_;
  std::set<ClassKey> met_;  ///< The strata before recoding.
  std::vector<PlannedStratum> strata_;
  std::map<ClassKey, StratumId> ids_;
  std::vector<StratumId> of_label_;
  std::vector<SourceArea> sources_;
  std::vector<std::int32_t> source_of_label_;
  std::vector<double> given_mapped_areas_;
};

}  // namespace mapacc
