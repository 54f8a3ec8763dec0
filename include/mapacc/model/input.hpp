#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "mapacc/model/legend.hpp"

namespace mapacc {

enum class PixelType { kUInt8, kInt8, kUInt16, kInt16, kUInt32, kInt32, kUInt64, kInt64, kFloat32, kFloat64 };

std::size_t bytes_per_pixel(PixelType type);

/// What a raster file would say of itself.
struct RasterInfo {
  struct Band {
    std::string description;  ///< Such as the class that it scores.
    double scale = 1, offset = 0;
    std::string unit;
  };

  std::string name = "raster";  ///< For messages and results, in place of a path.
  int width = 0, height = 0;
  PixelType type = PixelType::kUInt8;
  std::vector<Band> bands = std::vector<Band>(1);
  std::optional<std::array<double, 6>> transform;  ///< GDAL's geotransform; none without georeferencing.
  std::string crs;                                 ///< "EPSG:32633", WKT or a PROJ string; or empty.
  std::optional<double> nodata;
  Legend legend;
  bool masked = false;                        ///< RasterSource::mask() tells of further pixels without data.
  int block_width = 256, block_height = 256;  ///< What is cheapest to read at once.
};

/// A raster whose pixels the caller holds or makes. Only the windows that a job needs are asked for.
class RasterSource {
 public:
  explicit RasterSource(RasterInfo info) : info_(std::move(info)) {}
  virtual ~RasterSource() = default;

  [[nodiscard]] const RasterInfo& info() const { return info_; }
  /// Writes a window of a band, counted from 0, row by row to `pixels`. Several threads call it at once.
  virtual void read(int band, int left, int top, int width, int height, std::byte* pixels) const = 0;
  /// For a masked raster: of a byte for each pixel of the window, sets to 0 those where the band has no data.
  virtual void mask(int /*band*/, int /*left*/, int /*top*/, int /*width*/, int /*height*/,
                    std::byte* /*valid*/) const {}

 private:
  RasterInfo info_;
};

/// A view of pixels in memory: band by band, and row by row within each.
class RasterArray final : public RasterSource {
 public:
  /// Throws UsageError unless there are as many bytes as `info` says.
  RasterArray(RasterInfo info, std::span<const std::byte> pixels);
  void read(int band, int left, int top, int width, int height, std::byte* pixels) const override;

 private:
  std::span<const std::byte> pixels_;
};

/// A vector layer or a table, in memory. All its columns have one length.
struct FeatureTable {
  /// Few texts that repeat: the position of each value among them, or -1 where it is missing.
  struct Categories {
    std::vector<std::int32_t> positions;
    std::vector<std::string> texts;

    [[nodiscard]] std::size_t size() const { return positions.size(); }
    std::string_view operator[](std::size_t row) const {
      return positions[row] < 0 ? std::string_view() : texts.at(positions[row]);
    }
  };

  struct Field {
    std::string name;
    /// NaN or empty where missing.
    std::variant<std::vector<double>, std::vector<std::int64_t>, std::vector<std::string>, Categories> values;

    [[nodiscard]] std::size_t size() const;
    /// As a sheet would hold it.
    [[nodiscard]] std::string text(std::size_t row) const;
  };

  std::string name = "features";  ///< For messages and results, in place of a path.
  std::string crs;                ///< As in RasterInfo.
  std::vector<Field> fields;
  std::vector<std::array<double, 2>> points;  ///< x and y; or none, and then
  std::vector<std::string> geometries;        ///< each as WKB or WKT; or neither, for a plain table.

  [[nodiscard]] bool has_geometry() const { return !points.empty() || !geometries.empty(); }
  /// The number of features. Throws unless all columns have it.
  [[nodiscard]] std::size_t size() const;
};

struct InputList;

/// A file, by its path, or data in memory, which outlive the call that they are given to.
struct Input {
  Input() = default;
  template <class Path>
    requires std::convertible_to<Path, std::string> || std::convertible_to<Path, std::string_view>
  Input(const Path& path) : name(path) {}
  Input(const RasterSource& source) : name(source.info().name), raster(&source) {}
  Input(const FeatureTable& table) : name(table.name), features(&table) {}

  /// Several layers or tables as one reference. One alone stays as it is, and none gives an empty input.
  static Input joined(const InputList& inputs);

  [[nodiscard]] bool is_file() const { return raster == nullptr && features == nullptr && parts.empty(); }
  [[nodiscard]] bool empty() const { return is_file() && name.empty(); }
  /// Each part, or else itself.
  [[nodiscard]] std::vector<Input> each() const;
  /// The same text for the same input, and for no other: data in memory may share a name.
  [[nodiscard]] std::string key() const;
  bool operator==(const Input& other) const { return key() == other.key(); }

  std::string name;
  const RasterSource* raster = nullptr;
  const FeatureTable* features = nullptr;
  std::vector<Input> parts;
};

/// From a list in braces, or any range of paths or sources.
struct InputList : std::vector<Input> {
  InputList(std::initializer_list<Input> inputs) : vector(inputs) {}
  template <std::ranges::range Range>
  InputList(const Range& inputs) : vector(std::begin(inputs), std::end(inputs)) {}
};

}  // namespace mapacc
