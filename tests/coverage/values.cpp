// Measures how often the limits of scores and of continuous maps hold a known truth, prints a table, and
// fails where they hold it too seldom, are withheld too often, or are too wide.

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <string_view>

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "stats/design/random.hpp"
#include "stats/values/residual_totals.hpp"
#include "stats/values/score_totals.hpp"

namespace mapacc::coverage {
namespace {

/// For scores, the reference is 1 in the class and 0 outside it.
struct Ground {
  /// `place` is a standard normal deviate, which the plots of a site have partly in common.
  std::function<ValuePair(double place, Random&)> draw;
  bool scores = false;
};

double normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.fraction()));
  return radius * std::cos(2 * std::numbers::pi * random.fraction());
}

double chi_square(int degrees, Random& random) {
  double sum = 0;
  for (int i = 0; i < degrees; ++i) sum += std::pow(normal(random), 2);
  return sum;
}

double share_below(double deviate) {
  return std::erfc(-deviate / std::numbers::sqrt2) / 2;
}

ValuePair normal_errors(double place, Random& random) {
  const double reference = 100 + 20 * place;
  return {reference, 10 + 0.9 * reference + 10 * normal(random)};
}

ValuePair student_errors(double place, Random& random) {
  const double reference = 200 + 30 * place;
  const double scale = std::sqrt(5 / chi_square(5, random));
  return {reference, reference + 12 * scale * normal(random)};
}

ValuePair growing_errors(double place, Random& random) {
  const double reference = 30 * std::exp(0.5 * place);
  return {reference, reference * (1 + 0.3 * normal(random))};
}

ValuePair gamma_heights(double place, Random& random) {
  const double reference = 2 * (chi_square(4, random) - 2 * std::log(share_below(-place)));
  return {reference, 30 * std::tanh(reference / 28) + 2 * normal(random)};
}

ValuePair half_bare(double place, Random& random) {
  const double reference = place < 0 ? 0 : 90 * std::exp(0.6 * normal(random));
  return {reference, std::max(0.0, 400 * reference / (300 + reference) + 12 * normal(random))};
}

ValuePair bounded_cover(double place, Random& random) {
  const double reference = std::clamp(std::round(60 + 45 * place), 0.0, 100.0);
  return {reference, std::clamp(10 + 0.8 * reference + 12 * normal(random), 0.0, 100.0)};
}

/// Log-normal biomass, and a map that levels off.
Ground saturating(double sigma) {
  return {[sigma](double place, Random& random) {
    const double reference = 100 * std::exp(sigma * place);
    return ValuePair{reference, 300 * std::tanh(reference / 280) * std::exp(0.2 * normal(random))};
  }};
}

/// Normal evidence, `gap` higher in the class but for a part of it that is `hidden`, as Bayes's probability.
Ground classifier(double share, double gap, double hidden = 0) {
  return {[=](double place, Random& random) {
            const bool positive = share_below(place) < share;
            const bool shows = positive && random.fraction() >= hidden;
            const double evidence = normal(random) + (shows ? gap : 0);
            return ValuePair{positive ? 1.0 : 0.0,
                             1 / (1 + (1 - share) / share * std::exp(gap * (gap / 2 - evidence)))};
          },
          true};
}

enum class Draw { kRandom, kMapStrata, kSites, kPriors, kEstimatedPriors };

struct Goal {
  double coverage = 0;
  double withheld = 1;  ///< At most, of any figure but those of a range.
  double width = 0;     ///< At most, of RMSE or AUC, against Wald's. None if 0.
};

struct Scenario {
  std::string_view name;
  Ground ground;
  std::size_t units;
  Goal goal;
  Draw draw = Draw::kRandom;
};

std::vector<Scenario> scenarios() {
  using enum Draw;
  constexpr Goal kNormal{0.92, 0.1, 1.6}, kSkewed{0.9, 0.1}, kScores{0.92, 0.1};
  return {{"Normal errors", {normal_errors}, 30, kNormal},
          {"Normal errors", {normal_errors}, 100, kNormal},
          {"Normal errors, strata", {normal_errors}, 100, kNormal, kMapStrata},
          {"Normal errors, sites", {normal_errors}, 30, kNormal, kSites},
          {"Student's t errors", {student_errors}, 100, kSkewed},
          {"Errors in proportion", {growing_errors}, 100, kSkewed},
          {"Gamma", {gamma_heights}, 100, kSkewed},
          {"Half zeros", {half_bare}, 100, kSkewed},
          {"Cover of 0 to 100", {bounded_cover}, 100, kSkewed},
          {"Log-normal 0.4", saturating(0.4), 100, kSkewed},
          {"Log-normal 0.7", saturating(0.7), 30, {}},  // Too few for any promise.
          {"Log-normal 0.7", saturating(0.7), 100, kSkewed},
          {"Log-normal 1.0", saturating(1), 100, kSkewed},
          {"Log-normal 0.7, strata", saturating(0.7), 100, kSkewed, kMapStrata},
          {"Log-normal 0.7, sites", saturating(0.7), 100, kSkewed, kSites},
          {"AUC 0.76", classifier(0.4, 1), 100, {0.92, 0.1, 1.15}},
          {"AUC 0.90", classifier(0.3, 1.8), 200, {0.92, 0.1, 1.2}},
          {"AUC 0.99", classifier(0.3, 3.3), 100, kScores},
          {"AUC 0.86, 10% positive", classifier(0.1, 1.5), 80, kScores},
          {"AUC 0.97, 5% hidden", classifier(0.5, 4, 0.05), 100, kScores},
          {"AUC 0.90, strata", classifier(0.15, 1.8), 200, kScores, kMapStrata},
          {"AUC 0.90, sites", classifier(0.3, 1.8), 30, kScores, kSites},
          {"AUC 0.90, priors", classifier(0.15, 1.8), 100, kScores, kPriors},
          {"AUC 0.90, estimated priors", classifier(0.3, 1.8), 100, kScores, kEstimatedPriors}};
}

