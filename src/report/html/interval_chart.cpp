#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "mapacc/report/terminal.hpp"
#include "report/html/blocks.hpp"
#include "report/html/svg.hpp"

namespace mapacc::html {
namespace {

constexpr double kWideChart = 760;
constexpr double kNarrowChart = 340;
constexpr double kLineHeight = 14;
/// Of a panel's title and ticks.
constexpr double kAxisHeight = 42;
constexpr std::size_t kLabelLetters = 36;

std::pair<double, double> range_of(const doc::IntervalChart& chart) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  const auto reach = [&](double value) {
    low = std::fmin(low, value);
    high = std::fmax(high, value);
  };
  for (const auto& panel : chart.panels) {
    for (const Figure& figure : panel.figures)
      std::ranges::for_each(std::array{figure.value, figure.low, figure.high}, reach);
    std::ranges::for_each(panel.others, reach);
  }
  if (chart.bars) reach(0);
  if (chart.landmark) {
    reach(*chart.landmark);
  } else if (chart.format.scale == doc::Scale::kShare && !chart.bars) {
    // An accuracy is read against 100%, on an axis long enough not to make much of little.
    reach(0.8);
    reach(1);
  }
  return {low, high};
}

void draw_limits(Element row, const char* look, double low, double high, double y) {
  row.add("path", {{"class", look},
                   {"d", fmt::format("M{0:.1f} {2:.1f}v7m0-3.5H{1:.1f}m0-3.5v7", low, high, y - 3.5)}});
}

void draw_bar(Element row, const char* look, double from, double to, double top, double height) {
  row.add("rect", {{"class", look},
                   {"x", std::min(from, to)},
                   {"y", top},
                   {"width", std::abs(to - from)},
                   {"height", height}});
}

class IntervalWriter {
 public:
  explicit IntervalWriter(const doc::IntervalChart& chart)
      : chart_(chart), mark_height_(chart.labels.size() > 15 ? 20 : 26), range_(range_of(chart)) {
    for (const std::string& label : chart.labels) labels_.push_back(wrap(label, kLabelLetters));
  }

  /// The labels on the left, and the panels side by side.
  void write_wide(Element figure) const {
    const std::vector<Band> rows = bands(0, false);
    Element svg = add_svg(figure, kWideChart, rows.back().bottom + 4, chart_.title);
    write_stripes(svg, rows, kWideChart);
    const double left = write_labels(svg, rows) + 10;
    const double pitch = (kWideChart - left) / static_cast<double>(chart_.panels.size());
    for (std::size_t j = 0; j < chart_.panels.size(); ++j) {
      const double from = left + pitch * static_cast<double>(j);
      write_panel(svg, chart_.panels[j], rows, from + 6, from + pitch - 6);
    }
  }

  /// For a phone: each label above its figure, and the panels below each other.
  void write_narrow(Element figure) const {
    const double pitch = bands(0, true).back().bottom + 10;
    Element svg =
        add_svg(figure, kNarrowChart, pitch * static_cast<double>(chart_.panels.size()), chart_.title);
    svg.set({"class", "narrow"});
    for (std::size_t j = 0; j < chart_.panels.size(); ++j) {
      const std::vector<Band> rows = bands(pitch * static_cast<double>(j), true);
      write_stripes(svg, rows, kNarrowChart);
      write_panel(svg, chart_.panels[j], rows, 0, kNarrowChart);
      write_labels(svg, rows);
    }
  }

 private:
  /// Where a row lies, and the middles of its label and its marks.
  struct Band {
    double top, label, marks, bottom;
  };

  [[nodiscard]] std::vector<Band> bands(double top, bool stacked) const {
    std::vector<Band> rows;
    for (top += kAxisHeight; rows.size() < labels_.size(); top = rows.back().bottom) {
      const double text = kLineHeight * static_cast<double>(labels_[rows.size()].size()) + 4;
      const double bottom = top + (stacked ? text + mark_height_ : std::max(text, mark_height_));
      const double middle = (top + bottom) / 2;
      rows.push_back(stacked ? Band{top, top + text / 2 + 2, bottom - mark_height_ / 2, bottom}
                             : Band{top, middle, middle, bottom});
    }
    return rows;
  }

  static void write_stripes(Element svg, const std::vector<Band>& rows, double width) {
    for (std::size_t i = 0; i < rows.size(); i += 2)
      draw_bar(svg, "stripe", 0, width, rows[i].top, rows[i].bottom - rows[i].top);
  }

