#pragma once

#include <cstddef>
#include <string>

#include "mapacc/model/assessment.hpp"
#include "mapacc/model/doubt.hpp"
#include "mapacc/model/options.hpp"
#include "mapacc/model/picture.hpp"
#include "mapacc/report/document.hpp"

namespace mapacc {

/// What a report for readers shows. JSON always has everything.
struct ReportOptions {
  bool all = false;  ///< Every figure, not only the leading ones.
  Axis rows = Axis::kMap;
  bool warnings = true;  ///< Off where the reader sees them anyway.
  /// With more classes, the largest confusions stand in for a matrix.
  std::size_t most_matrix_classes = 50;
  /// For a reader who was not there: adds explanations, the methods, and what it takes to repeat the result,
  /// and leaves out all advice on options.
  bool full = false;
  std::string command_line;             ///< As it can be pasted into a shell, if there was one.
  const MapPicture* picture = nullptr;  ///< Of the map that was assessed, if one was made.
};

doc::Document present(const Assessment& result, const ReportOptions& options = {});
doc::Document present(const MappedAreas& result, const ReportOptions& options = {});

/// A sentence for each gate that was missed.
std::vector<std::string> missed_gates(const Assessment& result);

}  // namespace mapacc
