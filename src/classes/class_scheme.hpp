#pragma once

#include <array>
#include <set>

#include "classes/class_names.hpp"
#include "options/settings.hpp"

namespace mapacc {

/// The label by which the ground outside all polygons is known. It cannot come from a file, and is not
/// recoded.
inline constexpr std::string_view kBackgroundLabel = " background";

/// What one label of a file comes to.
struct Resolved {
  ClassKey original, final;
  bool ignored = false;
};

/// Leads from the labels in the files, through legends and recoding, to the classes of the result.
/// An *original* is a class as one side has it; a *final* class is what recoding makes of that.
class ClassScheme {
 public:
  /// The map's legend includes that of the rules. Where `coded_map`, every name must lead to a code or be
  /// made by recoding.
  ClassScheme(const ClassRules& rules, const Legend& map_legend, const Legend& reference_legend,
              bool coded_map);

  [[nodiscard]] Resolved resolve(Axis side, std::string_view label) const;
  /// For a code or a name by which the user means a final class.
  [[nodiscard]] Resolved resolve_final(std::string_view text) const;
  /// The text that a label stands for: the background's class, or else itself.
  [[nodiscard]] std::string spelling(const std::string& label) const {
    return label == kBackgroundLabel ? background_ : label;
  }
  [[nodiscard]] ClassKey original(Axis side, std::string_view label) const;
  [[nodiscard]] ClassKey recode(Axis side, const ClassKey& original) const;
  [[nodiscard]] bool ignores(Axis side, const ClassKey& original) const;
  [[nodiscard]] bool ignores_final(const ClassKey& key) const { return ignored_.contains(key); }
  [[nodiscard]] bool recodes(Axis side, const ClassKey& original) const {
    return side_of(side).recoding.contains(original);
  }
  /// Whether recoding leaves no class with this code or name on that side.
  [[nodiscard]] bool recodes_away(Axis side, const ClassKey& original) const;

  /// Whether a name tells an original of the reference. One from the map's legend does not where the
  /// reference had that code for something else.
  [[nodiscard]] bool names_original(std::string_view name) const;

  /// The final class that the user means by a code or a name.
  [[nodiscard]] ClassKey final_class(std::string_view text) const;

  /// The two ends of a transition as the user writes it, "Forest>Water". None unless the classes are
  /// transitions, and the text is one.
  [[nodiscard]] std::optional<std::array<std::string, 2>> split_transition(std::string_view text) const;

  /// Throws where a class is a name that leads to no code, with the nearest matches. `place` says where it
  /// stood: in an option, or `in_reference`, where recoding can translate it.
  void require_match(const ClassKey& key, std::string_view text, const std::string& place,
                     bool in_reference = false) const;

  /// Throws where the two legends give one name different codes and recoding does not settle it.
  void require_legends_agree(const Legend& map_legend, const Legend& reference_legend,
                             const std::string& map_name, const std::string& reference_name,
                             Warnings& warnings) const;

  /// Throws or warns where ignoring or a recoding names a class that neither the legends nor the labels have.
  void check_names_used(std::span<const std::string> map_labels,
                        std::span<const std::string> reference_labels, Warnings& warnings) const;

  /// A final class. `spelling` is its label where it has no code and recoding did not make it.
  [[nodiscard]] ClassInfo describe(const ClassKey& key, std::string_view spelling = {}) const;
  /// "3 Forest", for an original.
  [[nodiscard]] std::string title(Axis side, std::string_view label) const;

 private:
  struct Side {
    ClassNames names;
    std::map<ClassKey, ClassKey> recoding;
    std::set<ClassKey> targets, ignored;
    std::vector<std::string> recoded_names;      ///< Keys of the recoding that no legend knows.
    std::map<ClassKey, ClassKey> named_sources;  ///< By the name in a pair that its own legend lacks.
  };

  static std::string_view recode_option(Axis side) {
    return side == Axis::kMap ? "<<recode-map>>" : "<<recode-reference>>";
  }
  [[nodiscard]] const Side& side_of(Axis side) const { return sides_[static_cast<std::size_t>(side)]; }
  [[nodiscard]] std::optional<ClassKey> find(const ClassNames& names, std::string_view name, Axis side) const;
  [[nodiscard]] std::optional<ClassKey> borrowed(std::string_view name) const;
  [[nodiscard]] bool recoded_alike(const ClassKey& original) const;
  [[nodiscard]] bool keeps_map_name(const ClassKey& original) const;
  [[nodiscard]] ClassKey source_in_reference(const std::string& from, const ClassKey& target) const;
  void require_legend_before_recoding(const std::string& path) const;
  void read_recoding(Axis side, const ClassPairs& pairs, bool towards_reference);
  [[nodiscard]] ClassNames names_after_recoding(std::span<const Axis> sides) const;
  void ignore(const std::string& text);

  std::array<Side, 2> sides_;
  ClassNames recoded_map_names_, final_names_;
  std::map<ClassKey, std::string> made_;  ///< The classes without a code that recoding makes, as first spelt.
  std::map<ClassKey, std::string> spellings_;  ///< Those of the rules.
  std::set<ClassKey> ignored_;
  std::vector<std::string> ignored_names_;  ///< Those that no legend knows.
  std::string background_;
  bool coded_map_, of_transitions_;
};

}  // namespace mapacc
