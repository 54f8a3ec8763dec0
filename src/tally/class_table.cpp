#include "tally/class_table.hpp"

#include "base/message.hpp"
#include "mapacc/model/limits.hpp"
#include "mapacc/model/option_table.hpp"

namespace mapacc {
namespace {

/// Keeps the counts whose key has the most pixels; of equal ones, the lowest key.
template <class Key>
void keep_majority(std::vector<const Count*>& counts, Key key) {
  if (std::ranges::all_of(counts, [&](const Count* count) { return key(*count) == key(*counts[0]); })) return;
  std::ranges::sort(counts, [&](const Count* a, const Count* b) { return key(*a) < key(*b); });
  std::pair<std::size_t, std::size_t> best;
  double most = -1;
  for (std::size_t begin = 0, end = 0; begin < counts.size(); begin = end) {
    double pixels = 0;
    for (; end < counts.size() && key(*counts[end]) == key(*counts[begin]); ++end)
      pixels += counts[end]->size.pixels;
    if (pixels > most) best = {begin, end};
    most = std::max(most, pixels);
  }
  counts.resize(best.second);
  counts.erase(counts.begin(), counts.begin() + static_cast<std::ptrdiff_t>(best.first));
}

}  // namespace

std::vector<std::string> ClassOrder::titles() const {
  std::vector<std::string> all;
  for (const ClassInfo& info : infos) all.push_back(info.title());
  return all;
}

ClassRules rules_for(const Tally& tally, ClassRules rules) {
  if (const std::optional<DrawnDesign>& drawn = tally.reference.drawn) {
    if (!drawn->ignore.empty()) rules.ignore.push_back(drawn->ignore);
    // Scores have none of the codes that the recoding is of.
    if (rules.recode_map.empty() && tally.maps[0].content == Content::kClasses)
      rules.recode_map = PairReader().classes(drawn->recode_map, "recode-map");
  }
  if (!tally.has_map) rules.recode_map = rules.recode_reference;
  rules.of_transitions = tally.maps[0].of_transitions;
  if (!rules.of_transitions) return rules;
  rules.spellings = tally.maps[0].labels_of_dates();
  std::ranges::copy(tally.reference.labels_at_other_dates.texts(), std::back_inserter(rules.spellings));
  return rules;
}

ClassScheme scheme_for(const Tally& tally, const ClassRules& rules) {
  const auto is_code = [](const std::string& label) { return parse_code(label).has_value(); };
  const auto is_coded = [&](const MapInfo& map) {
    return std::ranges::all_of(map.labels_of_dates(), is_code);
  };
  // Names that no legend of the map's gives a code mean the reference's classes.
  const bool borrows = tally.map_legend.empty() && !std::ranges::all_of(tally.maps, is_coded);
  return {rules_for(tally, rules), borrows ? tally.reference.legend : tally.map_legend,
          tally.reference.legend, is_coded(tally.maps[0])};
}

ClassTable::ClassTable(const Tally& tally, const ClassRules& rules, const Labels& reference_labels)
    : scheme_(scheme_for(tally, rules)) {
  const auto add = [&](const Resolved& found, const std::string& text, const std::string& place,
                       std::string_view remedy) {
    const ClassId id = id_of(found.final, text);
    if (size() <= kMaxClasses) return LabelClass{found.original, id, found.ignored};
    fail("{}: brings the classes to more than {}, which is the limit. {}", place, kMaxClasses, remedy);
  };
  for (const MapInfo& map : tally.maps) {
    std::vector<LabelClass>& own = maps_.emplace_back();
    for (const std::string& label : map.labels.texts())
      own.push_back(add(scheme_.resolve(Axis::kMap, label), label, map.name,
                        map.of_transitions ? "Each transition is one. Merge classes with <<recode-map>>."
                                           : "If its values are measurements, use mapacc continuous."));
  }
  const std::string& field = tally.reference.account.field;
  const std::string place = tally.reference.name + (field.empty() ? "" : ", field " + field);
  for (const std::string& label : reference_labels.texts()) {
    const Resolved found = scheme_.resolve(Axis::kReference, label);
    const bool in_file = label != kBackgroundLabel;
    const std::string text = scheme_.spelling(label);
    if (!found.ignored) scheme_.require_match(found.final, text, in_file ? place : "<<background>>", in_file);
    reference_.push_back(
        add(found, text, place, "Check that it holds classes, not identifiers or measurements."));
  }
  for (const std::string& list : rules.average_without) leave_out_of_averages(list);
}

void ClassTable::leave_out_of_averages(const std::string& list) {
  // A name may have a comma of its own.
  const bool one_name = !has_code(key_of(list)) && ids_.contains(scheme_.final_class(list));
  for (const std::string& text : one_name ? std::vector{list} : find_option("average-without")->list(list)) {
    const ClassKey key = scheme_.final_class(text);
    scheme_.require_match(key, text, "<<average-without>>");
    unaveraged_.insert(key);
  }
}

bool ClassTable::ignores(const MapState& state) const {
  for (std::size_t i = 0; i < state.labels.size(); ++i) {
    if (on(state, state.only_map ? *state.only_map : i).ignored) return true;
  }
  return state.ignored_elsewhere;
}

ClassTable ClassTable::with_only(std::size_t map) const {
  ClassTable own = *this;
  own.maps_ = {maps_[map]};
  return own;
}

ClassId ClassTable::id_of(const ClassKey& key, std::string_view spelling) {
  const auto [at, added] = ids_.emplace(key, static_cast<ClassId>(keys_.size()));
  if (added) {
    keys_.push_back(key);
    infos_.push_back(scheme_.describe(key, spelling));
  }
  return at->second;
}

ClassOrder ClassTable::order(const std::vector<bool>& shown) const {
  ClassOrder order{.positions = std::vector(size(), kOutside)};
  const auto add_if = [&](bool wanted, ClassId id) {
    if (!wanted || !shown[id]) return;
    order.positions[id] = static_cast<ClassIndex>(order.size());
    if (unaveraged_.contains(keys_[id])) order.unaveraged.push_back(order.positions[id]);
    order.ids.push_back(id);
    order.infos.push_back(infos_[id]);
  };
  const auto is_name = [](const ClassKey& key) { return std::holds_alternative<std::string>(key); };
  for (const auto& [key, id] : ids_) add_if(!is_name(key), id);
  for (ClassId id = 0; id < std::ssize(keys_); ++id) add_if(is_name(keys_[id]), id);
  return order;
}

std::vector<PixelArea> mapped_sizes(const Tally& tally, const ClassTable& classes) {
  std::vector<PixelArea> sizes(classes.size());
  for (std::size_t i = 0; i < tally.totals.size(); ++i) {
    const MapState& state = tally.states[i];
    if (classes.in_population(state)) sizes[classes.on(state).id] += tally.totals[i];
  }
  return sizes;
}

std::vector<std::vector<PixelArea>> mapped_sizes_by_zone(const Tally& tally, const ClassTable& classes,
                                                         const ClassOrder& order) {
  std::vector sizes(tally.reference.zone_labels.size() + 1, std::vector<PixelArea>(order.size()));
  for (std::size_t i = 0; i < tally.totals.size(); ++i) {
    const MapState& state = tally.states[i];
    if (!classes.in_population(state) || tally.totals[i].pixels == 0) continue;
    (state.zone == kNoLabel ? sizes.back() : sizes[state.zone])[order.position(classes.on(state).id)] +=
        tally.totals[i];
  }
  return sizes;
}

std::optional<std::uint32_t> majority_state(const Tally& tally, const ClassTable& classes, std::size_t unit,
                                            std::span<const ClassKey> stratum_keys) {
  const auto state = [&](const Count& count) -> const MapState& { return tally.states[count.state]; };
  thread_local std::vector<const Count*> left;
  left.clear();
  for (const Count& count : tally.counts_of(unit)) {
    if (!count.in_conflict()) left.push_back(&count);
  }
  if (left.empty()) return std::nullopt;
  const std::uint32_t any = left[0]->state;
  std::erase_if(left, [&](const Count* count) { return !state(*count).mapped(); });
  if (left.size() <= 1) return left.empty() ? any : left[0]->state;
  keep_majority(left, [&](const Count& count) { return !state(count).in_aoi; });
  if (!stratum_keys.empty())
    keep_majority(
        left, [&](const Count& count) -> const ClassKey& { return stratum_keys[state(count).labels[0]]; });
  keep_majority(
      left, [&](const Count& count) -> const ClassKey& { return classes.key(classes.on(state(count)).id); });
  keep_majority(left,
                [&](const Count& count) -> const ClassKey& { return classes.on(state(count)).original; });
  keep_majority(left, [&](const Count& count) { return state(count).zone; });
  return left[0]->state;
}

}  // namespace mapacc
