#include "grid/polygons/filler.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace mapacc {
namespace {

constexpr std::size_t kShortRing = 64;

int ceil_within(double value, int low, int high) {
  return -floor_within(-value, -high, -low);
}

/// Where the line at `y` crosses the rings of a part, from left to right, after `project` on each vertex.
template <class Project>
void find_crossings(Shape part, double y, Project project, std::vector<double>& xs) {
  xs.clear();
  for (const Ring& ring : part) {
    // Only the few vertices at a crossing need their x.
    const Point* previous = &ring.points().back();
    bool was_above = project(*previous).y <= y;
    for (const Point& vertex : ring.points()) {
      const bool above = project(vertex).y <= y;
      if (std::exchange(was_above, above) != above) {
        const Point a = project(*previous), b = project(vertex);
        xs.push_back(a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x));
      }
      previous = &vertex;
    }
  }
  std::erase_if(xs, [](double x) { return std::isnan(x); });
  std::ranges::sort(xs);
}

}  // namespace

SpanFiller::SpanFiller(const Grid& grid, PixelRule rule)
    : grid_(grid),
      rule_(rule),
      row_gradient_{-grid.transform[4] / grid.determinant(), grid.transform[1] / grid.determinant()} {}

void SpanFiller::fill(Shape shape, std::uint32_t index, const Window& clip, std::vector<Span>& spans) {
  edges_.clear();
  parts_.clear();
  Box whole;
  while (!shape.empty()) {
    const Shape part = first_part(shape);
    shape = shape.subspan(part.size());
    Box box;
    for (const Ring& ring : part) {
      ring.size <= kShortRing ? collect_all_edges(ring, box) : collect_edges(ring, clip, box);
    }
    if (box.empty()) continue;
    parts_.push_back({edges_.size(), box});
    whole.add(box.min);
    whole.add(box.max);
  }
  box_ = window_around(whole, clip);
  if (box_.empty()) return;

  words_ = box_.width() / 64 + 1;
  const std::size_t size = words_ * box_.height();
  if (const std::size_t with_spare_rows = size + kSpareRows * words_; crossings_.size() < with_spare_rows)
    crossings_.resize(with_spare_rows);
  if (inside_.size() < size) {
    inside_.resize(size);
    if (rule_ != PixelRule::kCentre) outline_.resize(size);
  }
  // The crossings of a lone part are already where its spans begin and end.
  const bool combines = parts_.size() > 1 || rule_ != PixelRule::kCentre;
  std::size_t edge = 0;
  for (const Part& part : parts_) {
    const Window window = window_around(part.box, box_);
    const std::span<const Edge> edges(edges_.data() + edge, part.edges_end - edge);
    edge = part.edges_end;
    if (window.empty()) continue;
    toggle_crossings(edges, window, row_of(crossings_, window.top), box_.left, words_);
    for (std::size_t i = 0; i < edges.size() && rule_ != PixelRule::kCentre; ++i) mark_outline(edges[i]);
    if (combines) merge_part(window);
  }
  if (combines) cross_inside();
  emit(index, spans);
}

// Keeps the edges that reach the rows of `clip`, and grows `box` by what they cover there.
void SpanFiller::collect_edges(const Ring& ring, const Window& clip, Box& box) {
  const double above = clip.top - 1.0;
  const double below = clip.bottom + 1.0;
  const auto side = [&](Point p) {
    const double row =
        (p.x - grid_.transform[0]) * row_gradient_.x + (p.y - grid_.transform[3]) * row_gradient_.y;
    return static_cast<int>(row > below) - static_cast<int>(row < above);
  };
  Point previous = ring.points().back();
  int previous_side = side(previous);
  for (const Point vertex : ring.points()) {
    const int vertex_side = side(vertex);
    if (vertex_side == 0 || vertex_side != previous_side) {
      const Edge& edge = edges_.emplace_back(Edge::between(grid_.to_pixel(previous), grid_.to_pixel(vertex)));
      if ((vertex_side == 0 && previous_side == 0) || edge.top.y == edge.bottom.y) {
        box.add(edge.top);
        box.add(edge.bottom);
      } else {
        for (const double limit : {above, below}) {
          const double y = std::clamp(limit, edge.top.y, edge.bottom.y);
          box.add({edge.x_at(y), y});
        }
      }
    }
    previous = vertex;
    previous_side = vertex_side;
  }
}

// The same for a ring so short that sifting its edges would cost more than it saves.
void SpanFiller::collect_all_edges(const Ring& ring, Box& box) {
  const Grid grid = grid_;
  Box grown = box;
  corners_.resize(kShortRing + 1);
  for (std::size_t i = 0; i < ring.size; ++i) {
    const Point corner = grid.to_pixel(ring.first[i]);
    corners_[i] = corner;
    grown.add(corner);
  }
  corners_[ring.size] = corners_[0];
  for (std::size_t i = 0; i < ring.size; ++i) edges_.push_back(Edge::between(corners_[i], corners_[i + 1]));
  box = grown;
}

