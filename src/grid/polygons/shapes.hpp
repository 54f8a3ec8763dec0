#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "grid/raster/grid.hpp"

namespace mapacc {

/// A closed line, without its repeated last vertex.
struct Ring {
  Point* first = nullptr;
  std::uint32_t size = 0;
  bool outer = true;  ///< Starts a part; the holes of that part follow it.

  [[nodiscard]] std::span<Point> points() const { return {first, size}; }
};

/// The rings of a polygon or multipolygon. A point is one ring of one vertex, and no geometry is no ring.
using Shape = std::span<const Ring>;

inline bool is_point(Shape shape) {
  return shape.size() == 1 && shape[0].size == 1;
}

/// The first part of a shape that is not empty: an outer ring and its holes.
inline Shape first_part(Shape shape) {
  std::size_t rings = 1;
  while (rings < shape.size() && !shape[rings].outer) ++rings;
  return shape.first(rings);
}

inline std::size_t count_vertices(Shape rings) {
  std::size_t vertices = 0;
  for (const Ring& ring : rings) vertices += ring.size;
  return vertices;
}

Box bounds(Shape shape);

/// Many shapes in few allocations. Growth never moves the vertices, and so needs no second copy of them.
class Shapes {
 public:
  Shapes() = default;
  Shapes(Shapes&&) = default;
  Shapes& operator=(Shapes&&) = default;
  [[nodiscard]] Shapes clone() const;

  /// Adds a ring to the shape being built, and gives its vertices to fill in.
  std::span<Point> add_ring(std::size_t vertices, bool outer);
  void add_rings(Shape rings, double shift_x = 0);
  void append(Shapes more);
  /// Drops the rings added since the last shape ended.
  void discard_rings() { rings_.resize(ends_.empty() ? 0 : ends_.back()); }
  void end_shape() { ends_.push_back(static_cast<std::uint32_t>(rings_.size())); }
  /// Makes each part a shape of its own, and gives the shape that each was a part of.
  std::vector<std::uint32_t> split_into_parts();

  /// Calls `use(end)` with a growing `end`, up to the number of shapes. The room of those before `end` that
  /// it has cleared is given back after each call, so that vertices and what they become are not both held.
  void use_up(const std::function<void(std::size_t)>& use);
  /// Takes a shape's vertices away.
  void clear(std::size_t i) {
    for (std::size_t ring = first_ring(i); ring < ends_[i]; ++ring) rings_[ring].size = 0;
  }

  [[nodiscard]] std::size_t size() const { return ends_.size(); }
  Shape operator[](std::size_t i) const { return {rings_.data() + first_ring(i), ends_[i] - first_ring(i)}; }

 private:
  [[nodiscard]] std::size_t first_ring(std::size_t i) const { return i == 0 ? 0 : ends_[i - 1]; }

  std::vector<std::vector<Point>> chunks_;
  std::vector<Ring> rings_;
  std::vector<std::uint32_t> ends_;
};

}  // namespace mapacc
