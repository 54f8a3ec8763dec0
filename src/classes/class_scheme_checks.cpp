// What a ClassScheme refuses or warns of.

#include <algorithm>

#include <fmt/ranges.h>

#include "base/message.hpp"
#include "classes/class_scheme.hpp"
#include "mapacc/model/argument.hpp"
#include "mapacc/model/option_table.hpp"

namespace mapacc {
namespace {

bool has_label(std::span<const std::string> labels, std::string_view name) {
  const ClassKey key = key_of(name);
  return std::ranges::any_of(labels, [&](const std::string& label) { return key_of(label) == key; });
}

}  // namespace

void ClassScheme::require_match(const ClassKey& key, std::string_view text, const std::string& place,
                                bool in_reference) const {
  if (is_transition(key)) {
    for (const ClassKey& end : ends_of(key)) require_match(end, text_of(end), place, in_reference);
    return;
  }
  if (has_code(key) || !coded_map_ || made_.contains(key)) return;
  if (in_reference && parse_number(text)) {
    fail(
        "{}: {} is not a whole class code. Choose another <<field>> or, for measurements, use mapacc "
        "continuous.",
        place, text);
  }
  std::vector<std::string> names = final_names_.names();
  for (const auto& [made, spelling] : made_) names.push_back(spelling);
  const std::string problem =
      names.empty()
          ? "is not a class code, and the map has no class names to match it to. Give the names with "
            "<<legend>> FILE (code, name)"
          : fmt::format("matches no class of the map.{} Correct it", suggest(text, names));
  const std::string otherwise =
      in_reference ? fmt::format("translate it with <<recode-reference>> {}, or leave it out with <<ignore>>",
                                 as_argument(pairs_text(NamedValues{{std::string(text), "CLASS"}})))
                   : "or use its code";
  fail("{}: '{}' {}, {}.", place, text, problem, otherwise);
}

void ClassScheme::require_legend_before_recoding(const std::string& path) const {
  const Side& map = side_of(Axis::kMap);
  const auto named = [&](const ClassKey& key) { return !map.names[key].name.empty(); };
  const bool name_would_move = std::ranges::any_of(map.recoding, [&](const auto& pair) {
    return pair.first != pair.second && map.targets.contains(pair.first) && named(pair.first);
  });
  if (!name_would_move || !std::ranges::all_of(map.targets, named)) return;
  for (const auto& [source, target] : map.recoding) {
    if (named(source)) continue;
    fail(
        "{}: has no name for class {}, and so seems to list the codes after <<recode-map>>. A legend names "
        "the map's own codes. Name those, or recode to names, as in 1=Forest,2=Forest.",
        path, text_of(source));
  }
}

void ClassScheme::require_legends_agree(const Legend& map_legend, const Legend& reference_legend,
                                        const std::string& map_name, const std::string& reference_name,
                                        Warnings& warnings) const {
  std::vector<LegendClash> clashes = legend_clashes(map_legend, reference_legend, [&](Code on_map, Code own) {
    return recode(Axis::kMap, on_map) == recode(Axis::kReference, own);
  });
  const Side& map = side_of(Axis::kMap);
  std::erase_if(clashes, [&](const LegendClash& clash) {
    const bool recoded = recode(Axis::kReference, clash.code) != ClassKey(clash.code) ||
                         map.recoding.contains(clash.code) || map.targets.contains(clash.code);
    return ignores(Axis::kReference, clash.code) || (!clash.in_code() && recoded);
  });
  // The recoding that would settle them all.
  NamedValues recoding;
  std::vector<std::string> unmatched;
  for (const auto& [code, entry] : reference_legend) {
    if (entry.name.empty() || ignores(Axis::kReference, code)) continue;
    const auto clash = std::ranges::find(clashes, code, &LegendClash::code);
    const ClassKey target = clash != clashes.end() && clash->in_code() ? recode(Axis::kMap, clash->first_code)
                                                                       : recode(Axis::kReference, code);
    if (target != ClassKey(code)) recoding.emplace_back(std::to_string(code), text_of(target));
    if (target == ClassKey(code) && map.names.called(entry.name).empty())
      unmatched.push_back(fmt::format("{} ({})", code, entry.name));
  }
  const std::string rest =
      fmt::format(" and add which class of the map these are: {}.", list_some(unmatched));
  report_clashes(clashes, map_name, reference_name,
                 fmt::format("Match them with <<recode-reference>> {}{}", as_argument(pairs_text(recoding)),
                             unmatched.empty() ? "" : rest),
                 "If they mean different classes, use <<recode-reference>>.", warnings);
}

void ClassScheme::check_names_used(std::span<const std::string> map_labels,
                                   std::span<const std::string> reference_labels, Warnings& warnings) const {
  std::vector<std::string> known = side_of(Axis::kMap).names.names();
  std::ranges::copy(side_of(Axis::kReference).names.names(), std::back_inserter(known));
  const auto is_name = [](const std::string& label) {
    return !parse_code(label) && label != kBackgroundLabel;
  };
  for (const auto labels : {map_labels, reference_labels})
    std::ranges::copy_if(labels, std::back_inserter(known), is_name);
  std::ranges::sort(known);
  known.erase(std::unique(known.begin(), known.end()), known.end());
  const auto unknown = [&](std::string_view option, const std::string& name) {
    if (has_label(known, name))
      return fmt::format(
          "{}: only the other side has a class called '{}'. Use codes, or give the map's names with "
          "<<legend>>.",
          option, name);
    return fmt::format(
        "{}: no class is called '{}'.{}", option, name,
        known.empty() ? " Use codes, or give the names with <<legend>>." : suggest(name, known));
  };

  for (const std::string& name : ignored_names_) {
    if (!has_label(map_labels, name) && !has_label(reference_labels, name))
      throw Error(unknown("<<ignore>>", name));
  }
  for (const Axis side : {Axis::kMap, Axis::kReference}) {
    const auto labels = side == Axis::kMap ? map_labels : reference_labels;
    for (const std::string& name : side_of(side).recoded_names) {
      if (has_label(labels, name)) continue;
      // A table of recodings may list more names than one file uses.
      if (std::ranges::none_of(labels, is_name)) throw Error(unknown(recode_option(side), name));
      warnings.push_back({"unused_recoding", unknown(recode_option(side), name)});
    }
  }
  // A new name that only one side gets can never be right, so it is a slip if it looks like a known one.
  for (const auto& [key, name] : made_) {
    const bool on_map = side_of(Axis::kMap).targets.contains(key) || has_label(map_labels, name);
    const bool in_reference = side_of(Axis::kReference).targets.contains(key) ||
                              has_label(reference_labels, name) ||
                              has_label(reference_labels, kBackgroundLabel);
    if ((on_map && in_reference) || reference_labels.empty() || ignored_.contains(key)) continue;
    if (has_label(known, name) || nearest_matches(name, known).empty()) continue;
    throw Error(unknown(recode_option(on_map ? Axis::kMap : Axis::kReference), name) +
                " If it is a new class, recode both sides to it.");
  }
}

}  // namespace mapacc
