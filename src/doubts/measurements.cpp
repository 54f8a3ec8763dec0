#include "doubts/measurements.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/message.hpp"
#include "base/words.hpp"
#include "classes/fill_values.hpp"
#include "doubts/doubts.hpp"

namespace mapacc {
namespace {

/// From the first unit to the second: `factor` times the value, plus `offset`.
struct Conversion {
  std::string_view units;
  double factor, offset = 0;
  double tolerance = 0.15;  ///< The bias that may remain, as a share of the values.

  [[nodiscard]] Conversion inverse() const { return {units, 1 / factor, -offset / factor, tolerance}; }
};

constexpr std::array kConversions{Conversion{"metres and feet", 1 / 0.3048},
                                  // A map that saturates can be nearly as far off as this.
                                  Conversion{"inches and centimetres, or hectares and acres", 2.5, 0, 0.04},
                                  Conversion{"Celsius and kelvin", 1, 273.15},
                                  Conversion{"Celsius and Fahrenheit", 1.8, 32},
                                  Conversion{"kelvin and Fahrenheit", 1.8, -459.67}};

/// Whether converting the map would take away most of its error, and leave it nearly without bias.
bool fits_better(const Moments& m, const Conversion& conversion) {
  const auto bias = [&](const Conversion& by) {
    return by.factor * m.map_mean + by.offset - m.reference_mean;
  };
  const auto mse = [&](const Conversion& by) {
    const double spread = by.factor * (by.factor * m.map_squares - 2 * m.products) + m.reference_squares;
    return spread / m.weight + bias(by) * bias(by);
  };
  const double deviation = std::sqrt(m.reference_squares / m.weight);
  // A scale with an offset has no zero to measure the size of a value from.
  const double size =
      conversion.offset == 0 ? conversion.tolerance * std::hypot(m.reference_mean, deviation) : deviation;
  return std::abs(bias(conversion)) <= size && 3 * mse(conversion) <= mse({{}, 1});
}

/// Doubts a side's extremes. Some marks are common as real values too, and so count only where they lie far
/// beyond the `other` side, while the opposite extreme does not.
void doubt_range(const Tally& tally, Axis side, ValueRange own, ValueRange other, const Settings& settings,
                 Warnings& warnings) {
  const bool is_map = side == Axis::kMap;
  const std::string& name = is_map ? tally.maps[0].name : tally.reference.name;
  const Nodata& given = is_map ? settings.reading.map_nodata : settings.reading.reference_nodata;
  const std::optional<Code> tag = is_map ? tally.maps[0].nodata : tally.reference.nodata;
  for (const Warning& doubt : doubt_extremes(name, own.low, own.high, given, tag)) add_once(warnings, doubt);
  if (given.none()) return;
  const bool scores = tally.maps[0].content == Content::kScores;
  if (scores && own.low == -1 && own.high <= 1) add_once(warnings, untagged_gap(name, -1, given, tag));
  const double margin = 2 * (other.high - other.low);
  const auto is_far = [&](double value) { return value > other.high + margin || value < other.low - margin; };
  if (scores || margin == 0 || is_far(own.low) == is_far(own.high)) return;
  const double value = is_far(own.low) ? own.low : own.high;
  constexpr auto kMarks = std::to_array<double>({-3000, -99, -1, 0, 254, 255, 999, 32767, 65535});
  if (std::ranges::count(kMarks, value) > 0) add_once(warnings, untagged_gap(name, value, given, tag));
}

/// The first name of a unit that bands state in many ways; empty for one that is not known here.
std::string_view known_unit(const std::string& stated) {
  for (const std::string_view names :
       {"m metre metres meter meters", "ft foot feet ussurveyfoot ftus",
        "cm centimetre centimetres centimeter centimeters",
        "mm millimetre millimetres millimeter millimeters", "dm decimetre decimeter",
        "km kilometre kilometer", "in inch inches", "k kelvin degk",
        "c degc celsius degreec degreesc degreecelsius degreescelsius",
        "f degf fahrenheit degreef degreesf"}) {
    if (is_among(squeeze(stated), names)) return names.substr(0, names.find(' '));
  }
  return {};
}

bool doubt_stated_units(const Tally& tally, Warnings& warnings) {
  const std::string_view map = known_unit(tally.maps[0].unit), reference = known_unit(tally.reference.unit);
  if (map.empty() || reference.empty() || map == reference) return false;
  warn(warnings, "units_differ",
       "{} states its unit as {}, and {} as {}. Bring both to one unit, as with gdal_calc.py, or correct the "
       "one that is wrong with gdal_edit.py -units.",
       tally.maps[0].name, tally.maps[0].unit, tally.reference.name, tally.reference.unit);
  return true;
}

void doubt_units(const std::string& map, const std::string& reference, const Moments& moments,
                 Warnings& warnings) {
  const double correlation = moments.correlation();
  const auto doubt = [&](std::string_view how) {
    warn(warnings, "units_differ",
         "{} averages {:.4g} and {} {:.4g}: they differ {}. Bring both to one unit, as with "
         "gdal_calc.py.",
         map, moments.map_mean, reference, moments.reference_mean, how);
  };
  // Powers of ten, and the scales of packed bands, are too many to list.
  const auto size = [&](double mean, double squares) {
    return std::hypot(mean, std::sqrt(squares / moments.weight));
  };
  const double ratio =
      size(moments.reference_mean, moments.reference_squares) / size(moments.map_mean, moments.map_squares);
  for (const Conversion& conversion : kConversions) {
    // A map that hardly goes with the reference is simply bad, unless it is off by hundreds of degrees.
    if ((correlation >= 0.5 || std::abs(conversion.offset) > 100) &&
        (fits_better(moments, conversion) || fits_better(moments, conversion.inverse())))
      return doubt(fmt::format("as {} do", conversion.units));
  }
  const double factor = std::max(ratio, 1 / ratio);
  if (correlation >= 0.2 && (factor > 20 || (factor > 5 && fits_better(moments, {{}, ratio}))))
    doubt(fmt::format("by a factor of about {:.3g}", factor));
}

}  // namespace

Warnings resolve_score_doubts(const AssessedSample& sample, ValueRange scores, const Settings& settings) {
  const Tally& tally = sample.tally;
  Warnings warnings = sample.warnings;
  scores.include({tally.values.low, tally.values.high});  // A plot's mean would hide its pixels' extremes.
  doubt_range(tally, Axis::kMap, scores, {0, 1}, settings, warnings);
  stop_on_doubts(warnings, settings);
  return warnings;
}

Warnings resolve_residual_doubts(const AssessedSample& sample, const ResidualTotals& totals,
                                 const Settings& settings) {
  const Tally& tally = sample.tally;
  Warnings warnings = sample.warnings;
  ValueRange mapped = totals.map_range;
  mapped.include({tally.values.low, tally.values.high});
  doubt_range(tally, Axis::kMap, mapped, totals.reference_range, settings, warnings);
  doubt_range(tally, Axis::kReference, totals.reference_range, mapped, settings, warnings);
  // A gap throws the sums off, so that they say nothing of the unit.
  stop_on_doubts(warnings, settings);
  if (!doubt_stated_units(tally, warnings))
    doubt_units(tally.maps[0].name, tally.reference.name, totals.moments, warnings);
  stop_on_doubts(warnings, settings);
  return warnings;
}

}  // namespace mapacc
