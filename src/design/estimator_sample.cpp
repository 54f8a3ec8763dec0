#include "design/estimator_sample.hpp"

#include <tuple>

#include "design/lenient.hpp"
#include "design/shown_classes.hpp"
#include "stats/design/stratum_counts.hpp"

namespace mapacc {
namespace {

/// A cell, with the position of its stratum in the sample.
struct PlacedCell {
  std::int32_t place;
  Cell cell;
};

Sample empty_sample(const AssessedSample& assessed, const ClassOrder& order) {
  const Tally& tally = assessed.tally;
  const Strata& strata = assessed.strata;
  Sample sample{.design = assessed.design.value_or(Design::kRandom),
                .classes = order.titles(),
                .known_units = tally.knows_units(),
                .source_areas = strata.sources,
                .known_sizes = !strata.sizes_estimated,
                .unaveraged = order.unaveraged};
  sample.sizes_are_areas =
      strata.sizes_given || strata.sizes_estimated || !tally.reference.stratum_areas.empty() ||
      (!tally.totals.empty() && (sample.design != Design::kPriors || !strata.sources.empty()));
  for (std::size_t label = 0; label < strata.source_of_label.size(); ++label) {
    const LabelClass& found = assessed.classes.of_map()[label];
    if (strata.source_of_label[label] >= 0 && !found.ignored)
      sample.source_areas[strata.source_of_label[label]].map = order.position(found.id);
  }
  for (const StratumId id : assessed.sampled) {
    const PlannedStratum& planned = strata.all[id];
    Stratum& stratum = sample.strata.emplace_back(Stratum{planned.name, *planned.size});
    std::vector<ClassIndex> classes;
    for (const ClassId member : planned.classes) classes.push_back(order.position(member));
    if (strata.from == Strata::From::kReference && classes.size() <= 1)
      stratum.reference_class = classes.empty() ? kOutside : classes[0];
    if (strata.from == Strata::From::kMap && !planned.merged) stratum.map_classes = std::move(classes);
  }
  return sample;
}

/// With a stratum for each class of the reference, and so for want of a design.
Sample sample_by_reference(const AssessedSample& assessed, const ClassOrder& order) {
  Sample sample{
      .design = Design::kPriors, .classes = order.titles(), .known_units = assessed.tally.knows_units()};
  for (ClassIndex k = 0; k < std::ssize(sample.classes); ++k)
    sample.strata.push_back({.name = sample.classes[k], .reference_class = k});
  return sample;
}

void add_class_for_ignored(const AssessedSample& assessed, std::span<PlacedCell> cells, Sample& sample) {
  const auto ignored = static_cast<ClassIndex>(sample.classes.size());
  sample.classes.emplace_back();
  for (Stratum& stratum : sample.strata) {
    if (stratum.reference_class == kOutside) stratum.reference_class = ignored;
  }
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Outcome& outcome = assessed.units.outcomes[i];
    if (assessed.ignores_reference_only(outcome))
      cells[i].cell = {ignored, ignored, 0, cells[i].cell.source, kOutside, outcome.zone};
  }
}

Cell cell_of(const AssessedSample& assessed, const Outcome& outcome, const ClassOrder& order) {
  const bool mapped = outcome.state != kAbsent && assessed.tally.states[outcome.state].mapped();
  const std::int32_t source = mapped ? assessed.strata.source_of(assessed.tally.states[outcome.state]) : 0;
  if (outcome.excluded) return {.source = source};
  return {.map = order.position(assessed.mapped(outcome)),
          .reference = order.position(outcome.reference),
          .source = source,
          .zone = outcome.zone};
}

/// The cells of the units that are independent and of equal weight. Their rows are the `kinds`.
void add_units_by_kind(const SamplingUnits& units, std::span<const PlacedCell> cells,
                       std::span<const std::uint32_t> kinds, Sample& sample) {
  std::vector<std::pair<std::uint32_t, Cell>> found;  // With their outcomes.
  PositionIndex positions;
  for (std::size_t i = 0; i < kinds.size() && units.fractions.empty(); ++i) {
    const Fate& fate = units.fates[i];
    if (fate.outcome == kAbsent || fate.repeats || cells[fate.outcome].place < 0) continue;
    const auto kind = static_cast<std::int32_t>(kinds[i]);
    const std::uint32_t at = positions.find_or_add(
        hash_with(fate.outcome, kind), static_cast<std::uint32_t>(found.size()), [&](std::uint32_t other) {
          return found[other].first == fate.outcome && found[other].second.row == kind;
        });
    if (at == found.size()) found.emplace_back(fate.outcome, cells[fate.outcome].cell).second.row = kind;
    found[at].second.count += 1;
  }
  for (const auto& [outcome, cell] : found) sample.strata[cells[outcome].place].units.push_back(cell);
}

/// Growing would copy the parts of a million pieces of polygons, into fresh pages each time.
void reserve_clusters(const SamplingUnits& units, std::span<const PlacedCell> cells, Sample& sample) {
  std::vector<std::size_t> sizes(sample.strata.size());
  for (const std::uint32_t outcome : units.count_outcomes) {
    if (outcome != kAbsent && cells[outcome].place >= 0 && units.outcomes[outcome].clustered > 0)
      ++sizes[cells[outcome].place];
  }
  for (std::size_t h = 0; h < sizes.size(); ++h) sample.strata[h].clusters.reserve(sizes[h]);
}

/// A part of a cluster, with the position of its stratum in the sample.
struct PlacedPart {
  std::int32_t place = -1;
  Clusters::Part part{};

