// numpy arrays as the library's rasters.

#include <cstring>

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include "bindings.hpp"
#include "mapacc/model/input.hpp"
#include "mapacc/workflow/raster_legend.hpp"

namespace mapacc::python {
namespace {

/// For the dtypes that _rasters.py lets through.
PixelType pixel_type_of(const py::dtype& type) {
  using enum PixelType;
  const bool is_signed = type.kind() == 'i';
  if (type.kind() == 'f') return type.itemsize() == 4 ? kFloat32 : kFloat64;
  if (type.itemsize() == 1) return is_signed ? kInt8 : kUInt8;
  if (type.itemsize() == 2) return is_signed ? kInt16 : kUInt16;
  if (type.itemsize() == 4) return is_signed ? kInt32 : kUInt32;
  return is_signed ? kInt64 : kUInt64;
}

struct Place {
  int band, left, top, width, height;
};

/// A view of an array of bands, rows and columns, which needs no GIL.
class Strided {
 public:
  explicit Strided(const py::array& array)
      : data_(static_cast<const std::byte*>(array.data())),
        steps_{array.strides(0), array.strides(1), array.strides(2)},
        bytes_(array.itemsize()),
        boolean_(array.dtype().kind() == 'b') {}

  [[nodiscard]] bool is_transposed() const { return std::abs(steps_[1]) < std::abs(steps_[2]); }

  void copy(const Place& place, std::byte* to) const {
    if (boolean_) {
      // True need not be stored as 1: Pillow gives 255.
      for_each<1>(place, to,
                  [](const std::byte* from, std::byte* own) { *own = std::byte{*from != std::byte{}}; });
    } else if (steps_[2] == bytes_) {
      for (int y = 0; y < place.height; ++y, to += bytes_ * place.width)
        std::memcpy(to, row(place, y), bytes_ * place.width);
    } else {
      bytes_ == 1   ? gather<1>(place, to)
      : bytes_ == 2 ? gather<2>(place, to)
      : bytes_ == 4 ? gather<4>(place, to)
                    : gather<8>(place, to);
    }
  }

  /// For an array that is true where data is missing.
  void clear_missing(const Place& place, std::byte* valid) const {
    for_each<1>(place, valid,
                [](const std::byte* from, std::byte* own) { *own &= std::byte{*from == std::byte{}}; });
  }

 private:
  [[nodiscard]] const std::byte* row(const Place& place, int y) const {
    return data_ + place.band * steps_[0] + (place.top + y) * steps_[1] + place.left * steps_[2];
  }

  template <py::ssize_t kBytes>
  void gather(const Place& place, std::byte* to) const {
    for_each<kBytes>(place, to,
                     [](const std::byte* from, std::byte* own) { std::memcpy(own, from, kBytes); });
  }

  /// In a transposed array, it takes some rows at a time: they share their lines of the cache.
  template <py::ssize_t kBytes>
  void for_each(const Place& place, std::byte* to, const auto& visit) const {
    const py::ssize_t width = place.width;
    const auto [band_step, down, across] = steps_;
    const int strip = is_transposed() ? 16 : 1;
    for (int top = 0; top < place.height; top += strip, to += kBytes * width * strip) {
      const std::byte* const from = row(place, top);
      const py::ssize_t rows = std::min(strip, place.height - top);
      if (rows == 1 && across == kBytes) {
        for (py::ssize_t x = 0; x < width; ++x) visit(from + x * kBytes, to + x * kBytes);
        continue;
      }
      for (py::ssize_t x = 0; x < width; ++x) {
        for (py::ssize_t y = 0; y < rows; ++y)
          visit(from + x * across + y * down, to + (y * width + x) * kBytes);
      }
    }
  }

  const std::byte* data_;
  std::array<py::ssize_t, 3> steps_;
  py::ssize_t bytes_;
  bool boolean_;
};

void require_shape(const py::array& array, std::size_t bands, int width, int height) {
  if (array.ndim() != 3 || array.shape(0) != static_cast<py::ssize_t>(bands) || array.shape(1) != height ||
      array.shape(2) != width)
    throw py::value_error("an array has another shape than it promised");
}

class ArrayRaster final : public RasterSource {
 public:
  ArrayRaster(RasterInfo described, py::array pixels, std::optional<py::array> missing)
      : RasterSource(completed(std::move(described), pixels, missing)),
        pixels_(pixels),
        missing_(missing.value_or(pixels)),
        owners_{std::move(pixels), std::move(missing)} {}

