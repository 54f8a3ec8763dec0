#include "load/collect_earth.hpp"

#include <algorithm>

#include "base/words.hpp"
#include "load/repeats.hpp"
#include "mapacc/model/argument.hpp"
#include "mapacc/model/option_table.hpp"
#include "mapacc/model/text.hpp"

namespace mapacc {
namespace {

/// A spreadsheet writes the export's "true" and "false" in its own language.
bool says_true(const std::string& text) {
  return is_among(fold(text), "true t yes 1 wahr vrai verdadero verdadeiro vero waar");
}

/// As "question:answer" does.
bool names_an_answer(const std::string& field) {
  return field.find(':', 1) != std::string::npos;
}

}  // namespace

VisitColumns ask_for_visits(Records& records, int field, bool shares, FeatureFields& fields) {
  VisitColumns columns{.percentages = shares || names_an_answer(records.field_names()[field])};
  if (!find_plot_field(records) || !records.find_usual_field("flagged")) return columns;
  for (const std::string_view name : {"email", "collectiontime"}) {
    if (const auto column = fields.add_text(records.find_usual_field(name))) columns.visit.push_back(*column);
  }
  if (!columns.visit.empty()) columns.flagged = fields.add_text(records.find_usual_field("flagged"));
  return columns;
}

void exclude_unanswered(const VisitColumns& columns, Features& features) {
  if (!columns.flagged) return;
  const TextColumn& flags = features.texts[*columns.flagged];
  std::vector<bool> is_flag;
  for (const std::string& text : flags.labels.texts()) is_flag.push_back(says_true(text));
  for (std::size_t i = 0; i < features.size(); ++i) {
    const bool flagged = flags.values[i] != kNoLabel && is_flag[flags.values[i]];
    const auto is_filled = [&](std::size_t column) { return features.label(column, i) != kNoLabel; };
    if (!flagged && (!columns.percentages || std::ranges::any_of(columns.visit, is_filled))) continue;
    if (!features.excluded[i]) features.excluded[i] = flagged ? Exclusion::kFlagged : Exclusion::kUnlabelled;
    for (std::vector<double>& numbers : features.numbers) numbers[i] = kUndefined;
  }
}

std::string advice_on_percentages(Records& records) {
  const std::vector<std::string> names = records.field_names();
  const auto answer = std::ranges::find_if(names, names_an_answer);
  if (answer == names.end() || std::ranges::count(names, "samplepoints", squeeze) == 0) return {};
  return fmt::format(
      " For the percentages of Collect Earth Online, give <<shares>> {}.",
      as_argument(pairs_text(NamedValues{{answer->substr(answer->rfind(':') + 1), *answer}}) + ",..."));
}

}  // namespace mapacc