  [[nodiscard]] bool is_like(const PlacedPart& other) const {
    return place == other.place && part.kind == other.part.kind;
  }
};

/// With none of its count yet. A cell of no stratum becomes no kind.
PlacedPart as_part(const PlacedCell& placed, Sample& sample) {
  if (placed.place < 0) return {};
  return {placed.place, {sample.strata[placed.place].clusters.add_kind(placed.cell), 0}};
}

/// Gathers the parts that `add(unit, parts)` appends for each unit of a cluster. One that reaches across
/// strata makes a cluster in each. Those are a site, unless only an overlap of polygons joins them.
template <class Add>
void add_clusters(const SamplingUnits& units, Sample& sample, Add add) {
  std::vector<PlacedPart> placed;
  std::int32_t sites = 0;
  bool grouped = false;
  for (std::size_t i = 0; i < units.order.size(); ++i) {
    const Fate& fate = units.fates[units.order[i]];
    add(units.order[i], placed);
    grouped |= fate.repeats;
    if (i + 1 < units.order.size() && units.fates[units.order[i + 1]].cluster == fate.cluster) continue;
    const bool may_be_site = std::exchange(grouped, false);
    std::int32_t site = kNoSite;
    // A stratum at a time, while the parts of the others move up.
    while (!placed.empty()) {
      const std::int32_t place = placed[0].place;
      std::size_t others = 0;
      for (const PlacedPart one : placed) {
        if (one.place < 0) continue;
        if (one.place == place) {
          sample.strata[place].clusters.add_part(one.part);
        } else {
          placed[others++] = one;
        }
      }
      placed.resize(others);
      if (place < 0) continue;
      if (may_be_site && site == kNoSite && others > 0) site = sites++;
      sample.strata[place].clusters.end(site);
    }
  }
}

/// Some entries of a tally's values, which follow each other.
struct EntryRange {
  std::uint32_t first, count;
};

/// By band and range: the mean of its pixels. Each band is given up once it is done.
std::vector<std::vector<double>> take_means(std::span<const EntryRange> ranges, PixelValues& values) {
  const std::vector<PixelValues::Entry> entries = std::exchange(values.entries, {});
  std::vector<std::vector<double>> bands;
  for (NumberColumn& column : values.columns) {
    const NumberColumn band = std::exchange(column, {});
    std::vector<double>& means = bands.emplace_back();
    means.reserve(ranges.size());
    for (const auto [first, count] : ranges) {
      double sum = 0;
      double pixels = 0;
      for (const PixelValues::Entry& entry : std::span(entries).subspan(first, count)) {
        sum += band[entry.position];
        pixels += entry.pixels;
      }
      means.push_back(sum / pixels);
    }
  }
  return bands;
}

/// In a census, a point or a plot counts for its valid ground.
double census_size(const Tally& tally, std::size_t unit) {
  double area = 0;
  for (const Count& count : tally.counts_of(unit))
    area += tally.states[count.state].valid() ? count.size.area : 0;
  return area;
}

}  // namespace

