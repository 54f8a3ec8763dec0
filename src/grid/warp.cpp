#include "grid/warp.hpp"

#include <algorithm>
#include <cmath>

namespace mapacc {
namespace {

constexpr double kFixedOne = 0x1p40;
constexpr double kLargestError = 1e-4;
constexpr double kFarthest = 1 << 28;
constexpr std::size_t kLargestSource = std::size_t{1} << 22;

/// The parabola through a, b and c at 0, 1/2 and 1.
double parabola(double a, double b, double c, double t) {
  return a + t * (4 * b - 3 * a - c + t * 2 * (a - 2 * b + c));
}

Point parabola(Point a, Point b, Point c, double t) {
  return {parabola(a.x, b.x, c.x, t), parabola(a.y, b.y, c.y, t)};
}

/// Steps along a parabola in fixed point, with two additions a step.
struct Stepper {
  std::int64_t value, step, bend;

  Stepper(double a, double b, double c, int steps) {
    const double h = 1.0 / steps;
    const double quadratic = 2 * (a - 2 * b + c) * h * h;
    value = std::llround(parabola(a, b, c, h / 2) * kFixedOne);
    step = std::llround(((4 * b - 3 * a - c) * h + 2 * quadratic) * kFixedOne);
    bend = std::llround(2 * quadratic * kFixedOne);
  }
  void advance() {
    value += step;
    step += bend;
  }
};

}  // namespace

std::array<Point, 3> Warp::row_nodes(double down) const {
  return {parabola(nodes_[0], nodes_[3], nodes_[6], down), parabola(nodes_[1], nodes_[4], nodes_[7], down),
          parabola(nodes_[2], nodes_[5], nodes_[8], down)};
}

std::optional<Warp> Warp::fit(const Window& cell, const Locate& locate) {
  // Five by five probes: every other one is a node, and those between test the fit.
  std::array<Point, 25> probes;
  for (int row = 0; row < 5; ++row) {
    for (int column = 0; column < 5; ++column) {
      probes[row * 5 + column] = {cell.left + cell.width() * column / 4.0,
                                  cell.top + cell.height() * row / 4.0};
    }
  }
  locate(probes);
  Box box;
  for (const Point probe : probes) {
    if (!(std::abs(probe.x) < kFarthest && std::abs(probe.y) < kFarthest)) return std::nullopt;
    box.add(probe);
  }
  Warp warp;
  warp.cell_ = cell;
  // Between two probes, a parabola bulges by less than an eighth of its range.
  const double margin = 1 + std::max(box.width(), box.height()) / 8;
  constexpr int kLimit = 1 << 29;
  warp.source_ =
      window_around({{box.min.x - margin, box.min.y - margin}, {box.max.x + margin, box.max.y + margin}},
                    {-kLimit, -kLimit, kLimit, kLimit});
  if (warp.source_.pixels() > kLargestSource) return std::nullopt;
  for (Point& probe : probes) probe = {probe.x - warp.source_.left, probe.y - warp.source_.top};
  for (int i = 0; i < 9; ++i) warp.nodes_[i] = probes[i / 3 * 10 + i % 3 * 2];

  double error = 0;
  for (int row = 0; row < 5; ++row) {
    const auto [a, b, c] = warp.row_nodes(row / 4.0);
    for (int column = 0; column < 5; ++column) {
      const Point guess = parabola(a, b, c, column / 4.0);
      const Point truth = probes[row * 5 + column];
      error = std::max({error, std::abs(guess.x - truth.x), std::abs(guess.y - truth.y)});
    }
  }
  if (error > kLargestError) return std::nullopt;
  // The error of a parabola peaks next to the probes at the quarters; 2e-6 covers rounding.
  warp.doubt_ = 4 * error + 2e-6;
  return warp;
}

void Warp::find_offsets(std::size_t stride, const Locate& locate, std::vector<std::uint32_t>& offsets) const {
  const int width = cell_.width();
  const auto doubt = static_cast<std::int64_t>(doubt_ * kFixedOne);
  constexpr auto kFraction = static_cast<std::int64_t>(kFixedOne) - 1;
  offsets.resize(cell_.pixels());
  std::vector<std::size_t> doubtful;
  std::uint32_t* next = offsets.data();
  for (int row = 0; row < cell_.height(); ++row) {
    const auto [a, b, c] = row_nodes((row + 0.5) / cell_.height());
    Stepper x(a.x, b.x, c.x, width);
    Stepper y(a.y, b.y, c.y, width);
    // With the doubt added, a doubtful position is one just past a border.
    x.value += doubt;
    y.value += doubt;
    for (const std::uint32_t* const end = next + width; next != end; ++next, x.advance(), y.advance()) {
      *next = static_cast<std::uint32_t>((y.value >> 40) * stride + (x.value >> 40));
      if (std::min(x.value & kFraction, y.value & kFraction) <= 2 * doubt) [[unlikely]] {
        doubtful.push_back(next - offsets.data());
      }
    }
  }

  std::vector<Point> points;
  for (const std::size_t i : doubtful) {
    const std::size_t row = i / width;
    points.push_back(
        {cell_.left + static_cast<double>(i % width) + 0.5, cell_.top + static_cast<double>(row) + 0.5});
  }
  locate(points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const int column = floor_within(points[i].x, source_.left, source_.right - 1) - source_.left;
    const int row = floor_within(points[i].y, source_.top, source_.bottom - 1) - source_.top;
    offsets[doubtful[i]] = static_cast<std::uint32_t>(row * stride + column);
  }
}

}  // namespace mapacc