using Figures = std::map<std::string_view, Figure>;
constexpr std::string_view kRangeFigure = "RMSE in a range";

/// Pairs, and the design that they were drawn by.
class Pairs {
 public:
  explicit Pairs(Sample sample) : sample_(std::move(sample)) {}

  void add_unit(std::size_t stratum, std::span<const ValuePair> unit) {
    std::vector<Cell> cells;
    for (const auto& [reference, map] : unit) {
      const int source = !sample_.source_areas.empty() && map >= 0.5 ? 1 : 0;
      cells.push_back({.map = 0,
                       .reference = 0,
                       .count = 1,
                       .source = source,
                       .row = static_cast<std::int32_t>(truth_.size())});
      map_[0].push_back(map);
      reference_.push_back(reference);
      truth_.push_back(reference == 1 ? 0 : kNoCandidate);
    }
    sample_.strata[stratum].clusters.add(cells);
  }

  /// The range is that of the references below `edge`.
  [[nodiscard]] Figures figures(bool scores, double edge) const {
    Warnings warnings;
    const WeightedRows rows(sample_, weigh_strata(sample_, warnings), truth_.size(), {});
    if (scores) {
      const ScoreFigures f =
          estimate_scores({map_, truth_}, sum_scores({map_, truth_}), &rows, {}, {}).weighted;
      return {{"AUC", f.macro_auc},
              {"average precision", f.macro_average_precision},
              {"Brier", f.brier},
              {"log loss", f.log_loss}};
    }
    const ContinuousFigures f = estimate_residuals(map_[0], reference_, rows, {.ranges = {edge}}, warnings);
    return {{"RMSE", f.rmse},
            {"MAE", f.mae},
            {"bias", f.bias},
            {"MAPE", f.mape},
            {"R\u00b2", f.r2},
            {"slope", f.slope},
            {"intercept", f.intercept},
            {"correlation", f.correlation},
            {kRangeFigure, f.by_range.front().rmse}};
  }

 private:
  Sample sample_;
  std::vector<std::vector<double>> map_{1};
  std::vector<double> reference_;
  std::vector<std::int32_t> truth_;
};

/// So much of a scenario's ground that its figures can stand for the truth.
class Population {
 public:
  Population(const Scenario& scenario, std::size_t size, Random& random) : scenario_(scenario) {
    for (double site = 0; pairs_.size() < size;) {
      if (pairs_.size() % unit_size() == 0) site = normal(random);
      pairs_.push_back(scenario.ground.draw((site + normal(random)) / std::numbers::sqrt2, random));
    }
    edge_ = quantile(&ValuePair::reference, 0.6);
    // The highest fifth of the map gets half of a stratified sample.
    const double high = quantile(&ValuePair::map, 0.8);
    const bool by_class = scenario.draw == Draw::kPriors || scenario.draw == Draw::kEstimatedPriors;
    strata_.resize(by_class || scenario.draw == Draw::kMapStrata ? 2 : 1);
    for (std::size_t i = 0; i < size; i += unit_size()) {
      const bool second = by_class ? pairs_[i].reference == 1 : pairs_[i].map > high;
      strata_[second ? strata_.size() - 1 : 0].push_back(i);
    }

    design_.design = by_class ? Design::kPriors : Design::kStratified;
    for (std::size_t h = 0; h < strata_.size(); ++h) {
      design_.strata.push_back({.size = static_cast<double>(strata_[h].size())});
      if (by_class) design_.strata[h].reference_class = static_cast<ClassIndex>(h);
    }
    if (scenario.draw != Draw::kEstimatedPriors) return;
    design_.source_areas.resize(2);
    for (const ValuePair& pair : pairs_) ++design_.source_areas[pair.map >= 0.5 ? 1 : 0].area;
  }

  [[nodiscard]] Figures truth() const {
    Pairs all({.design = Design::kCensus, .strata = {{}}});
    all.add_unit(0, pairs_);
    return all.figures(scenario_.ground.scores, edge_);
  }

  [[nodiscard]] Figures sample(Random& random) const {
    Pairs drawn(design_);
    for (std::size_t unit = 0; unit < scenario_.units; ++unit) {
      const std::size_t h = unit % strata_.size();
      drawn.add_unit(h, std::span(pairs_).subspan(strata_[h][random.below(strata_[h].size())], unit_size()));
    }
    return drawn.figures(scenario_.ground.scores, edge_);
  }

