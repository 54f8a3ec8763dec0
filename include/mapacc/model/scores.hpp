#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mapacc/model/assessment.hpp"

namespace mapacc {

struct ScoreOptions {
  /// The class of each band, or the columns of a table that hold scores. Empty to take them from the file.
  std::vector<std::string> classes;
  std::string positive;       ///< The class that a single band or column scores.
  double specificity = 0.95;  ///< What the strict threshold must reach.
  double sensitivity = 0.95;  ///< What the lenient threshold must reach.
  std::vector<int> hits{1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
};

/// What comes of calling the class wherever its score is at least `threshold`.
struct CurvePoint {
  double threshold = 0;
  double false_positive_rate = 0;
  double sensitivity = 0;  ///< Also called recall, or the true positive rate.
  double precision = 0;
};

/// A threshold that was chosen by some rule. The class is called where its score is at least `score`.
struct Threshold {
  double score = 0;
  /// The class first and then the rest, with the map in rows. Counts for a sample, and shares for a map.
  ErrorMatrix matrix;
  Figure sensitivity, specificity, precision, f_beta;
};

/// The units with a probability above `low`, up to `high`.
struct ReliabilityBin {
  double low = 0, high = 0;
  double share = 0;                ///< Of all units, by their weight.
  double mean_score = kUndefined;  ///< Undefined where the bin is empty, as is `observed`.
  Figure observed;                 ///< How often the class was the true one.
};

/// One class against the rest.
struct ClassScores {
  double share = 0;  ///< How much of the reference is of this class.
  Figure auc, average_precision, brier;
  double auc_error_bound = 0;  ///< The most that binning can have moved the AUC.
  /// The ROC and precision-recall curves in a few hundred points at most, from the highest threshold down.
  /// The ROC curve starts at (0, 0), which is not among them. Empty where the AUC is undefined.
  std::vector<CurvePoint> curve;
  std::optional<Threshold> optimal, best_f_beta, strict, lenient;  ///< None where no score will do.
  std::vector<ReliabilityBin> reliability;                         ///< Empty unless scores are probabilities.
};

/// docs/scores.md defines each figure.
struct ScoreFigures {
  Figure macro_auc, weighted_auc, macro_average_precision, weighted_average_precision;
  Figure mrr;
  std::map<int, Figure> hits_at;  ///< Empty for a single class, which has no ranks.
  Figure brier, log_loss, calibration_error;
  /// Of each unit's best score, or of the only one. Empty unless scores are probabilities.
  std::vector<ReliabilityBin> reliability;
  std::vector<ClassScores> per_class;
};

struct MapScores : ScoreFigures {
  Design design = Design::kRandom;
  std::vector<StratumSummary> strata;
  bool priors_estimated = false;
};

/// How well scores tell classes apart.
struct ScoreAssessment {
  std::vector<ClassInfo> classes;  ///< Those with a score.
  ReferenceAccount reference;
  UnitKind unit = UnitKind::kPoints;
  bool probabilities = false;
  ScoreFigures sample;
  std::optional<MapScores> map;  ///< None without a design.
  ScoreOptions score_options;
  FigureOptions figure_options;
  Warnings warnings;
  Provenance provenance;
};

}  // namespace mapacc
