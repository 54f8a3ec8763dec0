#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mapacc/model/assessment.hpp"
#include "mapacc/model/input.hpp"
#include "mapacc/model/options.hpp"

namespace mapacc {

/// One map to assess.
struct BatchJob {
  std::string name;  ///< Tells it from the others in a summary or a table: as a rule, the map's path.
  Input map, reference;
  std::shared_ptr<const Options> options;
};

/// An assessment, or why there is none.
struct MapResult {
  std::string name, input;
  std::optional<Assessment> assessment;
  std::string error;
};

/// The figures that a summary shows of a map or of a zone.
struct Headline {
  double count = kUndefined;  ///< Of a map, the features used. Of a zone, the total of its error matrix.
  Figure sample_accuracy, sample_kappa, map_accuracy, map_kappa;
};

struct ZoneLine {
  std::string name;
  Headline figures;
};

struct VariantLine {
  Variant variant = Variant::kWithTraining;
  Figure accuracy;  ///< Of the map where there is a design, and else of the sample.
};

/// The little that a summary keeps of a map.
struct BatchLine {
  std::string name, error;
  Headline figures;
  std::vector<ZoneLine> zones;
  bool by_priors = false;
  bool gated = false;
  std::vector<std::string> misses;  ///< A sentence for each.
  std::vector<VariantLine> variants;
};

struct BatchSummary {
  std::vector<BatchLine> lines;
  std::size_t resumed = 0;
  /// Those of all maps; none where they differ.
  std::optional<FigureOptions> figure_options;
  Warnings warnings;  ///< One for each code.
  Provenance provenance;
};

}  // namespace mapacc
