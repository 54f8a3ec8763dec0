#pragma once

#include <string>
#include <string_view>

#include "base/priors_from.hpp"
#include "mapacc/report/present.hpp"

namespace mapacc {

// What the presentations of several results share.

inline doc::Number number_cell(double value, doc::NumberFormat format) {
  return {{value}, format};
}

inline doc::Number count_cell(std::uint64_t count) {
  return number_cell(static_cast<double>(count), doc::kCount);
}

inline std::string count_text(std::uint64_t count) {
  return format_number(static_cast<double>(count), doc::kCount);
}

inline std::string percent_text(double share) {
  return format_number(share, doc::kPercent);
}

inline Figure negated(const Figure& figure) {
  return {-figure.value, figure.se, -figure.high, -figure.low};
}

/// The figures of the whole map where there is a design, and else those of the sample.
const auto& best_figures(const auto& result) {
  return result.map ? *result.map : result.sample;
}

/// Enough decimals to show six digits of the total, so that a column of its parts lines up.
doc::NumberFormat amount_format(double total);

/// Enough decimals for three digits of `size`.
doc::NumberFormat format_like(double size);

/// As amount_format(), for mapped areas, which are whole where they are in pixels.
doc::NumberFormat mapped_area_format(std::string_view unit, double total);

/// "ha" or "pixels", for a result's `area_unit`.
std::string area_unit_title(std::string_view unit);

/// The last part of a path or URL, without secrets.
std::string shown_file_name(const std::string& path);

/// The file name of the first input, which is what the result is about, or those of two dates.
std::string subject_of(const Provenance& provenance);

/// Empty where there is none of that name.
std::string named_value(const NamedValues& values, std::string_view name);

PriorsFrom priors_of(const Provenance& provenance);

/// "95% limits".
std::string limits_title(const FigureOptions& options);

/// Advice on options, which is for whoever typed the command. A full report goes without.
inline std::string hint(const ReportOptions& options, std::string_view advice) {
  return options.full ? "" : std::string(advice);
}

std::string sample_only_note(const ReportOptions& options);

/// A column of areas, for a result's `area_unit`.
doc::Column area_column(std::string title, std::string_view unit, std::string group = {});

/// The margin of an area, as plus or minus and as a share of the estimate.
void add_margin_columns(const FigureOptions& options, std::string_view unit, doc::Table& table);
void add_margin_cells(const AreaMargin& margin, doc::NumberFormat format, doc::Row& row);

doc::Section gates_section(const std::vector<GateVerdict>& verdicts);

/// What became of every feature. `measured` is for a reference of values rather than classes.
doc::Section reference_section(const ReferenceAccount& account, bool measured = false);

/// Ends a document with its warnings and with what it takes to repeat it, as far as the options ask for them.
void close_document(doc::Document& document, const Warnings& warnings, const Provenance& provenance,
                    const ReportOptions& options);

}  // namespace mapacc
