#include "mapacc/workflow/assess.hpp"

#include "base/message.hpp"
#include "count/count.hpp"
#include "disagreement/layers.hpp"
#include "disagreement/picture.hpp"
#include "estimate/apply_design.hpp"
#include "io/files/gdal.hpp"
#include "load/tables.hpp"
#include "mapacc/workflow/locate_errors.hpp"
#include "mapacc/workflow/masks.hpp"
#include "workflow/results.hpp"

namespace mapacc {

Assessment assess(const Input& map, const Input& reference, const Options& options,
                  const Execution& execution) {
  return assess_and_locate(map, reference, {}, options, execution).assessment;
}

LocatedAssessment assess_and_locate(const Input& map, const Input& reference, const ErrorRequest& request,
                                    const Options& options, const Execution& execution) {
  const GdalScope scope;
  const LoadedOptions loaded = OptionLoader().load(options, Task::kAccuracy);
  if (is_mask_folder(map))
    fail_usage("{0} is a folder. For masks, use: mapacc batch {0} <<reference>> {1} <<pool>>", map.name,
               reference.name);
  if (request.layer != nullptr) check_layer(request.layer->path(), reference);
  const bool locates = request.picture || request.layer != nullptr;
  // The share of the work that is done once the reference is read, the map counted, and the layer written.
  const double counted = locates ? 0.4 : 1;
  const double read = loaded.strata ? counted / 2 : 0;
  const double written = request.layer == nullptr ? counted : request.picture ? 0.76 : 1;

  const Raster raster = open_map(map, loaded.settings, execution);
  auto [tally, plan] = count(raster, open_reference(reference, loaded, 1, step_of(execution, 0, read)),
                             loaded, step_of(execution, read, counted), {.keep_plan = locates});
  const AssessedSample assessed = apply_design(std::move(tally), loaded.settings);
  LocatedAssessment result{assessment_of(assessed, loaded.settings, "assess",
                                         {{"map", map.name}, {"reference", reference.name}}, options)};

  if (request.layer != nullptr) {
    const std::string style =
        write_disagreement(assessed, *plan, reference, loaded.settings.reading, *request.layer,
                           step_of(execution, counted, written), result.assessment.warnings);
    if (request.style != nullptr) request.style->write(style);
  }
  if (request.picture) result.picture = picture_of(assessed, *plan, step_of(execution, written, 1));
  return result;
}

Assessment assess_matrix(const Input& table, const Options& options) {
  const GdalScope scope;
  const Settings settings = OptionLoader().load(options, Task::kAccuracy, Source::kMatrix).settings;
  return assessment_of(apply_design(tally_matrix(table, settings), settings), settings, "matrix",
                       {{"matrix", table.name}}, options);
}

Assessment assess_labels(const Input& table, const Options& options, const Execution& execution) {
  const GdalScope scope;
  const Settings settings = OptionLoader().load(options, Task::kAccuracy, Source::kTable).settings;
  return assessment_of(apply_design(tally_labels(table, settings, execution), settings), settings, "labels",
                       {{"table", table.name}}, options);
}

}  // namespace mapacc
