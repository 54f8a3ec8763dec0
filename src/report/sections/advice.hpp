#pragma once

#include <optional>

#include "mapacc/report/present.hpp"

// What a result lacks, and how to get it.

namespace mapacc {

/// For a result without a design: what it tells of the map all the same, and the ways to a figure.
std::vector<doc::Block> ways_to_map_accuracy(const Assessment& result, const ReportOptions& options);

/// Why priors that were not estimated give no areas.
doc::Section no_areas_section(const Assessment& result, const ReportOptions& options);

/// What a message tells, without the clauses that advise an option or a command. The first clause is the
/// news, and so stays.
std::string without_advice(std::string_view message);

/// Whether the headline means little after this warning, which therefore comes before it.
bool undermines_headline(const Warning& warning);

/// Without secrets and, in a full report, without advice.
std::string warning_text(const Warning& warning, const ReportOptions& options);

/// Names the classes whose areas' margins are far narrower than their limits, if any.
std::optional<doc::Paragraph> margin_caveat(const Assessment& result);

/// A sentence for each of the map's wide limits; none where it has none.
std::optional<doc::List> wide_limit_sentences(const Assessment& result);

}  // namespace mapacc
