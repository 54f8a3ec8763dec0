#pragma once

#include <vector>

#include "mapacc/workflow/output_file.hpp"
#include "parse.hpp"

namespace mapacc::cli {

/// Everywhere that a result goes. No file appears unless all were written.
class Outputs {
 public:
  /// Throws, before any work is done, if one of them cannot or must not be written.
  explicit Outputs(const Invocation& invocation);

  void write(const Report& report);

 private:
  const Invocation& invocation_;
  std::vector<OutputFile> files_;  ///< One for each destination that has a path.
};

}  // namespace mapacc::cli
