#include "mapacc/model/option_table.hpp"

#include <climits>
#include <numeric>

#include "mapacc/model/continuous.hpp"
#include "mapacc/model/limits.hpp"
#include "mapacc/model/sample_plan.hpp"
#include "mapacc/model/scores.hpp"
#include "options/option_builders.hpp"
#include "options/settings.hpp"

namespace mapacc {
namespace {

template <Axis kSide>
std::string nodata_value(const OptionInfo& /*option*/, OptionText text) {
  return parse_nodata(std::string(text), kSide).text;
}

double confidence_value(const OptionInfo& option, OptionText text) {
  const double level = parse_share(text, true).value_or(0);
  // Below a half, it is surely a significance level.
  if (level < 0.5 || level >= 1)
    option.reject(text, "a level from 50% to below 100%, such as 0.9, 90 or 90%");
  return level;
}

double beta_value(const OptionInfo& option, OptionText text) {
  const double beta = parse_number(text).value_or(0);
  if (beta < 1e-6 || beta > 1e6) option.reject(text, "a number from 0.000001 to 1000000");
  return beta;
}

double distance_value(const OptionInfo& option, OptionText text) {
  const double metres = parse_number(text).value_or(-1);
  if (metres < 0 || metres > kMaxTrainingDistance)
    option.reject(text, fmt::format("a number of metres from 0 to {}", kMaxTrainingDistance));
  return metres;
}

double pixel_size_value(const OptionInfo& option, OptionText text) {
  const double size = parse_number(text).value_or(0);
  if (size <= 0) option.reject(text, "a number above 0, in the unit of the map's CRS");
  return size;
}

double standard_error_value(const OptionInfo& option, OptionText text) {
  const std::optional<double> se = parse_share(text, false);
  if (!se) option.reject(text, "a standard error such as 0.01 or 1%");
  return *se;
}

double rate_value(const OptionInfo& option, OptionText text) {
  const double rate = parse_share(text, true).value_or(0);
  if (rate <= 0 || rate > 1) option.reject(text, "a share such as 0.9, 90 or 90%");
  return rate;
}

std::vector<int> ranks_value(const OptionInfo& option, OptionText text) {
  std::vector<int> ranks;
  for (const std::string& k : option.list(text)) ranks.push_back(option.whole(k, 1, kMaxClasses));
  if (ranks.size() > 1) return ranks;
  ranks.resize(ranks[0]);
  std::iota(ranks.begin(), ranks.end(), 1);
  return ranks;
}

std::vector<double> breaks_value(const OptionInfo& option, OptionText text) {
  std::vector<double> breaks;
  for (const std::string& item : option.list(text)) {
    if (!parse_number(item) || breaks.size() == 100)
      option.reject(text, "up to 100 numbers, such as 0,50,100");
    breaks.push_back(*parse_number(item));
  }
  return breaks;
}

using enum OptionGroup;
using enum ValueKind;

std::vector<OptionSpec<Options>> declare_options(const Options* /*owner*/) {
  return {
      text_option({"field", "NAME", kReading,
                   "Field that holds the reference class. Default: the one with a usual name, such as class "
                   "or reference."},
                  &Options::field),
      member_option(
          {"fields", "F1,F2,...", kReading,
           "Field that holds the reference class at each date. Default: reference1 and reference2."},
          &Options::fields, std::mem_fn(&OptionInfo::list)),
      text_option({"map-field", "NAME", kReading, "Field that holds the map's class."}, &Options::map_field),
      text_option({"map-layer", "NAME", kReading, "Layer of a vector map, where its file has several."},
                  &Options::map_layer),
      member_option({"pixel-size", "SIZE", kReading,
                     "Side of the pixels that a vector map is counted in, in the unit of its CRS: metres, "
                     "feet or degrees."},
                    &Options::pixel_size, pixel_size_value),
      text_option(
          {"shares", "CLASS=FIELD,...", kReading,
           "For units that are part one class and part another: the fields that hold each class's share. "
           "What is left of 1 or 100% is the one other class."},
          &Options::shares),
      text_option({"map-shares", "CLASS=FIELD,...", kReading, "The same for the map's side of a table."},
                  &Options::map_shares),
      text_option(
          {"interpreter-field", "NAME", kReading,
           "Field that tells whose label a row is, or :file for one interpreter to each file. A point "
           "takes the majority's."},
          &Options::interpreter_field),
      text_option({"layer", "NAME", kReading, "Layer or sheet to read, where the file has several."},
                  &Options::layer),
      text_option({"where", "SQL", kReading, "Use only the features that meet this condition."},
                  &Options::where),
      text_option({"x-field", "NAME", kReading, "Column of a table that holds the easting or longitude."},
                  &Options::x_field),
      text_option({"y-field", "NAME", kReading, "Column of a table that holds the northing or latitude."},
                  &Options::y_field),
      text_option({"reference-crs", "CRS|map", kReading,
                   "CRS of the reference's coordinates, such as EPSG:32618, or 'map' if they are the map's.",
                   kTextOrPath},
                  &Options::reference_crs),
      text_option(
          {"encoding", "NAME", kReading, "Text encoding of tables, such as CP1252. Default: detected."},
          &Options::encoding),
      whole_option({"band", "N", kReading, "Band of the map, from 1."}, &Options::band, 1, 65535),
      whole_option({"reference-band", "N", kReading, "Band of a reference raster, from 1."},
                   &Options::reference_band, 1, 65535),
      member_option({"map-nodata", "V,...|none", kReading, "Nodata values of the map, in place of its own."},
                    &Options::map_nodata, nodata_value<Axis::kMap>),
      member_option(
          {"reference-nodata", "V,...|none", kReading, "Values that mean unlabelled in the reference."},
          &Options::reference_nodata, nodata_value<Axis::kReference>),
      input_option({"aoi", "FILE", kReading, "Polygons that bound the ground to report on."}, &Options::aoi),

      input_option({"legend", "FILE", kClasses, "Class names and colours: a table, .qml or .clr file."},
                   &Options::legend),
      text_option(
          {"recode-map", "PAIRS", kClasses, "Relabel or merge the map's classes, as old=new.", kPairs},
          &Options::recode_map),
      text_option({"recode-reference", "PAIRS", kClasses,
                   "Relabel or merge the reference's classes, as old=new.", kPairs},
                  &Options::recode_reference),
      list_option({"ignore", "CLASS", kClasses, "Leave a class out altogether. Can be repeated."},
                  &Options::ignore),
      text_option({"background", "CLASS", kClasses, "Class of all ground outside the reference polygons."},
                  &Options::background),

      choice_option({"pixels", "RULE", kPolygons,
                     "Which pixels a polygon takes: those with their centre in it (default), those wholly "
                     "inside, or all it touches."},
                    &Options::pixels, {PixelRule::kCentre, PixelRule::kInside, PixelRule::kTouched}),
      choice_option({"unit", "UNIT", kPolygons,
                     "Count a polygon's pixels, or count it once by its majority class. Default: feature "
                     "under a random or stratified design, else pixel."},
                    &Options::unit, {Unit::kPixel, Unit::kFeature}),

      text_option({"priors",
                   "PAIRS",
                   kDesign,
                   "True share of each class, on any scale, for a reference collected class by class. "
                   "'estimate' solves for them from the map.",
                   kPairs,
                   {"equal", "estimate"}},
                  &Options::priors),
      choice_option(
          {"design", "KIND", kDesign,
           "How the reference was chosen: at random or on a grid, at random within strata (the map's classes "
           "by default), at random but to be weighted by such strata, or everywhere."},
          &Options::design, {Design::kRandom, Design::kStratified, Design::kPostStratified, Design::kCensus}),
      input_option(
          {"strata", "RASTER", kDesign, "Strata that the sample was drawn in, if not the map's classes."},
          &Options::strata),
      text_option({"stratum-field", "NAME", kDesign, "Field that holds each unit's stratum."},
                  &Options::stratum_field),
      text_option({"strata-sizes", "PAIRS", kDesign, "Size of each stratum. Areas come out in the same unit.",
                   kPairs},
                  &Options::strata_sizes),
      text_option({"recode-strata", "PAIRS", kDesign,
                   "Merge strata, for a sample drawn within merged classes or transitions.", kPairs},
                  &Options::recode_strata),

      text_option({"weight-field", "NAME", kDesign,
                   "Field that holds each unit's weight: 1 over its chance to be drawn."},
                  &Options::weight_field),
      text_option({"cluster-field", "NAME", kDesign,
                   "Field that groups units which are not independent: their site, plot or block."},
                  &Options::cluster_field),

      input_option(
          {"training", "FILE", kVariants,
           "Points or polygons that the map was trained on. Reference features on them are left out, "
           "and the accuracy with them is shown too."},
          &Options::training),
      member_option({"training-distance", "METRES", kVariants,
                     "Also leave out the features this near to the training data. Default: 0."},
                    &Options::training_distance, distance_value),
      text_option({"training-crs", "CRS|map", kVariants,
                   "CRS of the training data's coordinates, or 'map' if they are the map's.", kTextOrPath},
                  &Options::training_crs),
      text_option({"alternate-field", "NAME", kVariants,
                   "Field with a second class that the lenient figures also take as right."},
                  &Options::alternate_field),
      whole_option({"window", "N", kVariants,
                    "For the lenient figures, take the map's commonest class in N by N pixels around a "
                    "point. N is odd."},
                   &Options::window, 1, kMaxWindow),

      text_option({"by", "FIELD", kZones, "Also give results for each value of this field of the reference."},
                  &Options::by),
      input_option({"zones", "LAYER", kZones,
                    "Polygons of zones, to give results for each or to stratify a sample by."},
                   &Options::zones),
      text_option({"zone-field", "NAME", kZones,
                   "Field that names the zones. Default: the one with a usual name, such as zone or name."},
                  &Options::zone_field),

      member_option({"confidence", "LEVEL", kFigures, "Confidence level of the limits. Default: 95%."},
                    &FigureOptions::confidence, confidence_value),
      choice_option({"interval", "METHOD", kFigures,
                     "Limits that hold for rare classes too (robust, the default), or the estimate plus or "
                     "minus z standard errors (wald)."},
                    &FigureOptions::interval, {IntervalMethod::kRobust, IntervalMethod::kWald}),
      member_option(
          {"beta", "B", kFigures, "How many times more recall weighs than precision in F-beta. Default: 1."},
          &FigureOptions::beta, beta_value),
      list_option({"average-without", "CLASS", kFigures,
                   "Keep a class, such as background, in the matrix but out of mean IoU and the other "
                   "averages. Can be repeated."},
                  &Options::average_without),
      choice_option({"rows", "SIDE", kFigures,
                     "What the rows of a matrix are, as read and as shown. Default: map. JSON rows are "
                     "always the map."},
                    &Options::rows, {Axis::kMap, Axis::kReference}),
      choice_option(
          {"area-unit", "UNIT", kFigures, "Unit of areas. Default: ha."}, &Options::area_unit,
          {AreaUnit::kHectare, AreaUnit::kSquareKilometre, AreaUnit::kSquareMetre, AreaUnit::kAcre}),
      list_option(
          {"require", "GATE", kFigures,
           "Exit with 3 unless a figure is good enough: 'overall_accuracy>=0.85', 'kappa.low>0.7', "
           "'f1[Forest]>=80%', 'recall[*]>=0.7'. Without a design, start with 'sample.'. Can be repeated."},
          &Options::require),
      list_option({"accept", "CODE", kFigures,
                   "Go on despite the doubt with this code, which the result then records. Can be repeated."},
                  &Options::accept),
  };
}

std::vector<OptionSpec<SampleOptions>> declare_options(const SampleOptions* /*owner*/) {
  using S = SampleOptions;
  return {
      choice_option({"design", "KIND", kDesign,
                     "At random within strata (the default, by the map's classes), at random, or on a "
                     "lattice with a random start."},
                    &S::design,
                    {SampleDesign::kStratified, SampleDesign::kRandom, SampleDesign::kSystematic}),
      list_option({"buffer", "CLASS=PIXELS", kDesign,
                   "Make a stratum of the ground within so many pixels of a rare class, where its omissions "
                   "lie. Can be repeated."},
                  &S::buffer),
      input_option({"extend", "FILE", kDesign,
                    "Add a round to this sample, up to the new size or target. Its design, points and labels "
                    "are kept."},
                   &S::extend),
      whole_option({"size", "N", kSize, "Number of points."}, &S::size, 1, kMaxSampleSize),
      member_option(
          {"target-se", "SE", kSize,
           "Standard error of overall accuracy to size the sample for, as 0.01 or 1%. Default: 2%."},
          &S::target_se, standard_error_value),
      text_option({"target-area-se", "PAIRS", kSize,
                   "Standard error of a class's area to size the sample for, as forest=500 (in the unit of "
                   "areas) or forest=5%.",
                   kPairs},
                  &S::target_area_se),
      text_option({"expected-accuracy", "PAIRS|N", kSize,
                   "Accuracy to expect of each class or stratum, or one for all. Default: 80%.", kPairs},
                  &S::expected_accuracy),
      text_option({"allocation",
                   "PAIRS",
                   kSize,
                   "How the strata share the points, or the points of each. Default: proportional, and "
                   "optimal for a further round.",
                   kPairs,
                   {"proportional", "equal", "optimal"}},
                  &S::allocation),
      whole_option({"min-per-stratum", "N", kSize,
                    "Fewest points in a stratum. Default: 50, or less where the size is too small for that."},
                   &S::min_per_stratum, 1, kMaxSampleSize),
      whole_option(
          {"seed", "N", kSize, "Gives the same points again. Default: chosen at random, and recorded."},
          &S::seed, 0, INT_MAX),
  };
}

std::vector<OptionSpec<ScoreOptions>> declare_options(const ScoreOptions* /*owner*/) {
  using S = ScoreOptions;
  return {
      member_option({"classes", "A,B,...", kClasses,
                     "Class of each band, or the columns that hold scores. Default: from the file."},
                    &S::classes, std::mem_fn(&OptionInfo::list)),
      member_option({"positive", "CLASS", kClasses, "Assess one score, of this class against the rest."},
                    &S::positive, [](const OptionInfo&, OptionText text) { return trim(text); }),
      member_option({"specificity", "SHARE", kFigures, "What the strict threshold must reach. Default: 95%."},
                    &S::specificity, rate_value),
      member_option(
          {"sensitivity", "SHARE", kFigures, "What the lenient threshold must reach. Default: 95%."},
          &S::sensitivity, rate_value),
      member_option(
          {"hits", "K[,K...]", kFigures, "Ranks for Hits@K: all up to K, or those listed. Default: 10."},
          &S::hits, ranks_value),
  };
}

std::vector<OptionSpec<ContinuousOptions>> declare_options(const ContinuousOptions* /*owner*/) {
  return {
      whole_option(
          {"predictors", "N", kFigures, "Number of predictors in the map's model, for the adjusted R2."},
          &ContinuousOptions::predictors, 0, 1'000'000'000),
      member_option({"ranges", "V,V,...", kFigures,
                     "Reference values at which to break the errors. Default: round ones."},
                    &ContinuousOptions::ranges, breaks_value),
  };
}

}  // namespace

template <class Owner>
std::span<const OptionSpec<Owner>> option_table() {
  static const std::vector<OptionSpec<Owner>> table = declare_options(static_cast<const Owner*>(nullptr));
  return table;
}

template std::span<const OptionSpec<Options>> option_table();
template std::span<const OptionSpec<SampleOptions>> option_table();
template std::span<const OptionSpec<ScoreOptions>> option_table();
template std::span<const OptionSpec<ContinuousOptions>> option_table();

}  // namespace mapacc
