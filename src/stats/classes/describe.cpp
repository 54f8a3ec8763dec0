#include <algorithm>
#include <cmath>
#include <utility>

#include "mapacc/stats/estimate.hpp"
#include "stats/classes/averages.hpp"
#include "stats/classes/outcomes.hpp"
#include "stats/design/intervals.hpp"

namespace mapacc {
namespace {

/// The errors of each class that are matched by the opposite error (Pontius and Santacruz 2014).
std::vector<double> exchanges(const ErrorMatrix& matrix) {
  std::vector<double> exchange(matrix.classes());
  for (std::size_t i = 0; i < matrix.classes(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (matrix(i, j) == 0) continue;
      const double swapped = 2 * std::min(matrix(i, j), matrix(j, i));
      exchange[i] += swapped;
      exchange[j] += swapped;
    }
  }
  return exchange;
}

ClassAccuracy describe_class(const ByOutcome& n, double exchange, double total,
                             std::span<const ClassRatio> ratios) {
  const double mapped = n[kHit] + n[kCommission];
  const double allocation = 2 * std::min(n[kCommission], n[kOmission]);
  ClassAccuracy c;
  for (const auto& [figure, scores] : ratios) {
    const Score sums = total_score(scores, n);
    c.*figure = {quotient(sums.a, sums.b)};
  }
  c.commission_error.value = quotient(n[kCommission], mapped);
  c.omission_error.value = quotient(n[kOmission], n[kHit] + n[kOmission]);
  c.conditional_kappa.value = 1 - quotient(n[kCommission] * total, mapped * (n[kCommission] + n[kOther]));
  c.quantity_disagreement.value = quotient(std::abs(n[kCommission] - n[kOmission]), total);
  c.allocation_disagreement.value = quotient(allocation, total);
  c.exchange.value = quotient(exchange, total);
  c.shift.value = quotient(std::max(0.0, allocation - exchange), total);
  c.mapped_share.value = quotient(mapped, total);
  return c;
}

void describe_agreement(std::span<const ByOutcome> outcomes, Accuracy& a) {
  double right = 0, wrong = 0, chance_right = 0;
  // Complements are summed, not subtracted from 1, so that a single class gives exactly 0/0.
  double chance_wrong = 0, map_spread = 0, reference_spread = 0;
  double all_mapped = 0, all_actual = 0;
  for (const ByOutcome& n : outcomes) {
    all_mapped += n[kHit] + n[kCommission];
    all_actual += n[kHit] + n[kOmission];
  }
  for (const ByOutcome& n : outcomes) {
    const double mapped = n[kHit] + n[kCommission];
    const double actual = n[kHit] + n[kOmission];
    right += n[kHit];
    wrong += n[kCommission];
    chance_right += mapped * actual;
    chance_wrong += mapped * (all_actual - actual);
    map_spread += mapped * (all_mapped - mapped);
    reference_spread += actual * (all_actual - actual);
  }
  const double beyond_chance = chance_wrong - wrong * all_actual;
  a.overall_accuracy.value = quotient(right, right + wrong);
  a.chance_agreement.value = quotient(chance_right, chance_right + chance_wrong);
  a.kappa.value = quotient(beyond_chance, chance_wrong);
  a.matthews_correlation.value = quotient(beyond_chance, std::sqrt(map_spread * reference_spread));
  a.micro_precision = a.micro_recall = a.micro_f1 = a.micro_f_beta = a.overall_accuracy;
  a.micro_iou.value = quotient(right, right + 2 * wrong);
}

void describe_disagreement(Accuracy& a) {
  // Each error is in the figures of two classes.
  const auto half_sum = [&](Figure ClassAccuracy::* figure) {
    double sum = 0;
    for (const ClassAccuracy& c : a.per_class) sum += (c.*figure).value;
    return Figure{sum / 2};
  };
  a.quantity_disagreement = half_sum(&ClassAccuracy::quantity_disagreement);
  a.allocation_disagreement = half_sum(&ClassAccuracy::allocation_disagreement);
  a.exchange = half_sum(&ClassAccuracy::exchange);
  a.shift = half_sum(&ClassAccuracy::shift);
}

}  // namespace

Accuracy describe_matrix(ErrorMatrix matrix, double beta, std::span<const ClassIndex> unaveraged) {
  const std::vector<ByOutcome> outcomes = class_outcomes(matrix);
  const std::vector<double> exchange = exchanges(matrix);
  const std::vector<ClassRatio> ratios = class_ratios(beta);
  const double total = matrix.total();

  Accuracy accuracy{.matrix = std::move(matrix)};
  accuracy.per_class.reserve(outcomes.size());  // Spare room would be kept for every zone.
  for (std::size_t k = 0; k < outcomes.size(); ++k) {
    accuracy.per_class.push_back(describe_class(outcomes[k], exchange[k], total, ratios));
  }
  for (const ClassIndex k : unaveraged) accuracy.per_class[k].averaged = false;
  if (total > 0) {
    describe_agreement(outcomes, accuracy);
    describe_averages(accuracy);
    describe_micro_averages(outcomes, ratios, accuracy);
    describe_disagreement(accuracy);
  }
  return accuracy;
}

}  // namespace mapacc
