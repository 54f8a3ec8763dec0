#include "io/vector/features.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <memory>

#include <ogr_geometry.h>

#include "base/message.hpp"
#include "base/number_text.hpp"
#include "grid/polygons/validity.hpp"
#include "grid/raster/parallel.hpp"
#include "io/files/gdal.hpp"
#include "io/vector/records.hpp"

namespace mapacc {
namespace {

constexpr std::size_t kMaxFeatures = 100'000'000;
constexpr std::size_t kMaxCheckedVertices = 50'000;  // GEOS can take time that grows with their square.

/// Takes one geometry apart: the rings of its polygons go straight to the shapes.
class Flattener {
 public:
  explicit Flattener(Shapes& shapes) : shapes_(shapes) {}

  std::set<std::uint32_t> types;  ///< Of the features that it has made, but for the empty ones.

  /// Adds the geometry's shapes, at least one, and tells what is wrong with it, if anything.
  std::optional<Exclusion> add(const OGRGeometry* geometry) {
    points_.clear();
    polygon_ = line_ = broken_ = false;
    if (geometry != nullptr) visit(*geometry);
    if (broken_) shapes_.discard_rings();
    if (polygon_ || !points_.empty() || (geometry != nullptr && geometry->IsEmpty() == 0)) {
      const OGRwkbGeometryType type = geometry->getGeometryType();
      types.insert(polygon_ || points_.empty() || wkbFlatten(type) == wkbPoint ? type : wkbPoint);
    }
    if (polygon_ || points_.empty()) {
      shapes_.end_shape();
      if (polygon_ && !broken_) return std::nullopt;
      return line_ ? Exclusion::kLine : Exclusion::kNoGeometry;
    }
    for (const Point point : points_) {
      shapes_.add_ring(1, true)[0] = point;
      shapes_.end_shape();
    }
    return std::nullopt;
  }

 private:
  void visit(const OGRGeometry& geometry) {
    const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
    if (type == wkbPolygon || type == wkbTriangle) {
      add_polygon(*geometry.toPolygon());
    } else if (geometry.IsEmpty() != 0) {
      return;
    } else if (type == wkbPoint) {
      const Point point{geometry.toPoint()->getX(), geometry.toPoint()->getY()};
      if (point.finite()) points_.push_back(point);
    } else if (type == wkbCurvePolygon) {
      constexpr double kDegreesPerStep = 1;  // Leaves a circle short by 0.005% of its area.
      visit(*std::unique_ptr<OGRGeometry>(geometry.getLinearGeometry(kDegreesPerStep)));
    } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
      for (const OGRGeometry* part : *geometry.toGeometryCollection()) visit(*part);
    } else if (OGR_GT_IsSubClassOf(type, wkbPolyhedralSurface) != 0) {
      for (const OGRPolygon* part : *geometry.toPolyhedralSurface()) visit(*part);
    } else {
      line_ = true;
    }
  }

  void add_polygon(const OGRPolygon& polygon) {
    bool outer = true;
    for (const OGRLinearRing* ring : polygon) {
      const int stored = ring->getNumPoints();
      vertices_.resize(stored);
      if (stored > 0) ring->getPoints(&vertices_[0].x, sizeof(Point), &vertices_[0].y, sizeof(Point));
      vertices_.erase(std::unique(vertices_.begin(), vertices_.end()), vertices_.end());
      if (vertices_.size() > 1 && vertices_.front() == vertices_.back()) vertices_.pop_back();
      if (vertices_.size() < 3 && outer) return;
      if (vertices_.size() < 3) continue;
      broken_ = broken_ || !std::ranges::all_of(vertices_, &Point::finite);
      std::ranges::copy(vertices_, shapes_.add_ring(vertices_.size(), outer).begin());
      polygon_ = true;
      outer = false;
    }
  }

