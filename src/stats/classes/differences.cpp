// The differences between maps, from one sample of all.

#include "stats/classes/differences.hpp"

#include <array>
#include <cmath>
#include <utility>

#include <boost/math/tools/toms748_solve.hpp>

#include "stats/classes/unit_shares.hpp"
#include "stats/design/domains.hpp"
#include "stats/design/estimator.hpp"
#include "stats/design/ratio_sum.hpp"
#include "stats/design/stratum_counts.hpp"

namespace mapacc {
namespace {

/// Equal sums that were added in another order may differ by this.
double without_rounding(double difference) {
  return std::abs(difference) < 1e-14 ? 0 : difference;
}

Estimator paired_estimator(const Sample& paired) {
  Warnings none;  // Only estimated priors give any.
  return {paired, weigh_strata(paired, none)};
}

/// `of_row(row)` scores what was seen, and `of_pixel(first, second, reference)` what might have been. The
/// class in question and one other stand for all that each map could show.
template <class OfRow, class OfPixel>
RatioEstimate estimate_paired(const Estimator& estimator, ClassIndex own, OfRow of_row, OfPixel of_pixel,
                              Limits bounds) {
  const auto allowed = [&](std::size_t h, std::span<const Score> /*through_priors*/,
                           std::vector<Score>& list) {
    list.assign(estimator.strata()[h].has_outside ? 1 : 0, Score{});
    const std::optional<ClassIndex> stated = estimator.sample().strata[h].reference_class;
    for (const ClassIndex any : {own, own + 1}) {
      const ClassIndex reference = stated.value_or(any);
      for (const ClassIndex first : {own, own + 1, reference}) {
        for (const ClassIndex second : {own, own + 1, reference}) {
          const Score score = of_pixel(first, second, reference);
          if (std::ranges::find(list, score) == list.end()) list.push_back(score);
        }
      }
      if (stated) break;
    }
  };
  const auto score = [&](const Cell& cell) { return cell.map == kOutside ? Score{} : of_row(cell.row); };
  return estimator.estimate({score, allowed, bounds});
}

/// A figure of one class on each map. Only the units that show the class bear on it.
class ClassFigure {
 public:
  /// The estimator's rows are those of the shares.
  ClassFigure(const Estimator& of_class, const UnitShares& shares, ClassIndex k, const OutcomeScores& scores,
              std::size_t maps, double z)
      : k_(k),
        scores_(scores),
        z_(z),
        rows_(maps, std::vector<Score>(1)),
        estimator_(of_class, [&](const Cell& cell) { return add_row(shares, shares.entry(cell.row, k)); }) {
    for (const std::vector<Score>& rows : rows_) {
      by_map.push_back(estimate_paired(
          estimator_, k, [&](std::size_t row) { return rows[row]; },
          [&](ClassIndex first, ClassIndex, ClassIndex reference) { return of_pixel(first, reference); },
          {0, 1}));
      figures_.push_back(by_map.back().ratio(z));
    }
  }

  [[nodiscard]] Figure difference(std::size_t a, std::size_t b) const {
    const std::array terms{RatioTerm{1, figures_[a], by_map[a].denominator()},
                           RatioTerm{-1, figures_[b], by_map[b].denominator()}};
    const double value = without_rounding(figures_[a].value - figures_[b].value);
    if (std::isnan(value)) return {};
    return sum_of_ratios(value, terms, z_, [&](std::span<const TermScale> scales, Limits bounds) {
      return estimate_paired(
          estimator_, k_,
          [&](std::size_t row) { return scales[0](rows_[a][row]) + scales[1](rows_[b][row]); },
          [&](ClassIndex first, ClassIndex second, ClassIndex reference) {
            return scales[0](of_pixel(first, reference)) + scales[1](of_pixel(second, reference));
          },
          bounds);
    });
  }

  std::vector<RatioEstimate> by_map;

 private:
  /// The units on which no map scores, as most do for a producer's accuracy, share the first.
  std::int32_t add_row(const UnitShares& shares, std::size_t entry) {
    const auto score = [&](std::size_t map) { return shares.score(entry, map, scores_); };
    std::size_t map = 0;
    while (map < rows_.size() && score(map) == Score{}) ++map;
    if (map == rows_.size()) return 0;
    for (map = 0; map < rows_.size(); ++map) rows_[map].push_back(score(map));
    return static_cast<std::int32_t>(rows_[0].size() - 1);
  }

  [[nodiscard]] Score of_pixel(ClassIndex map, ClassIndex reference) const {
    return scores_[outcome_for(k_, map, reference)];
  }

