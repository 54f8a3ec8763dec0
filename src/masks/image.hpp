#pragma once

#include <deque>

#include "io/raster/raster_reader.hpp"
#include "mapacc/model/images.hpp"
#include "masks/shades.hpp"

namespace mapacc {

/// One mask of an image, open.
class Mask {
 public:
  /// Throws where it is no raster of classes or colours, or is lossy.
  Mask(const Input& input, Axis side, const ReadingRules& rules);
  Mask(const Mask&) = delete;
  Mask& operator=(const Mask&) = delete;

  [[nodiscard]] const Raster& raster() const { return raster_; }
  [[nodiscard]] Legend legend() const;
  std::span<const Plane> read(const Window& window) { return reader_.read(window); }
  /// From a raw value of each plane.
  [[nodiscard]] Shade shade(std::span<const std::uint64_t> values) const;

 private:
  std::shared_ptr<GDALDataset> dataset_;
  Raster raster_;
  RasterReader reader_;
  std::vector<Colour> palette_;
  int bits_ = 8;
};

/// The masks of one image: each model's, and then the label.
class Image {
 public:
  Image(const ImageFiles& files, const ReadingRules& rules) : Image(files.maps, files.reference, rules) {}
  Image(const InputList& maps, const Input& label, const ReadingRules& rules);

  [[nodiscard]] const std::deque<Mask>& masks() const { return masks_; }
  [[nodiscard]] const Grid& grid() const { return masks_.back().raster().grid; }
  /// Why its masks cannot be compared pixel by pixel; empty where they can, as all that follows needs.
  [[nodiscard]] std::string misfit() const;

  /// The width of each plane of all masks.
  [[nodiscard]] std::vector<std::size_t> plane_bytes() const;
  /// Gives those planes in strips from the top, so that a large image takes no more memory than a small one.
  void read(const std::function<void(std::span<const Plane>, const Window&)>& visit);
  /// What one mask shows, from a raw value of each of those planes.
  [[nodiscard]] Shade shade(std::size_t mask, std::span<const std::uint64_t> values) const;
  /// Calls `visit(column, row, values)` for every `step`th pixel of every `step`th row.
  void for_each_pixel(int step, const std::function<void(int, int, std::span<const std::uint64_t>)>& visit);

 private:
  std::deque<Mask> masks_;
  bool by_pixel_;  ///< The user has said that the masks match, whatever their georeferencing.
};

}  // namespace mapacc