// Marks the pixels whose interior the edge passes through; an edge along their sides marks none.
void SpanFiller::mark_outline(const Edge& edge) {
  const int first = floor_within(edge.top.y, box_.top, box_.bottom);
  const int last = ceil_within(edge.bottom.y, box_.top, box_.bottom);
  for (int row = first; row < last; ++row) {
    const double enters = edge.top.y >= row ? edge.top.x : edge.x_at(row);
    const double leaves = edge.bottom.y <= row + 1.0 ? edge.bottom.x : edge.x_at(row + 1.0);
    const int begin = floor_within(std::min(enters, leaves), box_.left, box_.right) - box_.left;
    const int end = ceil_within(std::max(enters, leaves), box_.left, box_.right) - box_.left;
    std::uint64_t* bits = row_of(outline_, row);
    for_each_word(begin, end, [&](std::size_t word, std::uint64_t mask) { bits[word] |= mask; });
  }
}

void SpanFiller::merge_part(const Window& part) {
  const std::size_t first = (part.left - box_.left) / 64;
  const std::size_t last = (part.right - box_.left) / 64;
  for (int row = part.top; row < part.bottom; ++row) {
    std::uint64_t* crossings = row_of(crossings_, row);
    std::uint64_t* inside = row_of(inside_, row);
    std::uint64_t carry = 0;
    for (std::size_t word = first; word <= last; ++word) {
      const std::uint64_t filled = running_parity(std::exchange(crossings[word], 0)) ^ carry;
      inside[word] |= filled;
      carry = 0 - (filled >> 63);
    }
  }
}

// Turns the pixels that the parts take together, under the rule, back into crossings.
void SpanFiller::cross_inside() {
  std::uint64_t carry = 0;  // 0 at the end of each row, which is its spare column.
  for (std::size_t word = 0; word < words_ * box_.height(); ++word) {
    std::uint64_t bits = std::exchange(inside_[word], 0);
    if (rule_ == PixelRule::kTouched) bits |= std::exchange(outline_[word], 0);
    if (rule_ == PixelRule::kInside) bits &= ~std::exchange(outline_[word], 0);
    crossings_[word] = bits ^ ((bits << 1) | std::exchange(carry, bits >> 63));
  }
}

void SpanFiller::emit(std::uint32_t index, std::vector<Span>& spans) {
  const Window box = box_;
  const std::size_t words = words_;
  std::uint64_t* crossings = crossings_.data();
  for (int row = box.top; row < box.bottom; ++row) {
    bool open = false;
    int begin = 0;
    for (std::size_t word = 0; word < words; ++word) {
      for (std::uint64_t bits = std::exchange(*crossings++, 0); bits != 0; bits &= bits - 1) {
        const int column = box.left + static_cast<int>(word * 64) + std::countr_zero(bits);
        if (open) spans.push_back({row, begin, column, {index, Claim::kOwn}});
        begin = column;
        open = !open;
      }
    }
  }
}

bool holds_centre_in_middle_row(Shape shape, const Grid& grid, const Box& pixel_box) {
  thread_local std::vector<double> xs;
  const double y = std::floor((pixel_box.min.y + pixel_box.max.y) / 2) + 0.5;
  find_crossings(first_part(shape), y, [&](Point p) { return grid.to_pixel(p); }, xs);
  for (std::size_t i = 1; i < xs.size(); i += 2) {
    if (xs[i] - xs[i - 1] > 1.001) return true;
  }
  return false;
}

std::optional<Point> interior_point(Shape shape) {
  thread_local std::vector<double> xs;
  std::optional<Point> best;
  double widest = 0;
  while (!shape.empty()) {
    const Shape part = first_part(shape);
    shape = shape.subspan(part.size());
    const Box box = bounds(part);
    // The second line is for a bow tie, whose knot may lie on the first.
    for (const double share : {0.5, 0.3}) {
      const double y = box.min.y + share * box.height();
      find_crossings(part, y, [](Point p) { return p; }, xs);
      for (std::size_t i = 1; i < xs.size(); i += 2) {
        // Narrower than this is rounding error on a ring that runs back along itself.
        const double width = xs[i] - xs[i - 1];
        if (width <= std::max(widest, 1e-14 * std::abs(xs[i]))) continue;
        widest = width;
        best = Point{(xs[i] + xs[i - 1]) / 2, y};
      }
      if (best) break;
    }
  }
  return best;
}

}  // namespace mapacc