  ClassIndex k_;
  OutcomeScores scores_;
  double z_;
  std::vector<std::vector<Score>> rows_;  ///< By map.
  Estimator estimator_;
  std::vector<Figure> figures_;
};

/// The difference in mean IoU. Each map's mean is over the classes that it or the reference shows.
class MeanIouDifference {
 public:
  /// `ious` are by class and map.
  MeanIouDifference(const Estimator& estimator, const UnitShares& shares, std::span<const ClassIndex> met,
                    std::span<const std::vector<RatioEstimate>> ious, std::array<std::size_t, 2> maps)
      : estimator_(estimator), shares_(shares), met_(met), maps_(maps) {
    for (const ClassIndex k : met) {
      if (std::ranges::count(estimator.sample().unaveraged, k) > 0) continue;
      for (const std::size_t side : {0, 1}) {
        const RatioEstimate& iou = ious[k][maps[side]];
        if (std::isnan(iou.value())) continue;
        parts_.push_back({side, k, &iou});
        ++classes_met_[side];
      }
    }
  }

  Figure operator()(double z) const {
    if (classes_met_[0] == 0 || classes_met_[1] == 0) return {};
    std::vector<RatioTerm> terms;
    double value = 0;
    for (const auto& [side, k, iou] : parts_) {
      terms.push_back({(side == 0 ? 1 : -1) / classes_met_[side], iou->ratio(z), iou->denominator()});
      value += terms.back().weight * iou->value();
    }
    return sum_of_ratios(
        without_rounding(value), terms, z,
        [&](std::span<const TermScale> scales, Limits bounds) { return change(scales, bounds); });
  }

 private:
  struct Part {
    std::size_t side;
    ClassIndex of_class;
    const RatioEstimate* iou;
  };

  [[nodiscard]] RatioEstimate change(std::span<const TermScale> scales, Limits bounds) const {
    const std::size_t classes = estimator_.sample().classes.size();
    std::array by_class{std::vector<TermScale>(classes), std::vector<TermScale>(classes)};
    for (std::size_t i = 0; i < parts_.size(); ++i) by_class[parts_[i].side][parts_[i].of_class] = scales[i];
    const auto score = [&](const Cell& cell) {
      Score sum;
      if (cell.map == kOutside) return sum;
      std::size_t entry = shares_.first_entry(cell.row);
      for (const ClassIndex k : shares_.classes(cell.row)) {
        sum += by_class[0][k](shares_.score(entry, maps_[0], iou_)) +
               by_class[1][k](shares_.score(entry, maps_[1], iou_));
        ++entry;
      }
      return sum;
    };

    // A score is the sum of one for each map, so its extremes are sums of theirs.
    const auto extremes = [&](const std::vector<TermScale>& own, ClassIndex reference) {
      std::vector<Score> scores;
      for (const ClassIndex mapped : met_) {
        scores.push_back(mapped == reference
                             ? own[reference](iou_[kHit])
                             : own[mapped](iou_[kCommission]) + own[reference](iou_[kOmission]));
      }
      keep_extremes(scores, bounds);
      return scores;
    };
    const auto allowed = [&](std::size_t h, std::span<const Score> /*through_priors*/,
                             std::vector<Score>& list) {
      list.assign(estimator_.strata()[h].has_outside ? 1 : 0, Score{});
      for (const ClassIndex reference : met_) {
        if (estimator_.sample().strata[h].reference_class.value_or(reference) != reference) continue;
        const std::vector<Score> seconds = extremes(by_class[1], reference);
        for (const Score first : extremes(by_class[0], reference)) {
          for (const Score second : seconds) list.push_back(first + second);
        }
      }
      keep_extremes(list, bounds);
    };
    return estimator_.estimate({score, allowed, bounds});
  }

  const Estimator& estimator_;
  const UnitShares& shares_;
  std::span<const ClassIndex> met_;
  std::array<std::size_t, 2> maps_;
  OutcomeScores iou_ = scores_of(class_ratios(1), &ClassAccuracy::iou);
  std::vector<Part> parts_;
  std::array<double, 2> classes_met_{};
};

/// `difference(z)` gives it with the limits of that normal quantile.
double p_of_difference(const std::function<Figure(double)>& difference, double value, IntervalMethod method) {
  if (std::isnan(value)) return kUndefined;
  if (value == 0) return 1;
  // How far the limits stay from 0, by the decimal exponent of p. A confidence closer to 1 would be lost in
  // rounding.
  const auto clearance = [&](double exponent) {
    const FigureOptions options{1 - std::pow(10.0, exponent), method};
    const Figure figure = by_method(difference(z_quantile(options.confidence)), options);
    const double nearer = value > 0 ? figure.low : -figure.high;
    return nearer > 0 ? nearer : std::fmin(nearer, -1e-100);
  };
  struct End {
    double exponent, clearance;
  };
  const auto at = [&](double exponent) { return End{exponent, clearance(exponent)}; };
  End includes_zero = at(std::log10(kLeastPFromLimits)), excludes_zero{0, kUndefined};
  if (includes_zero.clearance > 0) return kLeastPFromLimits;
  // With very few units there can be several roots, and halving picks one.
  constexpr int kHalvings = 6;
  for (int step = 0; step < kHalvings; ++step) {
    const End middle = at((includes_zero.exponent + excludes_zero.exponent) / 2);
    (middle.clearance > 0 ? excludes_zero : includes_zero) = middle;
  }
  if (excludes_zero.exponent == 0) excludes_zero = at(0);
  if (excludes_zero.clearance <= 0) return 1;
  std::uintmax_t steps = 60;
  const auto is_close = [](double low, double high) { return high - low < 1e-11; };
  return std::pow(10.0, boost::math::tools::toms748_solve(clearance, includes_zero.exponent,
                                                          excludes_zero.exponent, includes_zero.clearance,
                                                          excludes_zero.clearance, is_close, steps)
                            .second);
}

class PairDifferences {
 public:
  PairDifferences(const ComparedSample& compared, const FigureOptions& options, Criterion criterion)
      : maps_(compared.by_map.size()),
        options_(options),
        z_(z_quantile(options.confidence)),
        criterion_(criterion),
        shares_(compared.by_map),
        met_(classes_met(compared.by_map)),
        whole_(paired_estimator(shares_.sample())),
        domains_(shares_.sample(), classes(), [this](const Cell& cell) { return shares_.classes(cell.row); }),
        ious_(classes()) {
    for (std::size_t first = 0; first < maps_; ++first) {
      for (std::size_t second = first + 1; second < maps_; ++second)
        pairs.push_back({first, second, {.per_class = std::vector<ClassDifference>(classes())}});
    }
  }

