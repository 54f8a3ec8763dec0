#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "report/html/blocks.hpp"
#include "report/html/svg.hpp"

namespace mapacc::html {
namespace {

using PlotStyle = doc::Plot::Style;

void draw_series(Element svg, const doc::Plot::Series& series, const Ruler& x, const Ruler& y) {
  const std::string colour = series.muted ? "other " : "main ";
  std::string path;
  for (const auto& point : series.points) {
    if (!point.y.defined() || std::isnan(point.x)) continue;
    const double left = x(point.x);
    const double top = y(point.y.value);
    path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', left, top);
    if (point.y.has_limits()) add_line(svg, colour + "limits", left, y(point.y.low), left, y(point.y.high));
    // One by one, so that they darken where they are dense.
    if (series.style == PlotStyle::kCloud) add_line(svg, colour + "cloud", left, top, left, top);
    if (series.style == PlotStyle::kDot) add_dot(svg, "chosen", left, top, 4.5);
    if (series.style == PlotStyle::kLineWithDots) add_dot(svg, colour + "dot", left, top, 3);
  }
  if (series.style == PlotStyle::kLine || series.style == PlotStyle::kLineWithDots)
    svg.add("path", {{"class", colour + "line"}, {"d", path}});
}

void draw_plot_key(Element parent, const doc::Plot& plot) {
  Element key = parent.add("ul", {{"class", "key"}});
  for (const auto& series : plot.series) {
    if (series.name.empty()) continue;
    doc::Plot::Series symbol{"", series.style, {{0.5, {0.5}}}, series.muted};
    if (series.style == PlotStyle::kLine) symbol.points = {{0, {0.5}}, {1, {0.5}}};
    const Ruler ruler(0, 1, 1, -8, 8);
    draw_series(add_key_entry(key, series.name), symbol, ruler, ruler);
  }
}

}  // namespace

void draw(Element parent, const doc::Plot& plot, bool small) {
  Element figure = parent.add("figure");
  Element caption = figure.add("figcaption", plot.title);
  if (!plot.note.empty()) caption.add("span", plot.note);

  const double side = small ? 130 : 270;
  const double top = 10;
  const int steps = small ? 2 : 5;
  const Ruler y(plot.y.low, plot.y.high, steps, top + side, top);
  const double left = y.widest_label(plot.y.format.scale) + (small ? 8 : 28);
  const Ruler x = Ruler::across(plot.x.low, plot.x.high, steps, left, left + side, plot.x.format.scale);
  Element svg =
      add_svg(figure, left + side + x.widest_label(plot.x.format.scale) / 2 + 2,
              top + side + (small ? 20 : 42), fmt::format("{} against {}", plot.y.title, plot.x.title));
  for (const double tick : x.ticks()) {
    if (plot.x.ordinal && std::abs(tick - std::round(tick)) > 1e-6) continue;
    add_line(svg, "gridline", x(tick), top, x(tick), top + side);
    add_label(svg, "tick", x(tick), top + side + 16, "middle",
              plot.x.ordinal ? fmt::format("{:.0f}", tick) : x.label(tick, plot.x.format.scale));
  }
  for (const double tick : y.ticks()) {
    add_line(svg, "gridline", left, y(tick), left + side, y(tick));
    add_label(svg, "tick", left - 5, y(tick) + 4, "end", y.label(tick, plot.y.format.scale));
  }
  if (plot.diagonal) {
    const double low = std::max(x.ticks().front(), y.ticks().front());
    const double high = std::min(x.ticks().back(), y.ticks().back());
    add_line(svg, "landmark", x(low), y(low), x(high), y(high));
  }
  for (const auto& series : plot.series) draw_series(svg, series, x, y);
  if (small) return;
  add_label(svg, "", left + side / 2, top + side + 36, "middle", plot.x.title);
  add_label(svg, "", -top - side / 2, 13, "middle", plot.y.title).set({"transform", "rotate(-90)"});
  draw_plot_key(figure, plot);
}

void draw_shared_key(Element parent, const doc::Plot& plot) {
  parent.add("p", fmt::format("Across: {}. Up: {}.", plot.x.title, plot.y.title));
  draw_plot_key(parent, plot);
}

}  // namespace mapacc::html
