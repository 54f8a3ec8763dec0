#include "mapacc/workflow/change.hpp"

#include "command.hpp"
#include "mapacc/report/change.hpp"

namespace mapacc::cli {
namespace {

Report run_change(const Request& request, const Execution& execution) {
  return report_of(assess_change(request.operands, request.values("reference"), request.options, execution));
}

}  // namespace

Command change_command() {
  std::vector<std::string_view> options = assess_command().options;
  for (const std::string_view of_one_date : shared_options("field shares alternate-field priors"))
    std::erase(options, of_one_date);
  options.emplace_back("fields");
  return {
      .name = "change",
      .summary = "Gain, loss and net change of each class between dates",
      .description =
          "Assesses the map of each date, and the change from each date to the next and from the first to "
          "the last. It tells which classes really grew or shrank, and how much of the mapped change is "
          "real. For a sample in the transitions between two maps, give --strata transitions; one from "
          "'mapacc sample' needs no option.",
      .operands =
          {{.name = "MAP",
            .help = "A classified raster for each date, from the earliest on; or one with a band for each.",
            .repeats = true}},
      .options = std::move(options),
      .own_options = {{.name = "reference",
                       .value_name = "FILE",
                       .group = OptionGroup::kReading,
                       .help = "Points or polygons with a field for each date. Or a raster for each date, in "
                               "turn, or one with a band for each.",
                       .kind = ValueKind::kPath,
                       .repeats = true}},
      .common = shared_options("reference fields design"),
      .examples =
          {{"A labelled sample from 'mapacc sample 2015.tif 2020.tif'",
            "2015.tif 2020.tif --reference points.gpkg"},
           {"Three dates, with random points",
            "2010.tif 2015.tif 2020.tif --reference points.gpkg --fields c2010,c2015,c2020 --design random"},
           {"A raster as the reference for each date",
            "2015.tif 2020.tif --reference true2015.tif --reference true2020.tif"}},
      .run = run_change,
  };
}

}  // namespace mapacc::cli
