#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "mapacc/report/json.hpp"
#include "mapacc/report/present.hpp"

namespace mapacc {

/// Any command's result, in the forms that formats are drawn from.
struct Report {
  Warnings warnings;
  std::function<std::string()> json;
  std::function<doc::Document(const ReportOptions&)> document;
};

template <class Result>
Report report_of(Result result) {
  const auto shared = std::make_shared<const Result>(std::move(result));
  return {shared->warnings, [shared] { return to_json(*shared); },
          [shared](const ReportOptions& options) { return present(*shared, options); }};
}

struct ReportFormat {
  std::string_view name;
  std::string_view extension;  ///< With its dot.
  std::string (*render)(const Report&, const ReportOptions&);
};

/// The first is the default.
std::span<const ReportFormat> report_formats();

}  // namespace mapacc
