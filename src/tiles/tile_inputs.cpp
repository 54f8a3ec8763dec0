#include "tiles/tile_inputs.hpp"

#include <algorithm>
#include <cmath>

namespace mapacc {
namespace {

Box widened(const Box& box, double x, double y) {
  return {{box.min.x - x, box.min.y - y}, {box.max.x + x, box.max.y + y}};
}

/// Tiles of one CRS, found by place.
class TileIndex {
 public:
  explicit TileIndex(const Raster& first) : first_(&first) {}

  [[nodiscard]] bool takes(const Raster& tile) const {
    return tile.crs.name() == first_->crs.name() && tile.crs.same_as(first_->crs);
  }

  void add(std::size_t tile, const Box& reach) {
    members_.push_back({tile, reach});
    all_.add(reach.min);
    all_.add(reach.max);
  }

  void deal(const Features& features, int workers, std::vector<Positions>& by_tile) {
    sort_into_cells();
    const Crs& crs = first_->crs;
    const Shapes placed =
        shapes_onto_grid(features.shapes.clone(), {features.crs, crs}, crs, grid_over_all(), workers);
    const bool wraps = crs.in_degrees();
    for (std::uint32_t i = 0; i < placed.size(); ++i) {
      const Box box = placed[i].empty() ? if_unplaced(features, i) : with_bulge(bounds(placed[i]));
      for (const double turn : {0, 360, -360}) {
        if (turn != 0 && !wraps) break;
        for_each_under({{box.min.x + turn, box.min.y}, {box.max.x + turn, box.max.y}}, [&](std::size_t tile) {
          if (by_tile[tile].empty() || by_tile[tile].back() != i) by_tile[tile].push_back(i);
        });
      }
    }
  }

 private:
  struct Member {
    std::size_t tile;
    Box reach;
  };

  /// Each tile transforms a long edge in steps of its own.
  static Box with_bulge(const Box& box) {
    const double bulge = 0.02 * std::max(box.width(), box.height());
    return widened(box, bulge, bulge);
  }

  /// A large polygon that has no place as a whole may have one where it is cut to a tile.
  [[nodiscard]] Box if_unplaced(const Features& features, std::size_t i) const {
    constexpr double kLargeMetres = 10'000;
    const Box own = bounds(features.shapes[i]);
    return std::max(own.width(), own.height()) * features.crs.metres_per_unit() > kLargeMetres ? all_ : Box();
  }

  /// With pixels like the tiles' own, which tell how finely edges are followed.
  [[nodiscard]] Grid grid_over_all() const {
    const double pixel = std::sqrt(std::abs(first_->grid.determinant()));
    const int width = floor_within(all_.width() / pixel, 1, 1 << 30),
              height = floor_within(all_.height() / pixel, 1, 1 << 30);
    return {width, height, {all_.min.x, all_.width() / width, 0, all_.max.y, 0, -all_.height() / height}};
  }

  template <class Visit>
  void for_each_cell(const Box& box, Visit visit) const {
    const auto cell = [&](Point p) {
      return Point{(p.x - all_.min.x) / all_.width() * side_, (p.y - all_.min.y) / all_.height() * side_};
    };
    const Window whole{0, 0, side_ + 1, side_ + 1};
    Cells(whole, 1, 1).for_each_under(window_around({cell(box.min), cell(box.max)}, whole), visit);
  }

  void sort_into_cells() {
    side_ = static_cast<int>(std::sqrt(members_.size()));
    cells_.resize(static_cast<std::size_t>(side_ + 1) * (side_ + 1));
    for (const Member& member : members_)
      for_each_cell(member.reach, [&](std::size_t cell) { cells_[cell].push_back(&member); });
  }

  template <class Visit>
  void for_each_under(const Box& box, Visit visit) const {
    for_each_cell(box, [&](std::size_t cell) {
      for (const Member* member : cells_[cell]) {
        if (member->reach.meets(box)) visit(member->tile);
      }
    });
  }