  void read(int band, int left, int top, int width, int height, std::byte* pixels) const override {
    pixels_.copy({band, left, top, width, height}, pixels);
  }
  void mask(int band, int left, int top, int width, int height, std::byte* valid) const override {
    missing_.clear_missing({band, left, top, width, height}, valid);
  }

 private:
  static RasterInfo completed(RasterInfo info, const py::array& pixels,
                              const std::optional<py::array>& missing) {
    require_shape(pixels, info.bands.size(), info.width, info.height);
    if (missing) require_shape(*missing, info.bands.size(), info.width, info.height);
    info.type = pixel_type_of(pixels.dtype());
    info.masked = missing.has_value();
    // Memory is read fastest in long stretches.
    if (!Strided(pixels).is_transposed()) {
      info.block_width = 4096;
      info.block_height = 1;
    }
    return info;
  }

  Strided pixels_, missing_;
  std::pair<py::array, std::optional<py::array>> owners_;
};

/// Asks Python for each window, and holds the GIL for no longer than that takes.
class LazyRaster final : public RasterSource {
 public:
  LazyRaster(RasterInfo described, const py::dtype& type, py::function fetch)
      : RasterSource(with_type(std::move(described), type)), fetch_(std::move(fetch)) {}

  void read(int band, int left, int top, int width, int height, std::byte* pixels) const override {
    const py::gil_scoped_acquire gil;
    const py::array array = fetched({band, left, top, width, height}, false);
    if (pixel_type_of(array.dtype()) != info().type)
      throw py::value_error("an array has another type than it promised");
    Strided(array).copy({0, 0, 0, width, height}, pixels);
  }
  void mask(int band, int left, int top, int width, int height, std::byte* valid) const override {
    const py::gil_scoped_acquire gil;
    const py::array array = fetched({band, left, top, width, height}, true);
    Strided(array).clear_missing({0, 0, 0, width, height}, valid);
  }

 private:
  static RasterInfo with_type(RasterInfo info, const py::dtype& type) {
    info.type = pixel_type_of(type);
    return info;
  }

  [[nodiscard]] py::array fetched(const Place& place, bool mask) const {
    py::array array = fetch_(place.band, place.left, place.top, place.width, place.height, mask);
    require_shape(array, 1, place.width, place.height);
    return array;
  }

  py::function fetch_;
};

}  // namespace

void bind_rasters(py::module_& module) {
  py::class_<RasterInfo>(module, "RasterInfo")
      .def(py::init(
          [](std::string name, int width, int height) { return RasterInfo{std::move(name), width, height}; }))
      .def("set_bands",
           [](RasterInfo& info,
              const std::vector<std::tuple<std::string, double, double, std::string>>& bands) {
             info.bands.clear();
             for (const auto& [description, scale, offset, unit] : bands)
               info.bands.push_back({description, scale, offset, unit});
           })
      .def("take_legend",
           [](RasterInfo& info, const std::string& path) { info.legend = legend_of_raster(path); })
      .def_readwrite("transform", &RasterInfo::transform)
      .def_readwrite("crs", &RasterInfo::crs)
      .def_readwrite("nodata", &RasterInfo::nodata)
      .def_readwrite("masked", &RasterInfo::masked)
      .def_readwrite("block_width", &RasterInfo::block_width)
      .def_readwrite("block_height", &RasterInfo::block_height);
  const py::class_<RasterSource> source(module, "RasterSource");
  py::class_<ArrayRaster, RasterSource>(module, "ArrayRaster")
      .def(py::init<RasterInfo, py::array, std::optional<py::array>>());
  py::class_<LazyRaster, RasterSource>(module, "LazyRaster")
      .def(py::init<RasterInfo, const py::dtype&, py::function>());
}

}  // namespace mapacc::python
