#include "report/html/svg.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "mapacc/report/terminal.hpp"

namespace mapacc::html {
namespace {

/// Keeps rounding error from adding a step.
constexpr double kTickSlack = 1e-9;

/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
double round_step(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least * (1 - kTickSlack)) return factor * power;
  }
  return 10 * power;
}

}  // namespace

Ruler::Ruler(double low, double high, int most_steps, double from, double to) : from_(from), to_(to) {
  if (!std::isfinite(high - low)) low = high = 0;
  if (high - low <= kTickSlack * std::abs(high)) high = low + (low == 0 ? 1 : std::abs(low) / 10);
  step_ = round_step((high - low) / most_steps);
  low_ = step_ * std::floor(low / step_ + kTickSlack);
  high_ = step_ * std::ceil(high / step_ - kTickSlack);
}

Ruler Ruler::across(double low, double high, int most_steps, double from, double to, doc::Scale scale) {
  constexpr double kLabelGap = 8;
  for (;; --most_steps) {
    const Ruler ruler(low, high, most_steps, from, to);
    if (most_steps == 1 || ruler(ruler.low_ + ruler.step_) - from >= ruler.widest_label(scale) + kLabelGap)
      return ruler;
  }
}

double Ruler::operator()(double value) const {
  return from_ + (to_ - from_) * std::clamp((value - low_) / (high_ - low_), 0.0, 1.0);
}

std::vector<double> Ruler::ticks() const {
  std::vector<double> ticks;
  for (auto i = std::llround(low_ / step_); i <= std::llround(high_ / step_); ++i)
    ticks.push_back(static_cast<double>(i) * step_);
  return ticks;
}

std::string Ruler::label(double tick, doc::Scale scale) const {
  const double shown_step = scale == doc::Scale::kShare ? 100 * step_ : step_;
  const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(shown_step) - kTickSlack)));
  return doc::format_number(tick, {scale, decimals});
}

double Ruler::widest_label(doc::Scale scale) const {
  return std::max(label_width(label(low_, scale)), label_width(label(high_, scale)));
}

double label_width(std::string_view text) {
  constexpr double kDigitWidth = 7.7;
  return kDigitWidth * typeset_width(text);
}

Element add_svg(Element parent, double width, double height, std::string_view description) {
  return parent.add("svg", {{"viewBox", fmt::format("0 0 {:.0f} {:.0f}", width, height)},
                            {"role", "img"},
                            {"aria-label", description}});
}

void add_line(Element svg, std::string_view look, double x1, double y1, double x2, double y2) {
  svg.add("line", {{"class", look}, {"x1", x1}, {"y1", y1}, {"x2", x2}, {"y2", y2}});
}

void add_dot(Element svg, std::string_view look, double x, double y, double radius) {
  svg.add("circle", {{"class", look}, {"cx", x}, {"cy", y}, {"r", radius}});
}

Element add_label(Element svg, std::string_view look, double x, double y, std::string_view anchor,
                  std::string_view text) {
  return svg.add("text", {{"class", look}, {"x", x}, {"y", y}, {"text-anchor", anchor}}, text);
}

Element add_key_entry(Element key, std::string_view name) {
  Element entry = key.add("li");
  const Element symbol = entry.add("svg", {{"viewBox", "-8 -8 16 16"}, {"aria-hidden", "true"}});
  entry.add_text(name);
  return symbol;
}

}  // namespace mapacc::html
