#include "io/crs/crs.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <numbers>
#include <vector>

#include <ogr_spatialref.h>

#include "base/message.hpp"
#include "base/words.hpp"
#include "grid/polygons/longitudes.hpp"
#include "grid/raster/parallel.hpp"
#include "io/crs/large_polygons.hpp"
#include "io/files/gdal.hpp"
#include "mapacc/model/text.hpp"

namespace mapacc {
namespace {

// Even the const methods of GDAL's classes change them.
std::recursive_mutex crs_mutex;

/// Without its database, PROJ reads a file's CRS as another or as none, and knows no datum shift.
void require_proj_database() {
  static std::atomic<bool> works = false;
  if (!works) works = OGRSpatialReference().importFromEPSG(4326) == OGRERR_NONE;
  if (works) return;
  fail(
      "PROJ's database, proj.db, cannot be used ({}). Unset PROJ_DATA and PROJ_LIB, or set them to the "
      "folder that came with this version of PROJ.",
      gdal_message());
}

/// A missing geoid would make PROJ pass over a good shift.
OGRSpatialReference without_heights(OGRSpatialReference crs) {
  if (crs.GetAxesCount() > 2) crs.DemoteTo2D(nullptr);
  return crs;
}

bool all_finite(Shape shape) {
  return std::ranges::all_of(
      shape, [](const Ring& ring) { return std::ranges::all_of(ring.points(), &Point::finite); });
}

void transform_shapes(const Shapes& shapes, std::size_t begin, std::size_t end,
                      Transformation transformation) {
  std::vector<Point> points;
  for (std::size_t i = begin; i < end; ++i) {
    for (const Ring& ring : shapes[i]) points.insert(points.end(), ring.first, ring.first + ring.size);
  }
  transformation.apply(points);
  const Point* next = points.data();
  for (std::size_t i = begin; i < end; ++i) {
    for (const Ring& ring : shapes[i]) {
      std::copy_n(next, ring.size, ring.first);
      next += ring.size;
    }
  }
}

Shapes without_infinite(Shapes shapes) {
  std::size_t first = 0;
  while (first < shapes.size() && all_finite(shapes[first])) ++first;
  if (first == shapes.size()) return shapes;
  Shapes finite;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (all_finite(shapes[i])) finite.add_rings(shapes[i]);
    finite.end_shape();
  }
  return finite;
}

}  // namespace

OGRSpatialReference parse_crs(const std::string& definition, std::string_view place) {
  require_proj_database();
  const std::string text = (parse_code(definition) ? "EPSG:" : "") + std::string(trim(definition));
  constexpr std::array<const char*, 2> kOffline{"ALLOW_NETWORK_ACCESS=NO", nullptr};
  OGRSpatialReference crs;
  const bool parsed =
      !text.starts_with("/vsi") && crs.SetFromUserInput(text.c_str(), kOffline.data()) == OGRERR_NONE;
  // PROJ takes any part of a name for the whole: "foo" is Amersfoort.
  const bool is_name = text.find_first_of(":=[{.") == std::string::npos;
  if (!parsed || crs.GetName() == nullptr || (is_name && squeeze(crs.GetName()) != squeeze(text))) {
    fail_usage(
        "{}: {} is not a known CRS. Give a code such as EPSG:32618, WKT, a PROJ string or a .prj file.",
        place, in_quotes(definition));
  }
  crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return crs;
}

Crs::Crs(const OGRSpatialReference* crs) {
  require_proj_database();
  if (crs == nullptr || crs->IsEmpty() || (crs->IsGeographic() == 0 && crs->IsProjected() == 0)) return;
  const std::scoped_lock lock(crs_mutex);
  crs_.reset(crs->Clone(), [](OGRSpatialReference* own) { own->Release(); });
  name_ = crs->GetName() != nullptr ? crs->GetName() : "an unnamed CRS";
  geographic_ = crs->IsGeographic() != 0;
  unit_ = geographic_ ? crs->GetAngularUnits() : crs->GetLinearUnits();
  semi_major_axis_ = crs->GetSemiMajor();
  squared_eccentricity_ = crs->GetSquaredEccentricity();
}

