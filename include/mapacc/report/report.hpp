#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "mapacc/report/json.hpp"
#include "mapacc/report/long_text.hpp"
#include "mapacc/report/present.hpp"
#include "mapacc/report/rows.hpp"

namespace mapacc {

/// Any command's result, in the forms that formats are drawn from.
struct Report {
  Warnings warnings;
  LongText json;
  std::function<doc::Document(const ReportOptions&)> document;
  LongText csv;
  std::vector<std::string> failures;  ///< Of parts of the work, which left the rest to be done.
  std::vector<std::string> misses;    ///< Of gates.
};

template <class Result>
Report report_of(Result result) {
  const auto shared = std::make_shared<const Result>(std::move(result));
  Report report{shared->warnings, [shared](const TextSink& sink) { write_json(*shared, sink); },
                [shared](const ReportOptions& options) { return present(*shared, options); }};
  report.csv = [shared](const TextSink& sink) {
    sink(kCsvHeader);
    write_csv_lines(*shared, sink);
  };
  if constexpr (requires { missed_gates(*shared); }) report.misses = missed_gates(*shared);
  return report;
}

}  // namespace mapacc
