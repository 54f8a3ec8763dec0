#include "command.hpp"
#include "mapacc/workflow/tiles.hpp"

namespace mapacc::cli {

Command merge_command() {
  return {
      .name = "merge",
      .summary = "One result from the tiles of a map that were counted apart",
      .description =
          "Joins the files of 'mapacc assess --partial' into the result that the whole map would give. They "
          "hold their options, and no other file is needed. Tiles must not overlap.",
      .operands = {{"PARTIAL", "One for each tile, all made with the same reference and options.", true}},
      .options = shared_options("rows require accept"),
      .common = shared_options("require accept"),
      .examples = {{"All tiles of a product", "parts/*.json -o result.json"},
                   {"With a gate", "parts/*.json --require 'overall_accuracy.low>=0.8'"}},
      .run =
          [](const Request& request, const Execution& execution) {
            std::vector<std::string> paths;
            for (const Input& partial : request.operands) paths.push_back(partial.name);
            return report_of(
                merge_partials(paths, request.options.require, execution, request.options.accept));
          },
  };
}

}  // namespace mapacc::cli
