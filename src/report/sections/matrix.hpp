#pragma once

#include <span>

#include "mapacc/report/present.hpp"

namespace mapacc {

/// Figures for the margins of a matrix, and whose they are where that is not plain.
struct Margin {
  std::string whose;
  const Accuracy* figures = nullptr;
};

/// The codes where all classes have a short one; otherwise numbers that cannot be mistaken for codes.
std::vector<std::string> class_keys(std::span<const ClassInfo> classes);

/// A matrix with both axes labelled or, with too many classes to read, its largest confusions. With any
/// `margins`, it has totals too.
doc::Section matrix_section(std::string title, const ErrorMatrix& matrix, std::span<const ClassInfo> classes,
                            doc::NumberFormat format, std::span<const Margin> margins,
                            const ReportOptions& options);

/// Those for a matrix of counts. Its own accuracies mislead where the sample is weighted, so the map's stand
/// beside them.
std::vector<Margin> margins_of_counts(const Accuracy& sample, const std::optional<MapAccuracy>& map);

/// By their share of the map or, without a design, of the sample.
doc::Section confusions_section(const Assessment& result, doc::NumberFormat count_format);

}  // namespace mapacc
