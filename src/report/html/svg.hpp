#pragma once

#include <string>
#include <vector>

#include "mapacc/report/number.hpp"
#include "report/html/element.hpp"

namespace mapacc::html {

/// Lays values from `low` to `high`, widened to round ones, between two coordinates.
class Ruler {
 public:
  Ruler(double low, double high, int most_steps, double from, double to);

  /// One with as many steps, up to `most_steps`, as leave room between labels that stand side by side.
  static Ruler across(double low, double high, int most_steps, double from, double to, doc::Scale scale);

  /// A value beyond the ruler lies at its end.
  double operator()(double value) const;
  [[nodiscard]] std::vector<double> ticks() const;
  /// With as few decimals as tell the ticks apart.
  [[nodiscard]] std::string label(double tick, doc::Scale scale) const;
  [[nodiscard]] double widest_label(doc::Scale scale) const;

 private:
  double step_, low_, high_;
  double from_, to_;
};

/// About how wide a label is, in the units of a drawing.
double label_width(std::string_view text);

/// A drawing that takes the width that it is given.
Element add_svg(Element parent, double width, double height, std::string_view description);
void add_line(Element svg, std::string_view look, double x1, double y1, double x2, double y2);
void add_dot(Element svg, std::string_view look, double x, double y, double radius = 3.8);
/// `anchor` is "start", "middle" or "end".
Element add_label(Element svg, std::string_view look, double x, double y, std::string_view anchor,
                  std::string_view text);

/// Adds an entry to a chart's key, and gives a drawing around (0, 0) for its symbol.
Element add_key_entry(Element key, std::string_view name);

}  // namespace mapacc::html
