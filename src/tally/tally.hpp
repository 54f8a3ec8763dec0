#pragma once

#include <set>

#include "base/discordance.hpp"
#include "base/number_column.hpp"
#include "grid/raster/grid.hpp"
#include "grid/raster/span.hpp"
#include "tally/reference_units.hpp"

namespace mapacc {

/// The one class of a continuous map and its reference.
inline constexpr std::string_view kMeasured = "measured";

/// One of the maps that were counted. A map of scores shows the class with the best score, and one of
/// measurements shows kMeasured.
struct MapInfo {
  std::string name;
  Labels labels;
  int width = 0, height = 0;  ///< 0 for a column of a table.
  std::optional<Code> nodata;
  Content content = Content::kClasses;
  std::size_t bands = 1;        ///< The first so many labels are those with a score.
  std::string unit;             ///< Of measurements, where the file states it.
  bool of_transitions = false;  ///< It stands for the maps of two dates.

  /// Its labels or, of transitions, those at their ends.
  [[nodiscard]] std::vector<std::string> labels_of_dates() const;
};

/// What the maps, the area of interest and the zones say of some ground.
struct MapState {
  /// Of each map that it tells of. Empty where any has no data, so that all have the same ground.
  std::vector<LabelId> labels;
  LabelId zone = kNoLabel;
  bool in_aoi = true;
  bool ignored_elsewhere = false;  ///< Another map of its comparison shows an ignored class.
  /// Where maps were counted apart: the one that it tells of. That ground has a state for each.
  std::optional<std::uint8_t> only_map;

  auto operator<=>(const MapState&) const = default;
  [[nodiscard]] bool mapped() const { return !labels.empty(); }
  [[nodiscard]] bool tells_of(std::size_t map) const { return !only_map || *only_map == map; }
  [[nodiscard]] LabelId label_on(std::size_t map) const { return labels[only_map ? 0 : map]; }
  [[nodiscard]] bool valid() const { return mapped() && in_aoi; }
};

/// So much ground. The area is in square metres, or in pixels without a CRS, and 0 where it was not measured.
struct PixelArea {
  double pixels = 0, area = 0;

  PixelArea& operator+=(const PixelArea& other) {
    pixels += other.pixels;
    area += other.area;
    return *this;
  }
};

/// How much ground in one state lies under a unit.
struct Count {
  std::uint32_t state = 0;
  Claim claim = Claim::kOwn;
  PixelArea size;

  [[nodiscard]] bool in_conflict() const {
    return claim == Claim::kConflict || claim == Claim::kConflictAgain;
  }
};

/// How many pixels of one label a map has in the window around a point.
struct WindowVote {
  std::uint32_t unit, map;
  LabelId label;
  std::uint32_t pixels;

  auto operator<=>(const WindowVote&) const = default;
};

/// A zone's pixels, and those of them that another zone has too.
struct ZonePixels {
  double all = 0, disputed = 0;
};

/// The scores or measurements of a map under the units.
struct PixelValues {
  /// One pixel or, under a plot, several of one row.
  struct Entry {
    std::uint32_t unit;
    Claim claim;
    int row, column;
    std::uint16_t pixels, label;
    std::uint32_t position;  ///< In the columns.
  };

  std::vector<Entry> entries;                           ///< By unit, and then by place.
  std::vector<NumberColumn> columns;                    ///< By band: the sum over an entry's pixels.
  double low = Box::kInfinity, high = -Box::kInfinity;  ///< Of single pixels, which a mean would hide.
};

/// What was counted on one or more maps, in the files' own labels and before any rule of the design. Every
/// kind of input ends up here.
struct Tally {
  std::vector<MapInfo> maps;
  Legend map_legend;
  Shares map_shares;        ///< Of a table.
  bool has_map = true;      ///< False for a table of labels alone, in which the reference stands in for it.
  bool has_rivals = false;  ///< Its map is one of a comparison.
  Reference reference;

  std::vector<MapState> states;
  std::vector<Count> counts;
  std::vector<std::size_t> count_ends;  ///< By unit, into `counts`.
  std::vector<Link> links;              ///< Between polygons that share a pixel.
  Discordance discordance;              ///< Of the pixels at which maps were counted apart.
  PixelValues values;
  std::vector<WindowVote> window_votes;  ///< In order. A label may come several times for one window.

  /// By state: the whole map within the area of interest. Empty where it was not counted.
  std::vector<PixelArea> totals;
  /// Where it is known: each label of the reference's strata with each state that it has ground in.
  std::set<std::pair<LabelId, std::uint32_t>> stratum_states;
  std::vector<ZonePixels> zone_pixels;  ///< By zone, where the zones are outlines.
  bool areas_in_pixels = false;
  bool on_ellipsoid = false;  ///< The totals weigh each pixel by its own ground area.
  /// Of the map's valid ground, how much a reference raster labels. 0 where the design rules out a census.
  double labelled_area = 0;

  Warnings warnings;
  std::string whereabouts;  ///< Of the map and the reference, should no unit turn out usable.
  /// Of the map and the training data, where those lie far apart.
  std::string training_whereabouts;
  PositionIndex state_ids;

  [[nodiscard]] std::span<const Count> counts_of(std::size_t unit) const {
    const std::size_t begin = unit == 0 ? 0 : count_ends[unit - 1];
    return {counts.data() + begin, count_ends[unit] - begin};
  }

  /// The position of a state that it has.
  [[nodiscard]] std::uint32_t position_of(const MapState& state) const;
  /// The position of a state, which is added if it is new.
  std::uint32_t add_state(const MapState& state);

  /// Adds a unit with the counts that were appended since the last.
  void end_unit(const ReferenceUnit& unit);
  /// The same for one class of a reference raster or, without a code, for the background. With two, it is the
  /// transition between them.
  void end_class(std::span<const std::optional<Code>> codes);

  /// Whether independent units were counted. The pixels of a raster are none, nor are the shares of a matrix.
  [[nodiscard]] bool knows_units() const;
  /// The area that has a class, within the area of interest.
  [[nodiscard]] double valid_area() const;
  /// The share of that which the units label.
  [[nodiscard]] double labelled_share() const;
  /// Tells the first map from others, by its size and the pixels of each class.
  [[nodiscard]] std::string fingerprint() const;
};

/// A raster that labels this share of the map is a census.
inline constexpr double kCensusShare = 0.99;

/// What a polygon counts as.
Unit polygon_unit(const Tally& tally, const Settings& settings);

/// Whether the design needs the area of each class of the map.
bool needs_mapped_areas(const Reference& reference, const Settings& settings);

}  // namespace mapacc
