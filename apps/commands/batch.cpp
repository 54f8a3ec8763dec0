#include "mapacc/workflow/batch.hpp"

#include <set>

#include "command.hpp"
#include "mapacc/model/option_table.hpp"
#include "mapacc/report/batch.hpp"
#include "mapacc/workflow/provenance.hpp"
#include "outputs.hpp"

namespace mapacc::cli {
namespace {

void check_batch_request(const Request& request) {
  const auto refuse_if = [](bool wrong, const char* message) {
    if (wrong) throw UsageError(message);
  };
  const bool manifest = request.has("manifest");
  refuse_if(manifest && !request.operands.empty(),
            "<<manifest>> lists the maps, so none can be given beside it.");
  refuse_if(!manifest && request.operands.empty(),
            "MAP is missing. Give the maps, or a <<manifest>> of them.");
  refuse_if(!manifest && !request.has("reference"),
            "<<reference>> is missing. It names the reference data that all maps are compared with.");
  refuse_if(request.has("resume") && !request.has("output-dir"),
            "<<resume>> needs <<output-dir>>, the folder with the earlier results.");
  refuse_if(
      request.has("pool") && request.has("output-dir"),
      "<<pool>> gives one result, so <<output-dir>> has nothing to store. To keep the work on each tile, use "
      "'mapacc assess <<partial>>' and 'mapacc merge'.");
}

std::vector<BatchJob> jobs_of(const Request& request) {
  const Input reference = request.files("reference");
  if (!request.has("manifest")) return batch_jobs(request.operands, reference, request.options);
  std::vector<BatchJob> jobs = read_manifest(request.files("manifest"), reference, request.options);
  std::set<std::string> inputs;
  for (const BatchJob& job : jobs) {
    inputs.insert(job.map.name);
    for (const Input& input : other_inputs(job)) {
      if (input.is_file()) inputs.insert(input.name);
    }
  }
  request.outputs->protect(std::vector(inputs.begin(), inputs.end()));
  return jobs;
}

/// The JSON and the CSV of the maps that are done, as far as they have not gone to the outputs.
using Kept = std::map<std::string_view, std::string>;

BatchOutputs batch_outputs(const Request& request, Kept& kept) {
  Outputs& outputs = *request.outputs;
  const auto writer = [&](std::string_view format) -> TextSink {
    if (request.returns) return [&own = kept.at(format)](std::string_view text) { own += text; };
    if (!outputs.wants(format)) return {};
    return [&outputs, format](std::string_view text) { outputs.append(format, text); };
  };
  return {writer("json"),
          writer("csv"),
          request.value("output-dir"),
          request.has("resume"),
          request.has("overwrite"),
          [&outputs](const std::function<void()>& step) { outputs.host().uninterrupted(step); }};
}

Report run_batch_command(const Request& request, const Execution& execution) {
  check_batch_request(request);
  const std::vector<BatchJob> jobs = jobs_of(request);
  if (request.has("pool")) return report_of(assess_pool(jobs, execution, request.outputs->wants_picture()));
  const auto kept = std::make_shared<Kept>(Kept{{"json", ""}, {"csv", ""}});
  const auto summary =
      std::make_shared<BatchSummary>(run_batch(jobs, batch_outputs(request, *kept), execution));

  NamedValues inputs;
  for (const char* role : {"manifest", "reference"}) {
    if (request.has(role)) inputs.emplace_back(role, request.files(role).name);
  }
  summary->provenance = provenance_of("batch", std::move(inputs), request.options);

  Report report{.warnings = summary->warnings,
                .json = [summary, kept] { return kept->at("json") + batch_json_end(*summary); },
                .document = [summary](const ReportOptions& options) { return present(*summary, options); },
                .csv = [kept] { return kept->at("csv"); }};
  for (const BatchLine& line : summary->lines) {
    if (!line.error.empty()) report.failures.push_back(said_of(line.name, line.error));
    for (const std::string& miss : line.misses) report.misses.push_back(said_of(line.name, miss));
  }
  return report;
}

}  // namespace

Command batch_command() {
  return {
      .name = "batch",
      .summary = "Many maps against one reference, or a folder of segmentation masks",
      .description =
          "Assesses each map as 'mapacc assess' does, and reads the reference only once. Text has a line for "
          "each map and each of its zones; JSON and CSV have everything. A map that fails is recorded, and "
          "the rest go on. With --pool, a folder of predicted masks and one of labels give mean IoU and the "
          "worst images.",
      .operands = {{"MAP", "Classified rasters, polygons with --pixel-size, or a folder of masks.", true,
                    true}},
      .options = assess_command().options,
      .own_options =
          {{"reference",
            "FILE",
            OptionGroup::kReading,
            "Points, polygons or a raster to compare each map with, or a folder of labels. Several layers or "
            "tables count as one.",
            ValueKind::kPath,
            {},
            true},
           {"manifest", "FILE", OptionGroup::kReading,
            "A table with a row for each map. Its columns are map, reference, name and any options, which go "
            "before those given here.",
            ValueKind::kPath},
           {"pool", "", OptionGroup::kReading,
            "Give one result: for masks with a label each, or for the tiles of one map. Where tiles overlap, "
            "the first with a class counts."},
           {"output-dir", "FOLDER", OptionGroup::kOutput,
            "Store each map's JSON there as soon as it is done."},
           {"resume", "", OptionGroup::kOutput,
            "Skip the maps in --output-dir whose inputs and options have not changed."}},
      .common = shared_options("reference pool priors design"),
      .examples = {{"Every map of a folder, as a tidy table",
                    "maps/*.tif --reference fields.gpkg --priors priors.csv -o results.csv"},
                   {"Fail unless every map is good enough",
                    "maps/*.tif --reference points.csv --design random --require 'overall_accuracy>=0.85'"},
                   {"The tiles of one product",
                    "tiles/*.tif --pool --reference points.csv --design stratified"},
                   {"Mean IoU of segmentation masks, with its limits",
                    "predictions --reference labels --pool --reference-nodata 255 --design random"},
                   {"A long run that can be taken up again",
                    "--manifest runs.csv --output-dir results --resume"}},
      .run = run_batch_command,
  };
}

}  // namespace mapacc::cli
