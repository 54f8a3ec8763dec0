#include "load/load.hpp"

#include "base/message.hpp"
#include "classes/class_names.hpp"
#include "grid/raster/parallel.hpp"
#include "io/files/gdal.hpp"
#include "io/files/text_file.hpp"
#include "io/table/legend_file.hpp"
#include "io/table/pairs_file.hpp"
#include "io/table/table.hpp"
#include "load/outlines.hpp"
#include "load/training.hpp"
#include "load/vector_map.hpp"
#include "mapacc/model/option_table.hpp"
#include "pass/scan.hpp"
#include "tally/tally.hpp"

namespace mapacc {
template <class Read>
auto OptionLoader::read_once(const Key& key, Read read) -> std::shared_ptr<const decltype(read())> {
  using Value = decltype(read());
  if (!cache_.contains(key)) {
    if constexpr (std::is_same_v<Value, Outlines> || std::is_same_v<Value, Raster> ||
                  std::is_same_v<Value, Features>)
      std::erase_if(cache_,
                    [&](const auto& old) { return old.first[0] == key[0] && old.second.use_count() == 1; });
    cache_[key] = std::shared_ptr<const Value>(new Value(read()));  // Outlines cannot be moved.
  }
  return std::static_pointer_cast<const Value>(cache_[key]);
}

class OptionLoader::PairFiles final : public PairReader {
 public:
  PairFiles(OptionLoader& loader, std::string encoding) : loader_(loader), encoding_(std::move(encoding)) {}

  NumberPairs numbers(const std::string& pairs, std::string_view option) override {
    return *loader_.read_once({std::string(option), pairs, encoding_},
                              [&] { return read_number_pairs(pairs, option, encoding_); });
  }
  ClassPairs classes(const std::string& pairs, std::string_view option) override {
    return *loader_.read_once({std::string(option), pairs, encoding_},
                              [&] { return read_class_pairs(pairs, option, encoding_); });
  }

 private:
  OptionLoader& loader_;
  std::string encoding_;
};

LoadedOptions OptionLoader::load(const Options& options, Task task, Source source) {
  check_options(options, task, source);
  const std::scoped_lock lock(mutex_);
  const std::string& encoding = options.encoding;
  LoadedOptions loaded{parse_settings(options, PairFiles(*this, encoding))};
  if (!options.legend.empty()) {
    loaded.settings.classes.legend = *read_once({"legend", options.legend.key(), encoding},
                                                [&] { return read_legend_file(options.legend, encoding); });
  }
  // Other strata have names of their own, and priors may be of the classes after recoding.
  ClassRules& classes = loaded.settings.classes;
  const DesignRules& design = loaded.settings.design;
  if (!design.by_field && options.strata.empty()) classes.legend_in_pairs = legend_of(design.sizes);
  if (!design.priors.empty() && classes.recode_map.empty() && classes.recode_reference.empty())
    classes.legend_in_pairs = legend_of(design.priors);
  if (std::string& crs = loaded.settings.reading.reference_crs; find_option("reference-crs")->names_file(crs))
    crs = *read_once({"reference-crs", crs}, [&] { return read_text_file(crs, {}, kMebibyte); });
  if (!options.aoi.empty())
    loaded.regions.aoi =
        read_once({"aoi", options.aoi.key(), encoding}, [&] { return read_aoi(options.aoi, encoding); });
  if (!options.zones.empty()) {
    loaded.regions.zones = read_once({"zones", options.zones.key(), encoding + ' ' + options.zone_field},
                                     [&] { return read_zones(options.zones, options.zone_field, encoding); });
  }
  if (!design.strata_name.empty())
    loaded.strata =
        read_once({"strata", options.strata.key()}, [&] { return Raster::open({options.strata}); });
  if (!options.training.empty()) {
    loaded.training = read_once({"training", options.training.key(), encoding + ' ' + options.training_crs},
                                [&] { return read_training(options); });
  }
  return loaded;
}

SampleSettings OptionLoader::load(const SampleOptions& sampling, const Options& options) {
  check_options(sampling, options);
  const std::scoped_lock lock(mutex_);
  return parse_sample_settings(sampling, PairFiles(*this, options.encoding));
}

namespace {

Raster open_either_kind(const Input& input, const ReadingRules& rules, const Execution& execution,
                        Content content) {
  // A file may hold both kinds, and an archive either.
  const bool polygons_meant = rules.pixel_size || !rules.map_field.empty() || !rules.map_layer.empty();
  try {
    if (!polygons_meant || is_raster(input))
      return Raster::open({input, rules.band, rules.map_nodata, "<<band>>", "<<map-nodata>>", content});
  } catch (const NotRaster&) {
    if (content != Content::kClasses || (input.is_file() && is_table_file(input.name))) throw;
  }
  return open_vector_map(input, rules, execution);
}

void check_for_kinds(std::span<const Raster> maps, const Settings& settings) {
  const auto is_vector = [](const Raster& map) { return map.source != nullptr; };
  if (maps.empty()) return;
  if (std::ranges::all_of(maps, is_vector)) check_for_vector_map(settings, maps[0].path());
  if (std::ranges::none_of(maps, is_vector)) check_for_raster_map(settings, maps[0].path());
}

/// To find a file's sidecars GDAL lists its folder, but drops a list of over 1,000 names, and then asks for
/// each.
bool are_past_listing(const InputList& inputs) {
  std::map<std::string, std::set<std::string_view>> by_folder;
  for (const Input& input : inputs) by_folder[CPLGetPath(input.name.c_str())].insert(input.name);
  return std::ranges::all_of(by_folder, [](const auto& folder) { return folder.second.size() > 1000; });
}

Raster open_one_map(const Input& input, const Settings& settings, const Execution& execution,
                    Content content) {
  Raster map = open_either_kind(input, settings.reading, execution, content);
  // Global grids may reach half a pixel past a pole.
  if (const Box box = map.grid.extent(); map.crs.in_degrees() && std::max(-box.min.y, box.max.y) > 135) {
    fail("{}: covers {}, which are no latitudes. Assign it its true CRS ({} -a_srs).", input.name,
         map.describe_extent(), map.source ? "ogr2ogr" : "gdal_edit.py");
  }
  map.by_pixel = settings.reading.crs_of_map;
  map.legend = overlay_legend(std::move(map.legend), settings.classes.legend);
  if (content == Content::kValues) map.derived_classes = {std::string(kMeasured)};
  return map;
}

}  // namespace

Raster open_map(const Input& input, const Settings& settings, const Execution& execution, Content content) {
  Raster map = open_one_map(input, settings, step_of(execution, 0, 0), content);
  check_for_kinds({&map, 1}, settings);
  return map;
}

std::vector<Raster> open_maps(const InputList& inputs, const Settings& settings, const Execution& execution,
                              Content content) {
  std::vector<Raster> maps(inputs.size());
  const int workers = worker_count(execution.threads);
  const bool side_by_side = std::ssize(maps) >= workers;
  const char* const unlisted = are_past_listing(inputs) ? "TRUE" : nullptr;
  run_tasks(maps.size(), side_by_side ? workers : 1, [&](int, std::size_t i) {
    const GdalScope scope;
    const CPLConfigOptionSetter listing("GDAL_DISABLE_READDIR_ON_OPEN", unlisted, true);
    maps[i] =
        open_one_map(inputs[i], settings, side_by_side ? Execution{1} : step_of(execution, 0, 0), content);
  });
  check_for_kinds(maps, settings);
  return maps;
}

}  // namespace mapacc
