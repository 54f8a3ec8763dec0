#include "load/rival_fields.hpp"

#include <algorithm>
#include <map>

#include "io/vector/records.hpp"
#include "tally/class_table.hpp"

namespace mapacc {
namespace {

using TextCounts = std::map<std::string, double, std::less<>>;

double most_of(const TextCounts& counts) {
  return std::ranges::max_element(counts, {}, &TextCounts::value_type::second)->second;
}

/// From how often each class came with each of another field's values.
bool is_rival(const std::map<std::string, TextCounts, std::less<>>& by_value) {
  TextCounts classes;
  double rows = 0, foretold = 0;
  for (const auto& [value, counts] : by_value) {
    foretold += most_of(counts);
    for (const auto& [label, count] : counts) {
      classes[label] += count;
      rows += count;
    }
  }
  if (by_value.size() < 2 || by_value.size() > 2 * classes.size()) return false;
  // A field of names for the codes, or of a finer level, foretells them all.
  return foretold < rows && foretold - most_of(classes) >= 0.3 * (rows - most_of(classes));
}

}  // namespace

bool may_copy_the_map(const Tally& tally, const Settings& settings) {
  const Reference& reference = tally.reference;
  if (!settings.reading.field.empty() || reference.account.field.empty() || reference.drawn ||
      tally.maps[0].content != Content::kClasses)
    return false;
  const ClassTable classes(tally, settings.classes);
  std::vector<bool> differs(tally.maps.size());
  for (std::size_t i = 0; i < reference.units.size(); ++i) {
    if (reference.units[i].label == kNoLabel) continue;
    const LabelClass& label = classes.of_reference()[reference.units[i].label];
    for (const Count& count : tally.counts_of(i)) {
      const MapState& state = tally.states[count.state];
      if (label.ignored || !classes.in_population(state)) continue;
      for (std::size_t map = 0; map < differs.size(); ++map)
        differs[map] = differs[map] || (state.tells_of(map) && classes.on(state, map).id != label.id);
      if (std::ranges::count(differs, false) == 0) return false;
    }
  }
  return true;
}

std::vector<std::string> find_rival_fields(const Input& input, const std::string& field,
                                           const ReadingRules& rules) {
  constexpr int kRowsRead = 10'000;
  const std::unique_ptr<Records> records = open_records(input, rules, Geometry::kNotNeeded);
  const std::vector<std::string> names = records->field_names();
  const int own = *records->find_field(field);
  std::vector<int> others;
  for (const std::string& name : names) {
    const bool has_a_role = name == field || name == rules.by || name == rules.stratum_field;
    if (!has_a_role && std::ranges::count(names, name) == 1) others.push_back(*records->find_field(name));
  }
  std::vector<std::map<std::string, TextCounts, std::less<>>> counts(names.size());
  for (int row = 0; row < kRowsRead && records->next() != nullptr; ++row) {
    const std::string label(records->text(own));
    std::erase_if(others, [&](int other) {
      try {
        const std::string value(records->text(other));
        if (!label.empty() && !value.empty()) ++counts[other][value][label];
        return false;
      } catch (const Error&) {  // Text that cannot be read is no class, and the user did not ask for it.
        return true;
      }
    });
  }
  std::vector<std::string> rivals;
  for (const int other : others) {
    if (is_rival(counts[other])) rivals.push_back(names[other]);
  }
  return rivals;
}

}  // namespace mapacc
