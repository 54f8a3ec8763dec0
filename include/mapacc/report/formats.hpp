#pragma once

#include <span>
#include <string>
#include <string_view>

#include "mapacc/report/report.hpp"

namespace mapacc {

struct ReportFormat {
  std::string_view name;
  std::string_view extension;  ///< With its dot.
  void (*write)(const Report&, const ReportOptions&, const TextSink&);
  bool binary = false;

  /// All that `write` gives.
  [[nodiscard]] std::string render(const Report& report, const ReportOptions& options) const;
};

/// The first is the default.
std::span<const ReportFormat> report_formats();

}  // namespace mapacc
