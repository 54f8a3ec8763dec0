#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace mapacc {

/// How the reference was chosen, which decides what the strata and their weights are.
enum class Design {
  kPriors,
  kRandom,
  kStratified,
  kCensus,
  kWeighted,        ///< With unequal chances that a field tells, and no strata.
  kPostStratified,  ///< At random, with strata laid over the sample afterwards.
};

inline bool has_strata(std::optional<Design> design) {
  return design == Design::kStratified || design == Design::kPostStratified;
}

/// A position in the list of classes.
using ClassIndex = std::int32_t;

/// Stands for both classes of ground outside the population: it counts towards its stratum, and to no class.
inline constexpr ClassIndex kOutside = -1;

/// A number of units, pixels or (in a census) area with one pair of classes.
struct Cell {
  ClassIndex map = kOutside;
  ClassIndex reference = kOutside;
  double count = 0;
  /// The position in Sample::source_areas of the map's class before recoding; for estimated priors only.
  std::int32_t source = 0;
  ClassIndex second = kOutside;  ///< Its class on the second map of a comparison.
  std::int32_t zone = kOutside;
  std::int32_t row = kOutside;  ///< Where its scores or measurements are, if it has any.
};

inline constexpr std::int32_t kNoSite = -1;

/// Units of several pixels each, which err together. The same pair of classes may appear twice in a cluster.
class Clusters {
 public:
  /// So much of one of the kinds. A million polygons have few kinds of cell between them.
  struct Part {
    std::uint32_t kind;
    double count;
  };

  /// Clusters of different strata that have the same `site`, counted from 0, err together too.
  void add(std::span<const Cell> cluster, std::int32_t site = kNoSite) {
    for (const Cell& cell : cluster) parts_.push_back({add_kind(cell), cell.count});
    end(site);
  }

  /// The same in steps: any kinds, the parts of a cluster, and its end. The count of a kind means nothing.
  std::uint32_t add_kind(const Cell& cell) {
    kinds_.push_back(cell);
    return static_cast<std::uint32_t>(kinds_.size() - 1);
  }
  void add_part(Part part) { parts_.push_back(part); }
  void end(std::int32_t site) {
    ends_.push_back(parts_.size());
    if (site == kNoSite) return;
    sites_.resize(ends_.size(), kNoSite);
    sites_.back() = site;
  }
  void reserve(std::size_t parts) { parts_.reserve(parts); }
  /// Gives back their room, once only the parts are of use.
  void forget_kinds() { kinds_ = std::vector<Cell>(); }

  [[nodiscard]] std::size_t size() const { return ends_.size(); }
  [[nodiscard]] bool empty() const { return ends_.empty(); }
  [[nodiscard]] std::int32_t site(std::size_t i) const { return i < sites_.size() ? sites_[i] : kNoSite; }
  [[nodiscard]] std::span<const Cell> kinds() const { return kinds_; }
  [[nodiscard]] std::span<const Part> parts(std::size_t i) const {
    return std::span(parts_).first(ends_[i]).subspan(i == 0 ? 0 : ends_[i - 1]);
  }
  /// Those of all clusters.
  [[nodiscard]] std::span<const Part> parts() const { return parts_; }
  [[nodiscard]] Cell cell(Part part) const {
    Cell cell = kinds_[part.kind];
    cell.count = part.count;
    return cell;
  }

 private:
  std::vector<Cell> kinds_;
  std::vector<Part> parts_;
  std::vector<std::size_t> ends_;
  std::vector<std::int32_t> sites_;
};

/// Clusters that lie wholly outside the population, by the sums that variances need. A small zone of a large
/// sample then costs no more than its own units.
struct OutsideClusters {
  double count = 0;
  double cubes = 0;                       ///< Of their sizes.
  std::map<std::int32_t, double> pixels;  ///< By Cell::source.
  /// By two sources: the sum, over the clusters, of their pixels of the one times those of the other.
  std::map<std::pair<std::int32_t, std::int32_t>, double> products;
};

/// A part of the ground that was sampled at one rate.
struct Stratum {
  std::string name;
  /// Its area or prior, on any scale that all strata share.
  double size = 1;
  /// Where it is known: the classes that the map shows in it. None, if it all lies outside the population.
  std::optional<std::vector<ClassIndex>> map_classes;
  /// Set where it is one class of the reference; kOutside where that class is left out of the population.
  std::optional<ClassIndex> reference_class;
  /// Independent units of equal weight: points, or plots. A count is a number of them, and never a weight.
  /// The same pair of classes may appear twice.
  std::vector<Cell> units;
  /// Polygons counted by pixel, and units of unequal weight, which is their count. Where a stratum has both,
  /// each of `units` is a cluster of one pixel.
  Clusters clusters;
  OutsideClusters outside_clusters;
};

/// The area of one of the map's own classes, before recoding and with ignored classes still in.
struct SourceArea {
  std::string name;
  double area = 0;
  ClassIndex map = kOutside;  ///< What it becomes.
};

/// All that the estimator needs to know. Every stratum has at least one unit.
struct Sample {
  Design design = Design::kRandom;
  /// The names that messages call the classes by.
  std::vector<std::string> classes;
  std::vector<Stratum> strata;
  /// False for the pixels of a reference raster, or a matrix of shares: no figure then gets an interval.
  bool known_units = true;
  /// Whether the strata's sizes are areas, so that shares of them are too.
  bool sizes_are_areas = false;
  /// Not empty where the priors are to be solved from these areas, which then replace the strata's sizes.
  std::vector<SourceArea> source_areas;
  /// False where a stratum's size is only the sum of its units' weights, and so an estimate itself.
  bool known_sizes = true;
  /// A unit may agree with the map on any class, whatever the reference class of its stratum.
  bool has_alternates = false;
  /// A unit may have any class on the map, whatever its source.
  bool has_windows = false;
  /// The classes that averages leave out.
  std::vector<ClassIndex> unaveraged;

  [[nodiscard]] bool has_sampling_error() const { return design != Design::kCensus && known_units; }
};

}  // namespace mapacc
