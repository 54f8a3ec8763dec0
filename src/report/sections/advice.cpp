#include "report/sections/advice.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/format.h>

#include "base/words.hpp"
#include "mapacc/model/text.hpp"
#include "mapacc/report/secrets.hpp"
#include "report/sections/parts.hpp"

namespace mapacc {
namespace {

std::string as_count(double count) {
  return format_number(count, doc::kCount);
}

std::string range_sentence(const Assessment& result, const AnyPriors& any) {
  const std::string limits = std::isnan(any.low)
                                 ? ""
                                 : fmt::format("; with {}, {} to {}", limits_title(result.figure_options),
                                               percent_text(any.low), percent_text(any.high));
  if (any.lowest == any.highest)
    return fmt::format("the map's accuracy is {} whatever the classes' shares of the ground{}",
                       percent_text(any.lowest), limits);
  return fmt::format("the map's accuracy lies between {} (were all ground of class {}) and {} (class {}){}",
                     percent_text(any.lowest), result.classes[any.worst].title(), percent_text(any.highest),
                     result.classes[any.best].title(), limits);
}

/// The range is of the ground of the reference's classes, and a map may show others.
std::string unchecked_classes(const Assessment& result) {
  std::vector<std::string> names;
  for (std::size_t k = 0; k < result.classes.size(); ++k) {
    if (!result.sample.per_class[k].producers_accuracy.defined()) names.push_back(result.classes[k].title());
  }
  if (names.empty()) return "That holds if the reference has every class of the ground.";
  return fmt::format(
      "That leaves out all ground of {}, which the reference lacks, and where the map may be far worse.",
      list_some(names));
}

std::string wide_limit_sentence(const Assessment& result, const WideLimit& wide) {
  using Of = WideLimit::Of;
  const std::string name = wide.of_class == kOutside ? "" : result.classes[wide.of_class].title();
  const std::string figure =
      wide.figure == Of::kOverallAccuracy
          ? "Overall accuracy"
          : fmt::format("The {} accuracy of class {}",
                        wide.figure == Of::kUsersAccuracy ? "user's" : "producer's", name);
  const std::vector<StratumSummary>& strata = result.map->strata;
  const StratumSummary& stratum = strata[wide.stratum];
  const std::string hidden = wide.figure == Of::kOverallAccuracy || stratum.name == name ? "more errors"
                             : wide.figure == Of::kUsersAccuracy ? "pixels mapped as class " + name
                                                                 : "missed ground of class " + name;
  const std::string units = fmt::format("{} unit{}", as_count(stratum.units), stratum.units == 1 ? "" : "s");
  const std::string cause = strata.size() == 1
                                ? fmt::format("a sample of {} could have missed {}", units, hidden)
                                : fmt::format("{} {} has only {} for {} of the ground, and so could hide {}",
                                              result.map->design == Design::kPriors ? "class" : "stratum",
                                              stratum.name, units, percent_text(stratum.weight), hidden);
  return fmt::format(
      "{} may be as low as {}, because {}; {} more units{} should raise that limit to about {:.0f}%.", figure,
      percent_text(wide.low), cause, as_count(wide.more_units),
      strata.size() == 1   ? ""
      : wide.in_all_strata ? " over all strata"
                           : " there",
      100 * wide.low_with_more);
}

/// Up to and with the next "; " or the end of a sentence, which "St. Louis" is too short to hold.
std::string_view first_clause(std::string_view text) {
  constexpr int kFewestSpaces = 3;
  for (std::size_t at = 0; (at = text.find(' ', at + 1)) != std::string_view::npos;) {
    const std::string_view clause = text.substr(0, at + 1);
    if (clause.ends_with("; ") ||
        (clause.ends_with(". ") && std::ranges::count(clause, ' ') >= kFewestSpaces))
      return clause;
  }
  return text;
}

/// The position of the first "--name" that is a word of its own.
std::size_t find_flag(std::string_view text) {
  std::size_t at = 0;
  for (; (at = text.find("--", at)) != std::string_view::npos; ++at) {
    const bool starts_word = at == 0 || text[at - 1] == ' ' || text[at - 1] == '(';
    if (starts_word && at + 2 < text.size() && std::islower(static_cast<unsigned char>(text[at + 2])) != 0)
      break;
  }
  return at;
}

bool advises(std::string_view clause) {
  const auto has = [&](std::string_view word) { return clause.find(word) != std::string_view::npos; };
  return find_flag(clause) != std::string_view::npos || has("'mapacc ") || has(" mapacc ") || has("gdal_");
}

}  // namespace

std::string without_advice(std::string_view message) {
  std::string text(first_clause(message));
  message.remove_prefix(text.size());
  for (std::size_t at = 0; (at = find_flag(text)) != std::string::npos;)
    text.replace(at, 2, at == 0 ? "The setting " : "the setting ");
  // A clause may lean on the one before it, and then goes with it.
  for (bool dropping = false; !message.empty();) {
    const std::string_view clause = first_clause(message);
    message.remove_prefix(clause.size());
    dropping = dropping || advises(clause);
    if (dropping && text.ends_with("; ")) text[text.size() - 2] = '.';
    if (!dropping) text += clause;
    dropping = dropping && clause.ends_with("; ");
  }
  return std::string(trim(text));
}

bool undermines_headline(const Warning& warning) {
  return is_among(warning.code, "one_class_reference priors_too_loose not_random");
}

std::string warning_text(const Warning& warning, const ReportOptions& options) {
  return without_secrets(options.full ? without_advice(spell_options(warning.text)) : warning.message);
}

doc::Section no_areas_section(const Assessment& result, const ReportOptions& options) {
  const std::string why =
      priors_of(result.provenance) == PriorsFrom::kEqual
          ? "equal priors only suppose that all classes are equally common"
          : "the priors already state each class's share of the ground, and areas would only repeat them";
  return {"Area",
          {doc::Paragraph{
              fmt::format("There are no areas, because {}. A reference that was chosen class by "
                          "class does not tell how common a class is; a random sample does.{}",
                          why, hint(options, " With a large reference, --priors estimate gives areas."))}}};
}

std::vector<doc::Block> ways_to_map_accuracy(const Assessment& result, const ReportOptions& options) {
  if (!result.any_priors) return {doc::Paragraph{sample_only_note(options)}};
  const AnyPriors& any = *result.any_priors;
  if (options.full) {
    return {doc::Paragraph{
        fmt::format("{} If the reference was collected class by class, as drawn polygons are, {}. {} One "
                    "figure would take the true share of each class, or a random sample.",
                    sample_only_note(options), range_sentence(result, any), unchecked_classes(result))}};
  }
  const bool has_map = result.provenance.command != "matrix" && result.provenance.command != "labels";
  const std::string text = fmt::format(
      "These figures describe the sample, not the map. If the reference was drawn at random, say how with "
      "--design. If it was collected class by class, as drawn polygons are, {}. {} There are three ways to "
      "one figure:",
      range_sentence(result, any), unchecked_classes(result));
  return {doc::Paragraph{text},
          doc::List{
              {"If you know the true share of each class, give them: --priors CLASS=SHARE,...",
               fmt::format(
                   "Estimate them from the mapped areas: --priors estimate{}. That takes a large reference.",
                   has_map ? "" : " with --strata-sizes"),
               fmt::format("Best, label a random sample: mapacc sample --size {:.0f} gives a standard error "
                           "of about {:g} points.",
                           any.points_needed, 100 * any.standard_error)}}};
}

std::optional<doc::Paragraph> margin_caveat(const Assessment& result) {
  const MapAccuracy& map = *result.map;
  std::vector<std::string> names;
  for (std::size_t k = 0; k < map.area_margin.size(); ++k) {
    const Figure& area = map.area[k];
    if (std::max(area.high - area.value, area.value - area.low) > 2 * map.area_margin[k].area)
      names.push_back(result.classes[k].title());
  }
  if (names.empty()) return std::nullopt;
  return doc::Paragraph{
      fmt::format("A margin allows only for the errors that the sample met. It understates the doubt about "
                  "{}, whose limits reach over twice as far.",
                  list_some(names))};
}

std::optional<doc::List> wide_limit_sentences(const Assessment& result) {
  if (!result.map || result.map->wide_limits.empty()) return std::nullopt;
  doc::List list;
  for (const WideLimit& wide : result.map->wide_limits)
    list.items.push_back(wide_limit_sentence(result, wide));
  return list;
}

}  // namespace mapacc
