#pragma once

#include <span>
#include <string>
#include <vector>

#include "mapacc/model/assessment.hpp"
#include "mapacc/model/input.hpp"
#include "mapacc/model/options.hpp"

namespace mapacc {

/// Assesses tiles, each in any CRS, as one map. Where they overlap, the first with a class there counts.
Assessment assess_tiles(const InputList& maps, const Input& reference, const Options& options = {},
                        const Execution& execution = {});

/// What was counted on one tile, as the text of the file that docs/tiles.md describes.
struct PartialText {
  std::string json;
  Warnings warnings;
};

PartialText count_partial(const Input& tile, const Input& reference, const Options& options = {},
                          const Execution& execution = {});

/// The assessment of the map that the tiles of these partial files make up. It needs no other file. Throws
/// where they overlap, or were made with different options or references. `require` and `accept` are as in
/// Options.
Assessment merge_partials(std::span<const std::string> paths, const std::vector<std::string>& require = {},
                          const Execution& execution = {}, const std::vector<std::string>& accept = {});

}  // namespace mapacc