  [[nodiscard]] std::size_t classes() const { return shares_.sample().classes.size(); }
  [[nodiscard]] std::span<const ClassIndex> met() const { return met_; }

  void add_class(ClassIndex k) {
    const Sample own = domains_.sample(k);
    const Estimator estimator = paired_estimator(own);
    const auto add = [&](Figure ClassDifference::* member, const OutcomeScores& scores) {
      ClassFigure figure(estimator, shares_, k, scores, maps_, z_);
      for (MapPair& pair : pairs)
        pair.differences.per_class[k].*member = finished(figure.difference(pair.first, pair.second));
      return std::move(figure.by_map);
    };
    add(&ClassDifference::users_accuracy, kUsersAccuracy);
    add(&ClassDifference::producers_accuracy, kProducersAccuracy);
    if (criterion_ == Criterion::kMeanIou)
      ious_[k] = add(&ClassDifference::iou, scores_of(class_ratios(1), &ClassAccuracy::iou));
  }

  /// Once the classes are done.
  void add_overall(MapPair& pair, bool find_p) const {
    const RatioEstimate overall = estimate_paired(
        whole_, 0,
        [&](std::size_t row) {
          return Score{shares_.right(row, pair.first) - shares_.right(row, pair.second), 1};
        },
        [](ClassIndex first, ClassIndex second, ClassIndex reference) {
          return first == kOutside
                     ? Score{}
                     : Score{(first == reference ? 1.0 : 0.0) - (second == reference ? 1.0 : 0.0), 1};
        },
        {-1, 1});
    std::function<Figure(double)> lead = [&](double z) { return overall.ratio(z); };
    pair.criterion = criterion_;
    pair.differences.overall_accuracy = finished(lead(z_));
    if (criterion_ == Criterion::kMeanIou) {
      lead = MeanIouDifference(whole_, shares_, met_, ious_, {pair.first, pair.second});
      pair.differences.macro_iou = finished(lead(z_));
    }
    if (find_p) pair.p = p_of_difference(lead, pair.lead().value, options_.interval);
  }

  std::vector<MapPair> pairs;

 private:
  [[nodiscard]] Figure finished(const Figure& figure) const {
    const double value = without_rounding(figure.value);
    return shares_.sample().has_sampling_error()
               ? by_method(with_limits(value, figure.se, {figure.low, figure.high}), options_)
               : Figure{value};
  }

  std::size_t maps_;
  FigureOptions options_;
  double z_;
  Criterion criterion_;
  UnitShares shares_;
  std::vector<ClassIndex> met_;
  Estimator whole_;
  Domains domains_;                               ///< By class.
  std::vector<std::vector<RatioEstimate>> ious_;  ///< By class and map.
};

}  // namespace

std::vector<ClassIndex> classes_met(std::span<const Sample> samples) {
  std::vector<bool> met(samples[0].classes.size());
  for (const Sample& sample : samples) {
    for (const Stratum& stratum : sample.strata) {
      for_each_cell(stratum, [&](const Cell& cell) {
        if (cell.map != kOutside) met[cell.map] = met[cell.reference] = true;
      });
    }
  }
  std::vector<ClassIndex> classes;
  for (ClassIndex k = 0; k < std::ssize(met); ++k) {
    if (met[k]) classes.push_back(k);
  }
  return classes;
}

std::vector<MapPair> differences_of_pairs(const ComparedSample& compared, const FigureOptions& options,
                                          Criterion criterion, bool find_p, const ForEach& for_each) {
  PairDifferences all(compared, options, criterion);
  for_each(all.met().size(), [&](std::size_t i) { all.add_class(all.met()[i]); });
  for_each(all.pairs.size(), [&](std::size_t i) { all.add_overall(all.pairs[i], find_p); });
  return std::move(all.pairs);
}

}  // namespace mapacc
