#include "pass/shape_layer.hpp"

#include "base/message.hpp"
#include "io/crs/datum.hpp"

namespace mapacc {
namespace {

PlacedGrid placed_grid(const Raster& raster) {
  return {raster.path(), raster.crs, raster.grid};
}

}  // namespace

void require_comparable_crs(const std::string& path, const Crs& crs, const Raster& map,
                            std::string_view remedy) {
  if (crs.known() == map.crs.known()) return;
  if (!crs.known()) fail("{}: has no CRS, while {} is in {}. {}", path, map.path(), map.crs.name(), remedy);
  fail(
      "{}: has no {}, while {} is in {}. Georeference it (gdal_edit.py -a_srs assigns a CRS). If a reference "
      "has the very coordinates of the map, say so with <<reference-crs>> map.",
      map.path(), map.georeferenced ? "CRS" : "georeferencing", path, crs.name());
}

void doubt_datums(const ScanPlan& plan, const Raster& map, Warnings& warnings) {
  for (const Alignment& other : plan.rasters) {
    doubt_datum(placed_grid(other.raster()), placed_grid(plan.base), other.transformation(), placed_grid(map),
                warnings);
  }
}

ShapeLayer::ShapeLayer(Features features, std::optional<std::string> crs_remedy,
                       std::optional<std::size_t> uses)
    : crs_remedy_(std::move(crs_remedy)), features_(std::move(features)), uses_(uses) {}

std::shared_ptr<const Footprint> ShapeLayer::lay(const ScanPlan& plan, FootprintRules rules, int workers,
                                                 Warnings& warnings) const {
  constexpr std::size_t kGridsKept = 4;
  constexpr std::size_t kSpanBytesKept = 32 << 20;
  const Raster& map = plan.base;
  if (crs_remedy_) require_comparable_crs(features_.path, features_.crs, map, *crs_remedy_);
  rules.path = features_.path;
  const std::scoped_lock lock(mutex_);
  const bool last = uses_ && --*uses_ == 0;
  auto laid = std::ranges::find_if(recent_, [&](const Laid& old) {
    return old.grid == map.grid && old.partition == plan.partition && old.rules == rules &&
           old.crs.same_as(map.crs);
  });
  if (laid == recent_.end()) {
    if (recent_.size() == kGridsKept) recent_.pop_front();
    Laid fresh{map.grid, map.crs, plan.partition, last ? FootprintRules{} : rules, {}, {}};
    const Transformation transformation(features_.crs, map.crs);
    doubt_datum(features_.path, features_.shapes, transformation, placed_grid(map), fresh.warnings);
    Shapes shapes = last ? std::move(features_.shapes) : features_.shapes.clone();
    shapes = shapes_onto_grid(std::move(shapes), transformation, map.crs, map.grid, workers);
    const auto footprint =
        std::make_shared<Footprint>(std::move(shapes), map.grid, plan.partition, std::move(rules), workers);
    if (uses_ > std::size_t{1}) footprint->keep_spans(kSpanBytesKept, workers);
    fresh.footprint = footprint;
    recent_.push_back(std::move(fresh));
    laid = recent_.end() - 1;
  }
  for (const Warning& warning : laid->warnings) add_once(warnings, warning);
  std::shared_ptr<const Footprint> footprint = laid->footprint;
  if (last) recent_.clear();
  return footprint;
}

std::string ShapeLayer::whereabouts(const Raster& map, bool any_on_map) const {
  const Box& extent = features_.extent;
  std::string text = fmt::format("The reference covers {}; {} covers {}.", describe_extent(), map.path(),
                                 map.describe_extent());
  if (any_on_map || extent.empty()) return text;

  const Point middle{(extent.min.x + extent.max.x) / 2, (extent.min.y + extent.max.y) / 2};
  const auto on_map = [&](Point point) { return map.grid.extent().meets({point, point}); };
  Point swapped{middle.y, middle.x};
  Transformation(features_.crs, map.crs).apply({&swapped, 1});
  if (on_map(swapped)) {
    return text +
           " With x and y swapped it would lie on the map: x must be the longitude or easting. Swap the axes "
           "(<<x-field>> and <<y-field>>, for a table).";
  }
  if (on_map(middle)) {
    return text +
           " Its numbers fit the map's CRS, not the one that it claims (GeoJSON always claims WGS 84): "
           "give <<reference-crs>> map.";
  }
  return text +
         " Check that they show the same place, and the CRS of both; <<reference-crs>> overrides the "
         "reference's.";
}

Overlay Outlines::lay(const ScanPlan& plan, int workers, Warnings& found, bool may_miss) const {
  for (const Warning& warning : warnings) add_once(found, warning);
  FootprintRules rules;
  for (const std::uint16_t value : values) rules.skipped.push_back(value == 0);
  if (names.size() > 1) rules.ranks = rules.groups = {values.begin(), values.end()};
  const std::shared_ptr<const Footprint> footprint = shapes.lay(plan, std::move(rules), workers, found);
  if (may_miss || std::ranges::count(footprint->placements(), Placement::kPolygon) > 0)
    return {footprint, values};
  if (std::ranges::count(footprint->placements(), Placement::kNoPixel) > 0) {
    fail("{}: its polygons lie on {}, but hold no pixel centre. Outline more ground.", shapes.path(),
         plan.base.path());
  }
  fail(
      "{}: no polygon lies on {}. They cover {}; the raster covers {}. Check that they show the same place, "
      "and the CRS of both.",
      shapes.path(), plan.base.path(), shapes.describe_extent(), plan.base.describe_extent());
}

}  // namespace mapacc
