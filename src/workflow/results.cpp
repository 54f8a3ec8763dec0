#include "workflow/results.hpp"

#include "estimate/accuracy.hpp"
#include "io/files/gdal.hpp"
#include "mapacc/model/option_table.hpp"
#include "mapacc/model/version.hpp"
#include "mapacc/workflow/provenance.hpp"

namespace mapacc {

Provenance provenance_of(std::string command, NamedValues inputs, const Options& options,
                         const NamedValues& own_options) {
  NamedValues set = options_set(options);
  std::ranges::copy(own_options, std::back_inserter(set));
  NamedValues versions{{"mapacc", std::string(version())}};
  std::ranges::copy(gdal_versions(), std::back_inserter(versions));
  return {std::move(command), std::move(inputs), std::move(set), std::move(versions)};
}

NamedValues map_inputs(const InputList& maps) {
  NamedValues inputs;
  for (const Input& map : maps)
    inputs.emplace_back(maps.size() == 1 ? "map" : "map_" + std::to_string(inputs.size() + 1), map.name);
  return inputs;
}

Options with_drawn_options(Options options, const Tally& tally) {
  if (const std::optional<DrawnDesign>& drawn = tally.reference.drawn) {
    if (!drawn->ignore.empty() && std::ranges::count(options.ignore, drawn->ignore) == 0)
      options.ignore.push_back(drawn->ignore);
    if (options.recode_map.empty()) options.recode_map = drawn->recode_map;
  }
  return options;
}

Assessment assessment_of(const AssessedSample& assessed, const Settings& settings, std::string command,
                         NamedValues inputs, const Options& options) {
  Assessment result = estimate_accuracy(assessed, settings);
  result.provenance =
      provenance_of(std::move(command), std::move(inputs), with_drawn_options(options, assessed.tally));
  return result;
}

}  // namespace mapacc