  Shapes& shapes_;
  std::vector<Point> points_, vertices_;
  bool polygon_ = false, line_ = false, broken_ = false;
};

bool is_valid_to_geos(Shape shape) {
  if (count_vertices(shape) > kMaxCheckedVertices || !OGRGeometryFactory::haveGEOS()) return true;
  OGRMultiPolygon parts;
  for (const Ring& ring : shape) {
    if (ring.outer) parts.addGeometryDirectly(new OGRPolygon);
    OGRLinearRing line;
    line.setNumPoints(static_cast<int>(ring.size), FALSE);
    for (int i = 0; i < line.getNumPoints(); ++i) line.setPoint(i, ring.first[i].x, ring.first[i].y);
    line.closeRings();
    parts.getGeometryRef(parts.getNumGeometries() - 1)->addRing(&line);
  }
  return parts.IsValid() != 0;
}

/// Remembers the ids of short texts by their bytes. Most columns repeat a few codes, which are found again
/// faster so than by a hash and a comparison of strings.
class CodeCache {
 public:
  LabelId intern(std::string_view text, Labels& labels) {
    if (text.size() >= sizeof(std::uint64_t)) return labels.intern(text);
    std::uint64_t bytes = text.size();
    for (const unsigned char byte : text) bytes = bytes << 8 | byte;
    Entry& entry = entries_[hash_with(0, static_cast<std::int64_t>(bytes)) >> (64 - kBits)];
    if (entry.bytes != bytes) entry = {bytes, labels.intern(text)};
    return entry.id;
  }

 private:
  static constexpr int kBits = 9;
  struct Entry {
    std::uint64_t bytes = 0;
    LabelId id = kNoLabel;
  };
  std::array<Entry, 1 << kBits> entries_;
};

/// Takes back each row of a table that is like an earlier one, and counts it as a copy of that.
class RowFolder {
 public:
  void fold_last(Features& features) {
    const auto last = static_cast<std::uint32_t>(features.size() - 1);
    std::uint64_t hash = 1;
    for (const TextColumn& column : features.texts) hash = hash_with(hash, column.values[last]);
    const std::uint32_t first = firsts_.find_or_add(hash, last, [&](std::uint32_t other) {
      return features.excluded[other] == features.excluded[last] &&
             std::ranges::all_of(features.texts, [&](const TextColumn& column) {
               return column.values[other] == column.values[last];
             });
    });
    if (first == last) return features.copies.push_back(1);
    ++features.copies[first];
    features.excluded.pop_back();
    for (TextColumn& column : features.texts) column.values.pop_back();
  }

