#include <algorithm>
#include <numeric>
#include <tuple>

#include "count/counting.hpp"
#include "count/pixel_values.hpp"
#include "grid/raster/parallel.hpp"
#include "io/crs/ground_area.hpp"
#include "mapacc/model/text.hpp"
#include "tally/class_table.hpp"

namespace mapacc {
namespace {

/// For each label, from kNoLabel on, its place among all in the order of their texts.
std::vector<std::uint32_t> text_ranks(const Labels& labels) {
  std::vector<std::uint32_t> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t id) -> const std::string& { return labels[id]; });
  std::vector<std::uint32_t> ranks(labels.size() + 1, static_cast<std::uint32_t>(labels.size()));
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) ranks[order[rank] + 1] = rank;
  return ranks;
}

// Weights are added up as whole numbers before they become areas, so that the chunks cannot change a last
// digit.
void join_split_counts(CrossTab& table) {
  std::vector<ShapeCount> all;
  for (const std::vector<ShapeCount>& batch : table.shape_counts)
    all.insert(all.end(), batch.begin(), batch.end());
  const auto key = [](const ShapeCount& t) {
    return std::tuple<std::uint32_t, Claim, std::uint32_t>(t.by.shape, t.by.claim, t.combination);
  };
  std::ranges::sort(all, {}, key);
  std::vector<ShapeCount> joined;
  for (const ShapeCount& shape_count : all) {
    if (joined.empty() || key(joined.back()) != key(shape_count))
      joined.push_back({shape_count.by, shape_count.combination, {}});
    joined.back().amount += shape_count.amount;
  }
  table.shape_counts = {std::move(joined)};
}

/// With `weights`, the counts have areas.
void set_counts(CrossTab&& table, std::span<const std::uint32_t> states, const PixelWeights* weights,
                int workers, Tally& tally) {
  if (weights != nullptr) join_split_counts(table);
  // A counting sort: each unit's position starts at its first count, and ends at its last.
  std::vector<std::size_t>& next = tally.count_ends;
  next.assign(tally.reference.units.size() + 1, 0);
  for (const std::vector<ShapeCount>& batch : table.shape_counts) {
    for (const ShapeCount& count : batch) ++next[count.by.shape + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  tally.counts.resize(next.back());
  next.pop_back();
  // Each worker takes some of the units, and so goes through all batches: a few are enough.
  const std::size_t shares = std::min(workers, 4);
  const auto batches = std::exchange(table.shape_counts, {});
  run_tasks(shares, workers, [&](int, std::size_t share) {
    const std::size_t first = next.size() * share / shares, last = next.size() * (share + 1) / shares;
    const std::size_t start = first < last ? next[first] : 0;
    for (const std::vector<ShapeCount>& batch : batches) {
      for (const auto& [by, combination, amount] : batch) {
        if (by.shape < first || by.shape >= last) continue;
        const double area = weights != nullptr ? square_metres(amount, *weights) : 0;
        tally.counts[next[by.shape]++] = {
            states[combination], by.claim, {static_cast<double>(amount.pixels), area}};
      }
    }
    // The order in which the threads finished must not reach a sum's last digit.
    const auto key = [](const Count& count) {
      return std::tuple(count.state, count.claim, count.size.pixels);
    };
    for (std::size_t unit = first, begin = start; unit < last; begin = next[unit++])
      std::ranges::sort(std::span(tally.counts).first(next[unit]).subspan(begin), {}, key);
  });
  tally.links = std::move(table.findings.links);
  tally.discordance = std::move(table.discordance);
}

/// Notes the states that the strata, whose layer follows the maps, have ground in.
void add_stratum_states(const CrossTab& table, std::span<const std::uint32_t> states, Tally& tally) {
  std::map<std::optional<Code>, LabelId> labels;
  for (const std::string& text : tally.reference.stratum_labels.texts())
    labels.emplace(parse_code(text), labels.size());
  for (std::size_t i = 0; i < states.size(); ++i) {
    const auto label = labels.find(table.combinations[i].layers[tally.maps.size()].code);
    if (table.totals[i].pixels > 0 && label != labels.end())
      tally.stratum_states.emplace(label->second, states[i]);
  }
}

/// Notes what the grid made of each unit's shape.
void set_placements(const Footprint& footprint, std::vector<ReferenceUnit>& units) {
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (units[i].excluded) continue;
    const Placement placement = footprint.placements()[i];
    if (placement == Placement::kSmallPolygon) units[i].kind = ReferenceUnit::Kind::kSmallPolygon;
    if (placement == Placement::kNoPixel) units[i].excluded = Exclusion::kNoPixel;
    if (placement == Placement::kNoArea) units[i].excluded = Exclusion::kNoGeometry;
  }
}

}  // namespace

