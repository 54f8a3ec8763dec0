#include "mapacc/report/report.hpp"

#include <array>

#include "mapacc/report/text.hpp"

namespace mapacc {

std::span<const ReportFormat> report_formats() {
  static constexpr auto kFormats = std::to_array<ReportFormat>({
      {"text", ".txt",
       [](const Report& report, const ReportOptions& options) { return to_text(report.document(options)); }},
      {"json", ".json", [](const Report& report, const ReportOptions&) { return report.json(); }},
      {"csv", ".csv",
       [](const Report& report, const ReportOptions&) {
         if (!report.csv) throw UsageError("this result cannot be written as CSV. Choose another format.");
         return report.csv();
       }},
  });
  return kFormats;
}

}  // namespace mapacc