  const Raster* first_;
  std::vector<Member> members_;
  Box all_;
  int side_ = 1;
  std::vector<std::vector<const Member*>> cells_;
};

std::shared_ptr<const Outlines> outlines_among(const Outlines& all, const Positions& positions) {
  std::vector<std::uint16_t> values;
  for (const std::uint32_t i : positions) values.push_back(all.values[i]);
  // NOLINTNEXTLINE(modernize-make-shared): a ShapeLayer cannot be moved.
  return std::shared_ptr<const Outlines>(
      new Outlines{all.shapes.part(positions), std::move(values), all.names});
}

}  // namespace

std::vector<Positions> features_by_tile(const Features& features, std::span<const Raster> tiles, int pixels,
                                        int sizes, int workers) {
  std::vector<TileIndex> indexes;
  for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
    auto index = std::ranges::find_if(indexes, [&](const TileIndex& one) { return one.takes(tiles[tile]); });
    if (index == indexes.end()) index = indexes.emplace(index, tiles[tile]);
    const Grid& grid = tiles[tile].grid;
    const double margin = pixels + 2 + 1.0 * sizes * std::max(grid.width, grid.height);
    const auto& t = grid.transform;
    index->add(tile, widened(grid.extent(), margin * (std::abs(t[1]) + std::abs(t[2])),
                             margin * (std::abs(t[4]) + std::abs(t[5]))));
  }
  std::vector<Positions> by_tile(tiles.size());
  for (TileIndex& index : indexes) index.deal(features, workers, by_tile);
  return by_tile;
}

TileInputs::TileInputs(std::span<const Raster> tiles, const ReferenceData& data, const LoadedOptions& options,
                       int workers)
    : tiles_(tiles), data_(data), options_(options) {
  if (tiles.size() == 1) return;
  const auto& [aoi, zones] = options.regions;
  if (aoi) aoi_ = features_by_tile(aoi->shapes.features(), tiles, 0, 0, workers);
  if (zones) zones_ = features_by_tile(zones->shapes.features(), tiles, 0, 0, workers);
  if (!data.shapes) return;
  settled_ = start_tally(tiles.first(1), options.settings, data.reference).reference;
  units_ = features_by_tile(data.shapes->features(), tiles, options.settings.variants.window / 2, 0, workers);
  // As far as tells training data that are near a map from those in the wrong place.
  if (data.training) training_ = features_by_tile(data.training->features(), tiles, 0, 1, workers);
}

Tally TileInputs::count_tile(std::size_t tile, const Neighbours& neighbours,
                             const Execution& execution) const {
  const std::span<const Raster> map = tiles_.subspan(tile, 1);
  if (tile == 0) return count(map, data_, options_, execution, {&neighbours}).tally;
  LoadedOptions own = options_;
  if (own.regions.aoi) own.regions.aoi = outlines_among(*own.regions.aoi, aoi_[tile]);
  if (own.regions.zones) own.regions.zones = outlines_among(*own.regions.zones, zones_[tile]);
  if (!data_.shapes) return count(map, data_, own, execution, {&neighbours}).tally;
  return count(map, reference_on(tile), own, execution, {&neighbours}).tally;
}

// With all that a count asks of a reference. The rest is for the design, and comes with the first tile.
ReferenceData TileInputs::reference_on(std::size_t tile) const {
  ReferenceData own{.reference = {.name = settled_.name,
                                  .labels = settled_.labels,
                                  .stratum_labels = settled_.stratum_labels,
                                  .zone_labels = settled_.zone_labels,
                                  .alternate_labels = settled_.alternate_labels,
                                  .legend = settled_.legend,
                                  .drawn = settled_.drawn},
                    .strata = data_.strata};
  for (const std::uint32_t unit : units_[tile]) own.reference.units.push_back(settled_.units[unit]);
  own.shapes.reset(new ShapeLayer(data_.shapes->part(units_[tile])));  // NOLINT(modernize-make-unique)
  if (data_.training)
    own.training =
        data_.training->part(training_[tile], data_.shapes->features(), units_[tile], tiles_[tile]);
  return own;
}

}  // namespace mapacc
