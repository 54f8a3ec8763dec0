#pragma once

#include <array>
#include <cstdint>
#include <vector>

class OGRFeature;
class OGRLayer;
class GDALDataset;

namespace mapacc {

/// The spatial index of a GeoPackage's layer, built from all its boxes at once. GDAL does so itself from 3.8
/// on. Before, it inserts them one by one, which takes longer than writing the features.
class PackedIndex {
 public:
  /// Whether it is faster than GDAL's own for so many features. The layer is then to be made without an
  /// index.
  static bool gains(std::size_t features);

  /// Once the feature has its id.
  void add(const OGRFeature& feature);
  /// Leaves any failure in GDAL's error state, and then tells false.
  [[nodiscard]] bool write(GDALDataset& package, OGRLayer& layer) &&;

  /// A feature, or a node of the level below, with its least and greatest x, and then y.
  struct Entry {
    std::int64_t id;
    std::array<float, 4> box;
  };

 private:
  std::vector<Entry> entries_;
};

}  // namespace mapacc
