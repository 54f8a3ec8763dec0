#include "report/sections/parts.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "mapacc/model/doubt.hpp"
#include "mapacc/report/secrets.hpp"
#include "report/sections/advice.hpp"
#include "report/sections/findings.hpp"
#include "report/sections/interpreters.hpp"

namespace mapacc {
namespace {

std::string exclusion_title(Exclusion reason, bool measured) {
  switch (reason) {
    case Exclusion::kFiltered:
      return "Dropped by the filter";
    case Exclusion::kUnlabelled:
      return "Unlabelled";
    case Exclusion::kNoGeometry:
      return "Without geometry";
    case Exclusion::kLine:
      return "Neither point nor polygon";
    case Exclusion::kOutsideMap:
      return "Outside the map";
    case Exclusion::kMapNodata:
      return measured ? "Without a value on the map" : "Without a class on the map";
    case Exclusion::kOutsideAoi:
      return "Outside the area of interest";
    case Exclusion::kIgnored:
      return "In an ignored class";
    case Exclusion::kConflict:
      return "Covered by another class";
    case Exclusion::kNoPixel:
      return "Too small to hold a pixel";
    case Exclusion::kNoStratum:
      return "Outside the strata";
    case Exclusion::kRepeated:
      return "Repeats of another point";
    case Exclusion::kTraining:
      return "On or near the training data";
    case Exclusion::kFlagged:
      return "Flagged";
    case Exclusion::kTied:
      return "Tied between interpreters";
    case Exclusion::kOtherInterpreter:
      return "Further labels of a point";
  }
  return {};
}

doc::Section provenance_section(const Provenance& provenance, const ReportOptions& options) {
  doc::Table table{.columns = {{}}, .rows = {{"command", {provenance.command}}}};
  for (const auto& [role, path] : provenance.inputs) table.rows.push_back({role, {without_secrets(path)}});
  for (const auto& [name, value] : provenance.options)
    table.rows.push_back({hint(options, "--") + name, {without_secrets(value)}});
  for (const auto& [name, version] : provenance.versions)
    table.rows.push_back({name + " version", {version}});
  doc::Section section{"How this was made"};
  if (options.full && !options.command_line.empty())
    section.blocks.emplace_back(doc::Command{options.command_line});
  section.blocks.emplace_back(std::move(table));
  return section;
}

}  // namespace

doc::NumberFormat amount_format(double total) {
  const int digits = total >= 1 && std::isfinite(total) ? static_cast<int>(std::log10(total)) + 1 : 1;
  return {doc::Scale::kAmount, std::clamp(6 - digits, 0, 4)};
}

doc::NumberFormat format_like(double size) {
  const int digits = std::isnormal(size) ? static_cast<int>(std::floor(std::log10(size))) + 1 : 1;
  return {doc::Scale::kAmount, std::clamp(3 - digits, 0, 6)};
}

doc::NumberFormat mapped_area_format(std::string_view unit, double total) {
  return unit == "pixel" ? doc::kCount : amount_format(total);
}

std::string area_unit_title(std::string_view unit) {
  if (unit == "given") return "the unit of the strata sizes";
  if (unit == "weights") return "the unit of the weights";
  if (unit == "pixel" || unit == "acre") return fmt::format("{}s", unit);
  return std::string(unit);
}

std::string shown_file_name(const std::string& path) {
  std::string shown = without_secrets(path);
  if (shown.size() > 1 && shown.ends_with('/')) shown.pop_back();  // Of a folder.
  return shown.substr(shown.find_last_of("/\\") + 1);
}

std::string subject_of(const Provenance& provenance) {
  if (provenance.inputs.empty()) return "the map";
  const std::string later = named_value(provenance.inputs, "map_2");
  return shown_file_name(provenance.inputs.front().second) +
         (later.empty() ? "" : " to " + shown_file_name(later));
}

std::string named_value(const NamedValues& values, std::string_view name) {
  const auto found = std::ranges::find(values, name, &NamedValues::value_type::first);
  return found == values.end() ? "" : found->second;
}

PriorsFrom priors_of(const Provenance& provenance) {
  return priors_from(named_value(provenance.options, "priors"));
}

std::string limits_title(const FigureOptions& options) {
  return fmt::format("{:.10g}% {}limits", 100 * options.confidence,
                     options.interval == IntervalMethod::kWald ? "Wald " : "");
}

std::string sample_only_note(const ReportOptions& options) {
  return "These figures describe the sample, not the map." +
         hint(options,
              " For the map's accuracy, say how the reference was chosen: --priors (class by class) or "
              "--design (at random).");
}

doc::Column area_column(std::string title, std::string_view unit, std::string group) {
  return {std::move(title), std::move(group),
          unit == "given"     ? "unit of sizes"
          : unit == "weights" ? "unit of weights"
                              : area_unit_title(unit)};
}

void add_margin_columns(const FigureOptions& options, std::string_view unit, doc::Table& table) {
  const std::string group = fmt::format("{:.10g}% margin", 100 * options.confidence);
  table.columns.insert(table.columns.end(), {area_column("+/-", unit, group), {"Of the area", group}});
}

void add_margin_cells(const AreaMargin& margin, doc::NumberFormat format, doc::Row& row) {
  row.cells.emplace_back(number_cell(margin.area, format));
  row.cells.emplace_back(number_cell(margin.share, doc::kPercent));
}

doc::Section reference_section(const ReferenceAccount& account, bool measured) {
  doc::Table fates{.columns = {{account.is_raster ? "Pixels" : "Features"}},
                   .rows = {{"Used", {count_cell(account.used)}}},
                   .ends_with_total = true};
  for (const auto& [reason, count] : account.excluded) {
    if (count > 0) fates.rows.push_back({exclusion_title(reason, measured), {count_cell(count)}});
  }
  fates.rows.push_back({"Total", {count_cell(account.features)}});

  std::string notes = account.field.empty() ? ""
                                            : fmt::format("{} are from the field '{}'. ",
                                                          measured ? "Values" : "Classes", account.field);
  const auto note = [&](std::string_view what, std::uint64_t count) {
    if (count > 0) notes += fmt::format("{}: {}. ", what, count_text(count));
  };
  note("Pixels left out because they lie under different classes", account.conflict_pixels);
  note("Polygons that hold no pixel centre and count as a point", account.small_polygons);
  note("Invalid polygons repaired", account.repaired_polygons);
  note("Points that repeat the position of another", account.duplicate_points);

  doc::Section section{"Reference data", {std::move(fates)}};
  if (!notes.empty()) section.blocks.emplace_back(doc::Paragraph{notes.substr(0, notes.size() - 1)});
  if (account.interpreters) add_interpreters(*account.interpreters, section);
  return section;
}

void close_document(doc::Document& document, const Warnings& warnings, const Provenance& provenance,
                    const ReportOptions& options) {
  std::string opening;
  for (const Warning& warning : warnings) {
    if (undermines_headline(warning)) opening += warning_text(warning, options) + ' ';
  }
  document.finding.insert(0, opening).append(priors_caveat(provenance));
  for (const bool notes : {true, false}) {
    doc::Section section{notes ? "Notes" : "Warnings"};
    for (const Warning& warning : warnings) {
      if (is_note(warning) == notes)
        section.blocks.emplace_back(
            doc::Paragraph{(is_doubt(warning) ? "Accepted doubt: " : "") + warning_text(warning, options)});
    }
    if (options.warnings && !section.blocks.empty()) document.sections.push_back(std::move(section));
  }
  if (options.full && !document.sections.empty() && document.sections.back().title == "Warnings") {
    // Whoever reads only the answer is to see them.
    document.sections.back().warns = true;
    std::rotate(document.sections.begin() + 1, document.sections.end() - 1, document.sections.end());
  }
  if (options.all || options.full) document.sections.push_back(provenance_section(provenance, options));
}

}  // namespace mapacc