Sample class_sample(const AssessedSample& assessed, const ClassOrder& order, const SampleView& view) {
  const bool by_reference = !assessed.design && view.kinds.empty();
  Sample sample = by_reference ? sample_by_reference(assessed, order) : empty_sample(assessed, order);
  if (const auto shown = shown_classes(assessed, order)) set_map_classes(*shown, sample);
  if (assessed.variant == Variant::kLenient) allow_lenient_cells(assessed.tally, sample);
  const SamplingUnits& units = assessed.units;
  const Reference& reference = assessed.tally.reference;
  std::vector<PlacedCell> cells;
  for (const Outcome& outcome : units.outcomes) {
    const Cell cell = cell_of(assessed, outcome, order);
    cells.push_back({by_reference ? cell.reference : assessed.place(outcome), cell});
  }
  if (view.ignored_as_class) add_class_for_ignored(assessed, cells, sample);

  const bool by_area = sample.design == Design::kCensus && sample.sizes_are_areas;
  const bool weighted = !reference.weights.empty();
  const bool by_kind = !view.kinds.empty() && sample.has_sampling_error();
  if (by_kind && !weighted) add_units_by_kind(units, cells, view.kinds, sample);
  for (std::size_t i = 0; i < cells.size() && !weighted && !by_kind; ++i) {
    const Outcome& outcome = units.outcomes[i];
    if (cells[i].place >= 0 && outcome.units > 0)
      sample.strata[cells[i].place].units.emplace_back(cells[i].cell).count =
          by_area ? outcome.area : outcome.units;
  }
  // In an order of their own, so that the order of the features cannot change a sum's last digit.
  // In a comparison that is the same on each map, as the cells of one row show one class.
  for (Stratum& stratum : sample.strata)
    std::ranges::sort(stratum.units, {}, [](const Cell& c) {
      return std::tuple(c.row, c.map, c.reference, c.source, c.zone, c.count);
    });
  if (by_area) sample.strata[0].size = count_pixels(sample.strata[0]);
  if (sample.design == Design::kCensus) return sample;

  reserve_clusters(units, cells, sample);
  const double scale = reference.weight_scale();
  std::vector<PlacedPart> parts;  // By outcome.
  for (const PlacedCell& cell : cells) parts.push_back(as_part(cell, sample));
  std::vector<std::size_t> positions(parts.size());  // By outcome: where its part was in the latest cluster.
  add_clusters(units, sample, [&](std::uint32_t i, std::vector<PlacedPart>& cluster) {
    const double weight = reference.weight(i);
    // A cluster of many units has few outcomes, and each figure goes through its parts anew.
    const bool joins = !cluster.empty();
    const auto add = [&](std::uint32_t outcome, double amount) {
      std::size_t& at = positions[outcome];
      if (joins && at < cluster.size() && cluster[at].is_like(parts[outcome])) {
        cluster[at].part.count += amount * scale * weight;
      } else {
        at = cluster.size();
        cluster.emplace_back(parts[outcome]).part.count = amount * scale * weight;
      }
    };
    if (!units.fractions.empty()) {
      for (const auto& [outcome, share] : units.fractions[i]) add(outcome, share);
    } else if (const Fate& fate = units.fates[i]; fate.outcome != kAbsent) {
      if (weighted || fate.repeats) add(fate.outcome, 1);
    } else if (reference.units[i].kind == ReferenceUnit::Kind::kPolygon ||
               reference.units[i].kind == ReferenceUnit::Kind::kImagePart) {
      units.for_each_part(assessed.tally, i, [&](std::uint32_t outcome, const Count* count) {
        add(outcome, count->size.pixels);
      });
    }
  });
  return sample;
}

ValueRows value_rows(AssessedSample& assessed) {
  const Tally& tally = assessed.tally;
  const ClassOrder order = assessed.classes.order();
  ValueRows rows{.sample = empty_sample(assessed, order)};
  std::vector<EntryRange> ranges;  // By row.

  const bool by_area = assessed.design == Design::kCensus && !tally.totals.empty();
  std::vector<std::uint32_t> last_unit(tally.states.size(),
                                       kAbsent);  // A polygon may have several counts of a state.
  add_clusters(assessed.units, rows.sample, [&](std::uint32_t i, std::vector<PlacedPart>& cluster) {
    const auto found = std::ranges::equal_range(tally.values.entries, i, {}, &PixelValues::Entry::unit);
    assessed.units.for_each_part(tally, i, [&](std::uint32_t index, const Count* count) {
      const Outcome& outcome = assessed.units.outcomes[index];
      PlacedCell own{assessed.design ? assessed.place(outcome) : -1, cell_of(assessed, outcome, order)};
      const double size = by_area ? census_size(tally, i) : tally.reference.weight(i);
      const auto add = [&](std::span<const PixelValues::Entry> entries) {
        own.cell.row = static_cast<std::int32_t>(rows.units.size());
        cluster.emplace_back(as_part(own, rows.sample)).part.count = size;
        ranges.push_back({static_cast<std::uint32_t>(entries.data() - tally.values.entries.data()),
                          static_cast<std::uint32_t>(entries.size())});
        rows.units.push_back(i);
      };
      if (outcome.excluded) {
        cluster.emplace_back(as_part(own, rows.sample)).part.count =
            count != nullptr ? count->size.pixels : size;
      } else if (count == nullptr) {
        add({found.begin(), found.end()});
      } else if (std::exchange(last_unit[count->state], i) != i) {
        for (const PixelValues::Entry& entry : found) {
          if (entry.claim == Claim::kOwn && entry.label == tally.states[count->state].labels[0])
            add({&entry, 1});
        }
      }
    });
  });
  rows.values = take_means(ranges, assessed.tally.values);
  return rows;
}

}  // namespace mapacc
