#include "stats/design/weights.hpp"

#include <cmath>

#include <Eigen/LU>

#include "base/message.hpp"
#include "mapacc/model/text.hpp"
#include "stats/design/stratum_counts.hpp"

namespace mapacc {
namespace {

/// The work grows with the cube of their number.
constexpr std::size_t kMostSolvedClasses = 1000;
constexpr double kLargestSafeGain = 5;
/// Beyond this gain, rounding alone would show in the priors.
constexpr double kSingularGain = 1e7;
constexpr double kNegligiblePrior = 1e-9;
/// A smaller misfit is less than any sample can tell.
constexpr double kNegligibleMisfit = 0.01;

/// P: a column per stratum, of the shares that the map gives to each of its classes.
Eigen::MatrixXd map_given_stratum(const Sample& sample) {
  Eigen::MatrixXd p = Eigen::MatrixXd::Zero(std::ssize(sample.source_areas), std::ssize(sample.strata));
  for (Eigen::Index j = 0; j < p.cols(); ++j) {
    for_each_cell(sample.strata[j], [&](const Cell& cell) { p(cell.source, j) += cell.count; });
    p.col(j) /= p.col(j).sum();
  }
  return p;
}

Eigen::VectorXd mapped_shares(const Sample& sample) {
  Eigen::VectorXd q(std::ssize(sample.source_areas));
  for (Eigen::Index i = 0; i < q.size(); ++i) q[i] = sample.source_areas[i].area;
  if (q.sum() <= 0) throw Error("cannot estimate the priors: the map has no valid area");
  return q / q.sum();
}

void require_solvable(const Sample& sample, const Eigen::MatrixXd& p, const Eigen::VectorXd& q) {
  const Eigen::VectorXd met = p.rowwise().sum();
  std::vector<std::string> unmet;
  for (Eigen::Index i = 0; i < q.size(); ++i) {
    if (q[i] > 0 && met[i] == 0) {
      unmet.push_back(fmt::format("{} ({:.3g}% of the map)", sample.source_areas[i].name, 100 * q[i]));
    }
  }
  if (!unmet.empty()) {
    fail(
        "cannot estimate the priors: no reference lies on map class {}. Add reference there, leave the class "
        "out with <<ignore>>, or give the priors with <<priors>>",
        list_some(unmet));
  }
  if (const Eigen::Index map_classes = (met.array() > 0).count(); map_classes < p.cols()) {
    fail(
        "cannot estimate the priors of {} reference classes from the areas of {} map classes. Give the "
        "priors with <<priors>> or, if the reference was drawn within merged classes, merge them with "
        "<<recode-strata>>",
        p.cols(), map_classes);
  }
}

/// With more map classes than strata, the inverse that minimises chi-square.
Eigen::MatrixXd invert_rates(const Eigen::MatrixXd& p, const Eigen::VectorXd& q) {
  constexpr double kLeastShare = 1e-4;  // Keeps one tiny class from deciding the fit.
  const bool square = p.rows() == p.cols();
  Eigen::MatrixXd right = Eigen::MatrixXd::Identity(p.cols(), p.rows());
  if (!square) right = p.transpose() * q.cwiseMax(kLeastShare).cwiseInverse().asDiagonal();
  const Eigen::PartialPivLU<Eigen::MatrixXd> lu(square ? p : Eigen::MatrixXd(right * p));
  const Eigen::VectorXd pivots = lu.matrixLU().diagonal().cwiseAbs();
  Eigen::MatrixXd inverse = lu.solve(right);
  if (pivots.minCoeff() <= 1e-12 * pivots.maxCoeff() || inverse.cwiseAbs().maxCoeff() > kSingularGain) {
    throw Error(
        "cannot estimate the priors: the map does not tell some reference classes apart, so its class areas "
        "fit many priors equally well. Give the priors with <<priors>>");
  }
  return inverse;
}

/// The priors of at least 0 under which the map's shares are likeliest, by expectation-maximisation.
Eigen::VectorXd likeliest_priors(const Eigen::MatrixXd& p, const Eigen::VectorXd& q) {
  constexpr int kMostSteps = 10'000;
  constexpr double kTolerance = 1e-12;
  struct Rate {
    Eigen::Index map, stratum;
    double value;
  };
  std::vector<Rate> rates;  // Most of a large P is 0.
  for (Eigen::Index j = 0; j < p.cols(); ++j) {
    for (Eigen::Index i = 0; i < p.rows(); ++i) {
      if (p(i, j) > 0 && q[i] > 0) rates.push_back({i, j, p(i, j)});
    }
  }
  std::vector<double> priors(p.cols(), 1.0 / static_cast<double>(p.cols()));
  for (int step = 0; step < kMostSteps; ++step) {
    std::vector<double> fitted(p.rows()), next(p.cols());
    for (const Rate& r : rates) fitted[r.map] += r.value * priors[r.stratum];
    for (const Rate& r : rates) next[r.stratum] += priors[r.stratum] * r.value * q[r.map] / fitted[r.map];
    double change = 0;
    for (std::size_t j = 0; j < next.size(); ++j) {
      change += std::abs(next[j] - priors[j]);
      priors[j] = next[j] < kTolerance * kTolerance ? 0 : next[j];  // Subnormal numbers are slow.
    }
    if (change < kTolerance) break;
  }
  return Eigen::Map<Eigen::VectorXd>(priors.data(), p.cols());
}

void warn_of_misfit(const Sample& sample, const Eigen::VectorXd& unbounded, double misfit,
                    Warnings& warnings) {
  std::vector<std::string> negative;
  for (Eigen::Index j = 0; j < unbounded.size(); ++j) {
    if (unbounded[j] < -kNegligiblePrior) negative.push_back(sample.strata[j].name);
  }
  if (negative.empty() && misfit < kNegligibleMisfit) return;
  const std::string cause =
      negative.empty() ? "" : fmt::format(" (that of {} would be negative)", list_some(negative));
  warn(warnings, "priors_misfit",
       "No priors give the map's class areas exactly{}; the closest leave {:.2g}% of the map unexplained. "
       "The reference may be too small, or not typical of its classes.",
       cause, 100 * misfit);
}

SolvedPriors solve_priors(const Sample& sample, Warnings& warnings) {
  if (const std::size_t classes = std::max(sample.source_areas.size(), sample.strata.size());
      classes > kMostSolvedClasses) {
    fail(
        "cannot estimate the priors of {} classes: the limit is {}. Give the priors with <<priors>>, or "
        "reclassify the map and the reference",
        classes, kMostSolvedClasses);
  }
  const Eigen::MatrixXd p = map_given_stratum(sample);
  const Eigen::VectorXd q = mapped_shares(sample);
  require_solvable(sample, p, q);
  const Eigen::MatrixXd inverse = invert_rates(p, q);
  if (const double gain = inverse.cwiseAbs().colwise().sum().maxCoeff(); gain > kLargestSafeGain) {
    warn(warnings, "priors_ill_conditioned",
         "The map confuses classes so much that errors in the sample grow up to {:.1f} times in the "
         "estimated priors. Give the priors if you know them.",
         gain);
  }

  const Eigen::VectorXd unbounded = inverse * q;
  Eigen::VectorXd priors = unbounded.minCoeff() < -kNegligiblePrior ? likeliest_priors(p, q) : unbounded;
  for (double& prior : priors) prior = prior < kNegligiblePrior ? 0 : prior;
  priors /= priors.sum();
  warn_of_misfit(sample, unbounded, (p * priors - q).cwiseAbs().sum() / 2, warnings);

  SolvedPriors solved{.priors = {priors.begin(), priors.end()}};
  for (const auto& row : inverse.rowwise()) solved.inverse.emplace_back(row.begin(), row.end());
  for (const auto& column : inverse.colwise()) solved.inverse_sums.push_back(column.sum());
  return solved;
}

}  // namespace

Weights weigh_strata(const Sample& sample, Warnings& warnings) {
  Weights weights;
  if (!sample.source_areas.empty()) weights.solved = solve_priors(sample, warnings);
  double total = 0;
  for (const Stratum& stratum : sample.strata) total += stratum.size;
  for (const Stratum& stratum : sample.strata) {
    const double share = total > 0 ? stratum.size / total : 0;
    weights.strata.push_back({stratum.name,
                              weights.solved ? weights.solved->priors[weights.strata.size()] : share,
                              count_units(stratum)});
  }
  return weights;
}

void require_population(double share) {
  if (share > 0) return;
  throw Error(
      "no reference unit with any weight lies in the population: check <<ignore>>, <<aoi>> and the weights");
}

}  // namespace mapacc