FootprintRules footprint_rules(const Tally& tally, const Settings& settings) {
  const Reference& reference = tally.reference;
  const ClassTable classes(tally, settings.classes);
  const std::vector<std::uint32_t> by_label = text_ranks(reference.labels);
  const std::vector<std::uint32_t> by_stratum = text_ranks(reference.stratum_labels);
  const std::vector<std::uint32_t> by_zone = text_ranks(reference.zone_labels);
  const std::vector<std::uint32_t> by_alternate = text_ranks(reference.alternate_labels);
  FootprintRules rules{settings.pixels, settings.design.kind != Design::kCensus};
  const bool may_overlap =
      std::ranges::count(reference.units, ReferenceUnit::Kind::kPolygon, &ReferenceUnit::kind) > 0;
  for (auto* by_shape : {&rules.groups, &rules.ranks})
    by_shape->reserve(may_overlap ? reference.units.size() : 0);
  for (const ReferenceUnit& unit : reference.units) {
    // An unlabelled polygon is not background: nobody has said what it is.
    const bool holds_ground = unit.excluded == Exclusion::kUnlabelled &&
                              unit.kind == ReferenceUnit::Kind::kPolygon &&
                              !settings.classes.background.empty();
    rules.skipped.push_back(unit.excluded && !holds_ground);
    if (!may_overlap) continue;
    const std::size_t of_class =
        unit.label == kNoLabel ? classes.size() : classes.of_reference()[unit.label].id;
    rules.groups.push_back(reference.histories.empty() ? of_class : reference.histories[rules.groups.size()]);
    // By labels, so that the order of the features does not decide whom a shared pixel counts for.
    std::size_t rank = by_label[unit.label + 1] * by_stratum.size() + by_stratum[unit.stratum + 1];
    rank = rank * by_zone.size() + by_zone[unit.zone + 1];
    rank = rank * by_alternate.size() + by_alternate[unit.alternate + 1];
    // A polygon that is left out must take no pixel from one that is used.
    constexpr std::uint32_t kBehindAll = 1U << 31;
    const bool yields = unit.on_training && unit.kind == ReferenceUnit::Kind::kPolygon;
    rules.ranks.push_back(static_cast<std::uint32_t>(rank % kBehindAll) + (yields ? kBehindAll : 0));
  }
  return rules;
}

ShapePass plan_shape_pass(const Counting& job, const ShapeLayer& shapes, FootprintRules rules, Reach reach,
                          int workers, const Raster* strata, Tally& tally) {
  const bool by_stratum = strata != nullptr && reach == Reach::kEverywhere && !job.maps[0].holds_values() &&
                          strata->crs.known() == job.maps[0].crs.known();
  ScanPlan plan = job.plan(reach, std::span(strata, by_stratum ? 1 : 0));
  job.lay_regions(plan, workers, tally);
  plan.reference = shapes.lay(plan, std::move(rules), workers, tally.warnings);
  set_placements(*plan.reference, tally.reference.units);
  PixelWeights weights =
      reach == Reach::kEverywhere ? ground_areas(plan.base.grid, plan.base.crs) : PixelWeights();
  return {std::move(plan), std::move(weights), by_stratum, job.settings.design.kind == Design::kCensus};
}

void take_shape_counts(const Counting& job, CrossTab table, const ShapePass& pass, int workers,
                       Tally& tally) {
  const std::vector<std::uint32_t> states = add_states(table, job.maps, tally);
  if (pass.plan.reach == Reach::kEverywhere) add_totals(table, states, pass.weights, tally);
  if (pass.by_stratum) add_stratum_states(table, states, tally);
  table.combinations = std::vector<PixelCombination>();  // Before the counts take their room.
  set_counts(std::move(table), states, pass.census ? &pass.weights : nullptr, workers, tally);
}

void count_shapes(const Counting& job, const ShapeLayer& shapes, FootprintRules rules, Reach reach,
                  const Execution& execution, Counted& counted, const Raster* strata) {
  Tally& tally = counted.tally;
  const int workers = worker_count(execution.threads);
  ShapePass pass = plan_shape_pass(job, shapes, std::move(rules), reach, workers, strata, tally);
  ValueCollector values(pass.plan.base, polygon_unit(tally, job.settings), tally.reference.units.size(),
                        workers);
  CrossTab table = job.run(pass.plan, pass.weights, pass.census, execution, tally,
                           job.request.visitor != nullptr ? *job.request.visitor : values.visitor());
  tally.values = std::move(values).finish();
  if (job.request.keep_plan) counted.plan.emplace(pass.plan);
  pass.plan.reference.reset();  // Before the counts take their room.
  take_shape_counts(job, std::move(table), pass, workers, tally);
}

}  // namespace mapacc
