#include "mapacc/report/formats.hpp"

#include <array>

#include "mapacc/report/html.hpp"
#include "mapacc/report/latex.hpp"
#include "mapacc/report/markdown.hpp"
#include "mapacc/report/text.hpp"
#include "mapacc/report/xlsx.hpp"

namespace mapacc {
namespace {

void write_text(const Report& report, const ReportOptions& options, const TextSink& sink) {
  sink(to_text(report.document(options)));
}

template <LongText Report::* kData>
void write_data(const Report& report, const ReportOptions& /*options*/, const TextSink& sink) {
  (report.*kData)(sink);
}

template <std::string (*kRender)(const doc::Document&)>
void write_in_full(const Report& report, const ReportOptions& options, const TextSink& sink) {
  ReportOptions full = options;
  full.full = full.warnings = true;
  sink(kRender(report.document(full)));
}

void write_workbook(const Report& report, const ReportOptions& options, const TextSink& sink) {
  ReportOptions everything = options;
  everything.all = true;
  everything.most_matrix_classes = 500;
  write_in_full<to_xlsx>(report, everything, sink);
}

}  // namespace

std::string ReportFormat::render(const Report& report, const ReportOptions& options) const {
  return LongText([&](const TextSink& sink) { write(report, options, sink); })();
}

std::span<const ReportFormat> report_formats() {
  static constexpr auto kFormats = std::to_array<ReportFormat>({
      {"text", ".txt", write_text},
      {"json", ".json", write_data<&Report::json>},
      {"csv", ".csv", write_data<&Report::csv>},
      {"html", ".html", write_in_full<to_html>},
      {"markdown", ".md", write_in_full<to_markdown>},
      {"latex", ".tex", write_in_full<to_latex>},
      {"xlsx", ".xlsx", write_workbook, true},
  });
  return kFormats;
}

}  // namespace mapacc