 private:
  PositionIndex firsts_;
};

Features read_part(Records& records, const FeatureFields& fields, const Execution& execution) {
  Features features;
  features.texts.resize(fields.texts.size());
  features.numbers.resize(fields.numbers.size());
  Flattener flattener(features.shapes);
  std::vector<CodeCache> caches(fields.texts.size());
  RowFolder folder;
  std::size_t read = 0;
  while (const OGRFeature* record = records.next()) {
    std::optional<Exclusion> excluded;
    if (fields.geometry) excluded = flattener.add(record->GetGeometryRef());
    const bool selected = records.selected();
    if (!selected) excluded = Exclusion::kFiltered;
    const std::size_t size = fields.geometry ? features.shapes.size() : features.size() + 1;
    for (std::size_t i = features.size(); i < features.shapes.size() && !excluded; ++i) {
      const Box box = bounds(features.shapes[i]);
      features.extent.add(box.min);
      features.extent.add(box.max);
    }
    const std::size_t first = features.size();
    while (features.size() < size) features.excluded.push_back(excluded);
    for (std::size_t i = 0; i < fields.texts.size(); ++i) {
      TextColumn& column = features.texts[i];
      const LabelId id = selected ? caches[i].intern(records.text(fields.texts[i]), column.labels) : kNoLabel;
      while (column.values.size() < size) column.values.push_back(id);
    }
    for (std::size_t i = 0; i < fields.numbers.size(); ++i) {
      std::optional<double> number;
      if (selected) number = records.number(fields.numbers[i]);
      if (!selected && fields.numbers_of_filtered)
        number = number_readings(records.text(fields.numbers[i])).either();
      features.numbers[i].resize(size, number.value_or(kUndefined));
    }
    const bool keeps_place = selected && fields.keeps_place && fields.keeps_place(features.numbers);
    for (std::size_t i = first; keeps_place && i < size; ++i)
      features.places.emplace_hint(features.places.end(), i, records.place());
    if (fields.alike_as_one) folder.fold_last(features);
    if (std::max(size, read) > kMaxFeatures) {
      fail("{}: has more than {} features, which is the limit. Rasterise it, or split it.", records.path(),
           kMaxFeatures);
    }
    if (++read % 65536 == 0 && execution.progress && !execution.progress(0)) throw Cancelled();
  }
  features.geometry_types = std::move(flattener.types);
  return features;
}

template <class T>
void append_all(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

void append_part(Features& features, Features part) {
  if (!part.extent.empty()) {
    features.extent.add(part.extent.min);
    features.extent.add(part.extent.max);
  }
  features.shapes.append(std::move(part.shapes));
  features.geometry_types.merge(part.geometry_types);
  for (auto& [feature, place] : part.places)
    features.places.emplace(features.size() + feature, std::move(place));
  append_all(features.excluded, part.excluded);
  append_all(features.copies, part.copies);
  for (std::size_t i = 0; i < part.numbers.size(); ++i) append_all(features.numbers[i], part.numbers[i]);
  for (std::size_t i = 0; i < part.texts.size(); ++i) {
    TextColumn& column = features.texts[i];
    std::vector<LabelId> ids;
    for (const std::string& text : part.texts[i].labels.texts()) ids.push_back(column.labels.intern(text));
    for (const LabelId id : part.texts[i].values)
      column.values.push_back(id == kNoLabel ? kNoLabel : ids[id]);
  }
}

}  // namespace

Features read_features(Records& records, const FeatureFields& fields, const Execution& execution) {
  const int workers = worker_count(execution.threads);
  const std::vector<Records::Opener> openers = records.split(workers);
  std::vector<std::unique_ptr<Records>> readers(openers.size());
  std::vector<Features> parts(std::max<std::size_t>(readers.size(), 1));
  run_tasks(parts.size(), workers, [&](int, std::size_t i) {
    const GdalScope scope;
    if (!readers.empty()) readers[i] = openers[i]();
    parts[i] = read_part(readers.empty() ? records : *readers[i], fields, i == 0 ? execution : Execution());
  });
  if (!readers.empty()) records.check_parts(readers);
  Features features = std::move(parts[0]);
  for (std::size_t i = 1; i < parts.size(); ++i) append_part(features, std::move(parts[i]));
  features.path = records.path();
  if (fields.geometry) features.crs = Crs(records.crs());
  return features;
}

Features shapes_of(const Features& all, std::span<const std::uint32_t> positions) {
  Features some{all.path, all.crs, all.extent};
  for (const std::uint32_t i : positions) {
    some.shapes.add_rings(all.shapes[i]);
    some.shapes.end_shape();
    some.excluded.push_back(all.excluded[i]);
  }
  return some;
}

std::vector<Point> points_counted_apart(const OGRGeometry* geometry) {
  if (geometry == nullptr) return {};
  const OGRwkbGeometryType type = wkbFlatten(geometry->getGeometryType());
  if (type != wkbMultiPoint && type != wkbGeometryCollection) return {};
  Shapes shapes;
  Flattener(shapes).add(geometry);
  std::vector<Point> points;
  for (std::size_t i = 0; i < shapes.size() && is_point(shapes[i]); ++i)
    points.push_back(*shapes[i][0].first);
  return points;
}

std::uint64_t count_invalid_polygons(const Features& features, int workers) {
  std::atomic<std::uint64_t> invalid = 0;
  run_in_pieces(features.shapes.size(), workers, [&](std::size_t begin, std::size_t end) {
    const GdalScope scope;
    for (std::size_t i = begin; i < end; ++i) {
      const Shape shape = features.shapes[i];
      if (features.excluded[i] || is_point(shape) || is_plainly_valid(shape)) continue;
      if (!is_valid_to_geos(shape)) ++invalid;
    }
  });
  return invalid;
}

}  // namespace mapacc