 private:
  [[nodiscard]] std::size_t unit_size() const { return scenario_.draw == Draw::kSites ? 4 : 1; }

  [[nodiscard]] double quantile(double ValuePair::* side, double share) const {
    std::vector<double> values = by_row(pairs_.size(), [&](std::size_t i) { return pairs_[i].*side; });
    const auto place = values.begin() + std::lround(share * static_cast<double>(values.size()));
    std::ranges::nth_element(values, place);
    return *place;
  }

  const Scenario& scenario_;
  std::vector<ValuePair> pairs_;
  std::vector<std::vector<std::size_t>> strata_;  ///< Where each of their units starts.
  Sample design_;
  double edge_ = 0;
};

/// How one figure fared, in the samples that define it.
struct Outcomes {
  double trials = 0, held = 0;
  std::vector<double> widths;  ///< Against Wald's, of the limits that were given.

  void add(const Figure& figure, double truth) {
    trials += figure.defined() ? 1 : 0;
    if (!figure.has_limits()) return;
    held += figure.low <= truth && truth <= figure.high ? 1 : 0;
    widths.push_back((figure.high - figure.low) / (2 * z_quantile(0.95) * figure.se));
  }
  [[nodiscard]] double given() const { return static_cast<double>(widths.size()); }
  [[nodiscard]] double coverage() const { return held / given(); }
  [[nodiscard]] double withheld() const { return 1 - given() / trials; }
  [[nodiscard]] double median_width() const {
    std::vector<double> sorted = widths;
    std::ranges::sort(sorted);
    return sorted.empty() ? kUndefined : sorted[sorted.size() / 2];
  }
};
using Results = std::map<std::string_view, Outcomes>;

struct Effort {
  std::size_t population;
  int trials;
  double slack;  ///< The standard errors by which a coverage may fall short.
};

Results simulate(const Scenario& scenario, const Effort& effort, std::uint64_t seed) {
  Random random(seed);
  const Population population(scenario, effort.population, random);
  const Figures truth = population.truth();
  Results results;
  for (int trial = 0; trial < effort.trials; ++trial) {
    for (const auto& [name, figure] : population.sample(random))
      results[name].add(figure, truth.at(name).value);
  }
  return results;
}

/// Prints the scenario's row, and gives the number of goals that it missed.
int judge(const Scenario& scenario, const Results& results, double slack) {
  const Goal& goal = scenario.goal;
  int failures = 0;
  const auto require = [&](bool met, std::string_view figure, std::string_view what, double found) {
    if (met) return;
    fmt::print(stderr, "{}, {} units: the {} of {} is {:.3f}\n", scenario.name, scenario.units, what, figure,
               found);
    ++failures;
  };
  double withheld = 0;
  for (const auto& [name, outcomes] : results) {
    const double least =
        goal.coverage - slack * std::sqrt(goal.coverage * (1 - goal.coverage) / outcomes.given());
    require(outcomes.coverage() >= least, name, "coverage", outcomes.coverage());
    if (name != kRangeFigure) withheld = std::max(withheld, outcomes.withheld());
  }
  require(withheld <= goal.withheld, "a figure", "withheld share", withheld);
  const std::string_view leading = scenario.ground.scores ? "AUC" : "RMSE";
  const Outcomes& lead = results.at(leading);
  require(goal.width == 0 || lead.median_width() <= goal.width, leading, "width", lead.median_width());

  const auto& [name, worst] =
      *std::ranges::min_element(results, {}, [](const auto& entry) { return entry.second.coverage(); });
  fmt::print("| {} | {} | {:.1f} | {:.2f} | {:.1f} {} | {:.1f} |\n", scenario.name, scenario.units,
             100 * lead.coverage(), lead.median_width(), 100 * worst.coverage(), name, 100 * withheld);
  return failures;
}

int study(const Effort& effort) {
  const std::vector<Scenario> all = scenarios();
  std::vector<Results> results(all.size());
  tbb::parallel_for(std::size_t{0}, all.size(),
                    [&](std::size_t s) { results[s] = simulate(all[s], effort, s); });
  fmt::print(
      "| Ground | Units | RMSE or AUC held, % | Its width / Wald's | Worst figure held, % | Most withheld, % "
      "|\n"
      "|---|--:|--:|--:|---|--:|\n");
  int failures = 0;
  for (std::size_t s = 0; s < all.size(); ++s) failures += judge(all[s], results[s], effort.slack);
  return failures;
}

}  // namespace
}  // namespace mapacc::coverage

int main(int argc, char** argv) {
  using namespace mapacc::coverage;
  const bool quick = argc == 2 && std::string_view(argv[1]) == "--quick";
  if (argc > 1 && !quick) {
    fmt::print(stderr, "usage: value_coverage_study [--quick]\n");
    return 2;
  }
  return study(quick ? Effort{20'000, 200, 3} : Effort{1'000'000, 10'000, 0}) == 0 ? 0 : 1;
}
