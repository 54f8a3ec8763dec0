#include <gtest/gtest.h>

#include "stats/samples.hpp"

namespace mapacc::test {
namespace {

TEST(Describe, GivesEachFigureOfAClass) {
  // 35 hits, 4 commissions, 15 omissions and 82 others.
  const ClassAccuracy a = describe_matrix(matrix_of(kRichards), 2).per_class[0];
  EXPECT_DOUBLE_EQ(a.commission_error.value, 4.0 / 39);
  EXPECT_DOUBLE_EQ(a.omission_error.value, 15.0 / 50);
  EXPECT_DOUBLE_EQ(a.specificity.value, 82.0 / 86);
  EXPECT_DOUBLE_EQ(a.f1.value, 70.0 / 89);
  EXPECT_DOUBLE_EQ(a.f_beta.value, 175.0 / (175 + 4 * 15 + 4));
  EXPECT_DOUBLE_EQ(a.iou.value, 35.0 / 54);
  EXPECT_DOUBLE_EQ(a.conditional_kappa.value, (136.0 * 35 - 39 * 50) / (136 * 39 - 39 * 50));
  EXPECT_DOUBLE_EQ(a.allocation_disagreement.value, 8.0 / 136);
  EXPECT_FALSE(a.users_accuracy.has_limits());
}

// C is never mapped, D is only mapped, and E is on neither side.
const Rows kLopsidedClasses{
    {6, 1, 2, 0, 0}, {1, 3, 1, 0, 0}, {0, 0, 0, 0, 0}, {1, 0, 0, 0, 0}, {0, 0, 0, 0, 0}};

TEST(Describe, LeavesZeroOverZeroUndefined) {
  const Accuracy a = describe_matrix(matrix_of(kLopsidedClasses));
  EXPECT_FALSE(a.per_class[2].users_accuracy.defined());
  EXPECT_EQ(a.per_class[2].f1.value, 0);
  EXPECT_EQ(a.per_class[2].iou.value, 0);
  EXPECT_FALSE(a.per_class[3].producers_accuracy.defined());
  EXPECT_FALSE(a.per_class[4].f1.defined());
}

TEST(Describe, AveragesCountAMissedClassAsZero) {
  const Accuracy a = describe_matrix(matrix_of(kLopsidedClasses));
  EXPECT_DOUBLE_EQ(a.macro_precision.value, (6.0 / 9 + 3.0 / 5) / 4);
  EXPECT_DOUBLE_EQ(a.macro_recall.value, (6.0 / 8 + 3.0 / 4) / 4);
  EXPECT_DOUBLE_EQ(a.balanced_accuracy.value, (6.0 / 8 + 3.0 / 4) / 3);
  EXPECT_DOUBLE_EQ(a.macro_f1.value, (12.0 / 17 + 6.0 / 9) / 4);
  EXPECT_DOUBLE_EQ(a.macro_iou.value, (6.0 / 11 + 3.0 / 6) / 4);
  EXPECT_DOUBLE_EQ(a.weighted_precision.value, (8 * 6.0 / 9 + 4 * 3.0 / 5) / 15);
  EXPECT_DOUBLE_EQ(a.weighted_f1.value, (8 * 12.0 / 17 + 4 * 6.0 / 9) / 15);
  EXPECT_DOUBLE_EQ(a.micro_f1.value, 9.0 / 15);
  EXPECT_DOUBLE_EQ(a.micro_iou.value, 9.0 / 21);
  EXPECT_DOUBLE_EQ(a.matthews_correlation.value, (9 * 15 - 92) / std::sqrt((225 - 107) * (225 - 89)));
}

TEST(Describe, OneClassHasNoKappa) {
  const Accuracy a = describe_matrix(matrix_of({{0.1 + 0.2, 0}, {0, 0}}));
  EXPECT_EQ(a.overall_accuracy.value, 1);
  EXPECT_FALSE(a.kappa.defined());
  EXPECT_FALSE(a.matthews_correlation.defined());
  EXPECT_FALSE(a.per_class[0].specificity.defined());
  EXPECT_FALSE(a.per_class[0].conditional_kappa.defined());
}

TEST(Describe, AnEmptyMatrixHasNoFigure) {
  for (const std::size_t classes : {0, 2}) {
    for (const Figure& figure : all_figures({describe_matrix(ErrorMatrix(classes))}))
      EXPECT_FALSE(figure.defined());
  }
}

}  // namespace
}  // namespace mapacc::test
