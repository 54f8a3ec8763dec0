#include "grid/polygons/shapes.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace mapacc {
namespace {

/// Moves the vertices that the rings of a chunk still have to a smaller one, where that saves a quarter.
void shrink(std::vector<Point>& chunk, std::span<Ring> rings) {
  const std::size_t left = count_vertices(rings);
  if (left > chunk.size() / 4 * 3) return;
  std::vector<Point> smaller(left);
  Point* next = smaller.data();
  for (Ring& ring : rings) {
    std::ranges::copy(ring.points(), next);
    ring.first = std::exchange(next, next + ring.size);
  }
  chunk = std::move(smaller);
}

}  // namespace

Box bounds(Shape shape) {
  Box box;
  for (const Ring& ring : shape) {
    for (const Point point : ring.points()) box.add(point);
  }
  return box;
}

Shapes Shapes::clone() const {
  Shapes copy;
  for (std::size_t i = 0; i < size(); ++i) {
    copy.add_rings((*this)[i]);
    copy.end_shape();
  }
  return copy;
}

std::span<Point> Shapes::add_ring(std::size_t vertices, bool outer) {
  // Chunks soon grow large, as only those does an allocator hand back to the system when they are freed.
  const std::size_t chunk_size = chunks_.size() < 8 ? 4096 : std::size_t{1} << 19;
  if (chunks_.empty() || chunks_.back().size() + vertices > chunks_.back().capacity()) {
    chunks_.emplace_back().reserve(std::max(vertices, chunk_size));
  }
  std::vector<Point>& chunk = chunks_.back();
  chunk.resize(chunk.size() + vertices);
  rings_.push_back({chunk.data() + chunk.size() - vertices, static_cast<std::uint32_t>(vertices), outer});
  return rings_.back().points();
}

void Shapes::append(Shapes more) {
  for (const std::uint32_t end : more.ends_) ends_.push_back(static_cast<std::uint32_t>(rings_.size()) + end);
  rings_.insert(rings_.end(), more.rings_.begin(), more.rings_.end());
  std::ranges::move(more.chunks_, std::back_inserter(chunks_));
}

std::vector<std::uint32_t> Shapes::split_into_parts() {
  std::vector<std::uint32_t> ends, wholes;
  for (std::uint32_t i = 0, end = 0; i < size(); ++i) {
    while (end < ends_[i]) {
      end += first_part(Shape(rings_).subspan(end, ends_[i] - end)).size();
      ends.push_back(end);
      wholes.push_back(i);
    }
  }
  ends_ = std::move(ends);
  return wholes;
}

void Shapes::use_up(const std::function<void(std::size_t)>& use) {
  auto next = rings_.begin();
  for (std::vector<Point>& chunk : chunks_) {
    const auto in_chunk = [&](const Ring& ring) {
      return !std::less()(ring.first, chunk.data()) && std::less()(ring.first, chunk.data() + chunk.size());
    };
    const std::span rings(next, std::partition_point(next, rings_.end(), in_chunk));
    if (rings.empty()) continue;
    next += std::ssize(rings);
    use(std::ranges::lower_bound(ends_, next - rings_.begin()) - ends_.begin() + 1);
    shrink(chunk, rings);
  }
  use(size());
}

void Shapes::add_rings(Shape rings, double shift_x) {
  for (const Ring& ring : rings) {
    std::ranges::transform(ring.points(), add_ring(ring.size, ring.outer).begin(),
                           [&](Point p) { return Point{p.x + shift_x, p.y}; });
  }
}

}  // namespace mapacc