bool Crs::in_degrees() const {
  return geographic_ && std::abs(unit_ * 180 / std::numbers::pi - 1) < 1e-9;
}

bool Crs::same_as(const Crs& other) const {
  if (crs_ == other.crs_) return true;
  if (!known() || !other.known()) return false;
  const std::scoped_lock lock(crs_mutex);
  const std::array<const char*, 2> options{"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", nullptr};
  return crs_->IsSame(other.crs_.get(), options.data()) != 0;
}

Crs Crs::geographic_base() const {
  const std::scoped_lock lock(crs_mutex);
  OGRSpatialReference base;
  base.CopyGeogCSFrom(crs_.get());
  base.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return Crs(&base);
}

double Crs::central_meridian() const {
  const std::scoped_lock lock(crs_mutex);
  return crs_->GetNormProjParm(SRS_PP_CENTRAL_MERIDIAN, crs_->GetNormProjParm(SRS_PP_LONGITUDE_OF_CENTER));
}

double Crs::prime_meridian() const {
  const std::scoped_lock lock(crs_mutex);
  return crs_->GetPrimeMeridian();
}

std::string Crs::wkt() const {
  if (!known()) return {};
  const std::scoped_lock lock(crs_mutex);
  const std::array<const char*, 2> options{"FORMAT=WKT2_2018", nullptr};
  char* text = nullptr;
  crs_->exportToWkt(&text, options.data());
  std::string wkt = text != nullptr ? text : "";
  CPLFree(text);
  return wkt;
}

void Transformation::Deleter::operator()(OGRCoordinateTransformation* transformation) const {
  OGRCoordinateTransformation::DestroyCT(transformation);
}

Transformation::Transformation(const Crs& from, const Crs& to) : from_(from) {
  if (!from.known() || !to.known() || from.same_as(to)) return;
  const std::scoped_lock lock(crs_mutex);
  const OGRSpatialReference source = without_heights(*from.crs_);
  const OGRSpatialReference target = without_heights(*to.crs_);
  // Forbidding PROJ to ignore the datum would make it use a shift outside its area instead.
  transformation_.reset(OGRCreateCoordinateTransformation(&source, &target));
  if (!transformation_) {
    fail("there is no transformation from {} to {} ({}). Check the CRS of both files.", from.name(),
         to.name(), gdal_message());
  }
}

Transformation::Transformation(const Transformation& other) : from_(other.from_) {
  if (other.identity()) return;
  const std::scoped_lock lock(crs_mutex);
  transformation_.reset(other.transformation_->Clone());
  if (!transformation_) fail("cannot set up a transformation ({}).", gdal_message());
}

void Transformation::apply(std::span<Point> points) {
  if (identity()) return;
  constexpr std::size_t kBatch = 1024;
  std::array<double, kBatch> x;
  std::array<double, kBatch> y;
  std::array<int, kBatch> done;
  for (; !points.empty(); points = points.subspan(std::min(kBatch, points.size()))) {
    const std::size_t count = std::min(kBatch, points.size());
    for (std::size_t i = 0; i < count; ++i) {
      x[i] = points[i].x;
      y[i] = points[i].y;
      done[i] = 0;
    }
    // The return value can be true although points failed.
    transformation_->Transform(static_cast<int>(count), x.data(), y.data(), nullptr, done.data());
    for (std::size_t i = 0; i < count; ++i) {
      const Point point{x[i], y[i]};
      points[i] = done[i] != 0 && point.finite() ? point : Point{Box::kInfinity, Box::kInfinity};
    }
  }
}

Shapes shapes_onto_grid(Shapes shapes, const Transformation& transformation, const Crs& to, const Grid& grid,
                        int workers) {
  if (!transformation.identity()) {
    shapes = ready_large_polygons(std::move(shapes), transformation.from(), to, grid);
    run_in_pieces(shapes.size(), workers, [&](std::size_t begin, std::size_t end) {
      const GdalScope scope;
      transform_shapes(shapes, begin, end, transformation);
    });
    shapes = without_infinite(std::move(shapes));
    if (to.in_degrees()) shapes = unwrap_short_edges(std::move(shapes));
  }
  if (to.in_degrees()) return wrap_longitudes(std::move(shapes), grid.extent());
  return shapes;
}

}  // namespace mapacc