  /// Gives the width of the widest.
  double write_labels(Element svg, const std::vector<Band>& rows) const {
    double widest = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Element label = svg.add("g", {{"class", "label"}});
      double y = rows[i].label + 4 - kLineHeight * static_cast<double>(labels_[i].size() - 1) / 2;
      for (const std::string& line : labels_[i]) {
        add_label(label, "", 4, std::exchange(y, y + kLineHeight), "start", line);
        widest = std::max(widest, label_width(line));
      }
    }
    return widest;
  }

  /// All of it, the outer ticks' labels too, lies between `left` and `right`.
  void write_panel(Element svg, const doc::IntervalChart::Panel& panel, const std::vector<Band>& rows,
                   double left, double right) const {
    constexpr int kMostSteps = 7;
    const auto [low, high] = range_;
    const doc::Scale scale = chart_.format.scale;
    const double inset = Ruler(low, high, kMostSteps, 0, 1).widest_label(scale) / 2 + 4;
    const Ruler x = Ruler::across(low, high, kMostSteps, left + inset, right - inset, scale);
    const double top = rows.front().top - 3, bottom = rows.back().bottom;
    add_label(svg, "panel", (left + right) / 2, top - 25, "middle", panel.title);
    for (const double tick : x.ticks()) {
      add_line(svg, "gridline", x(tick), top, x(tick), bottom);
      add_label(svg, "tick", x(tick), top - 5, "middle", x.label(tick, scale));
    }
    if (const auto& at = chart_.landmark) add_line(svg, "landmark", x(*at), top, x(*at), bottom);
    for (std::size_t i = 0; i < panel.figures.size(); ++i) {
      const Figure& figure = panel.figures[i];
      const double other = panel.others.empty() ? kUndefined : panel.others[i];
      Element row = svg.add("g");
      const std::string limits = doc::format_limits({figure, chart_.format});
      row.add("title", fmt::format("{}: {}{}", chart_.labels[i], format_number(figure.value, chart_.format),
                                   limits.empty() ? "" : " (" + limits + ")"));
      chart_.bars ? write_bars(row, figure, other, x, rows[i].marks)
                  : write_dots(row, figure, other, x, rows[i].marks);
    }
  }

  static void write_dots(Element row, const Figure& figure, double other, const Ruler& x, double y) {
    // A ring, large enough to show around an equal figure.
    if (!std::isnan(other)) add_dot(row, "other dot", x(other), y, 6);
    if (figure.has_limits()) draw_limits(row, "main limits", x(figure.low), x(figure.high), y);
    if (figure.defined()) add_dot(row, "main dot", x(figure.value), y);
  }

  void write_bars(Element row, const Figure& figure, double other, const Ruler& x, double y) const {
    const bool paired = !std::isnan(other);
    const double height = (mark_height_ - 6) / (paired ? 2 : 1.25);
    const double top = paired ? y : y - height / 2;
    if (paired) draw_bar(row, "other bar", x(0), x(other), y - height, height);
    if (figure.defined()) draw_bar(row, "main bar", x(0), x(figure.value), top, height);
    if (figure.has_limits()) draw_limits(row, "whisker", x(figure.low), x(figure.high), top + height / 2);
  }

  const doc::IntervalChart& chart_;
  double mark_height_;
  std::pair<double, double> range_;
  std::vector<std::vector<std::string>> labels_;  ///< The lines of each.
};

}  // namespace

void draw(Element parent, const doc::IntervalChart& chart) {
  if (chart.labels.empty() || chart.panels.empty()) return;
  Element figure = parent.add("figure", {{"class", "intervals"}});
  const IntervalWriter writer(chart);
  writer.write_wide(figure);
  writer.write_narrow(figure);
  if (chart.figures_name.empty()) return;
  Element key = figure.add("ul", {{"class", "key"}});
  const auto explain = [&](const std::string& name, const char* bar, const char* dot) {
    const Element symbol = add_key_entry(key, name);
    chart.bars ? draw_bar(symbol, bar, -8, 8, -5, 10) : add_dot(symbol, dot, 0, 0);
  };
  explain(chart.figures_name, "main bar", "main dot");
  if (!chart.panels[0].others.empty()) explain(chart.others_name, "other bar", "other dot");
}

}  // namespace mapacc::html
