#include "mapacc/model/accuracy.hpp"

#include <array>

namespace mapacc {

std::span<const FigureField<Accuracy>> overall_figures() {
  using A = Accuracy;
  static constexpr auto kFields = std::to_array<FigureField<A>>({
      // key, title, member, is_share, leading
      {"overall_accuracy", "Overall accuracy", &A::overall_accuracy, true, true},
      {"chance_agreement", "Chance agreement", &A::chance_agreement, true, true},
      {"kappa", "Kappa", &A::kappa, false, true},
      {"quantity_disagreement", "Quantity disagreement", &A::quantity_disagreement, true, true},
      {"allocation_disagreement", "Allocation disagreement", &A::allocation_disagreement, true, true},
      {"exchange", "Exchange", &A::exchange, true, false},
      {"shift", "Shift", &A::shift, true, false},
      {"balanced_accuracy", "Balanced accuracy", &A::balanced_accuracy, true, false},
      {"matthews_correlation", "Matthews correlation", &A::matthews_correlation, false, false},
      {"macro_precision", "Macro precision", &A::macro_precision, true, false},
      {"macro_recall", "Macro recall", &A::macro_recall, true, false},
      {"macro_f1", "Macro F1", &A::macro_f1, true, false},
      {"macro_f_beta", "Macro F-beta", &A::macro_f_beta, true, false},
      {"macro_iou", "Macro IoU", &A::macro_iou, true, false},
      {"micro_precision", "Micro precision", &A::micro_precision, true, false},
      {"micro_recall", "Micro recall", &A::micro_recall, true, false},
      {"micro_f1", "Micro F1", &A::micro_f1, true, false},
      {"micro_f_beta", "Micro F-beta", &A::micro_f_beta, true, false},
      {"micro_iou", "Micro IoU", &A::micro_iou, true, false},
      {"weighted_precision", "Weighted precision", &A::weighted_precision, true, false},
      {"weighted_recall", "Weighted recall", &A::weighted_recall, true, false},
      {"weighted_f1", "Weighted F1", &A::weighted_f1, true, false},
      {"weighted_f_beta", "Weighted F-beta", &A::weighted_f_beta, true, false},
      {"weighted_iou", "Weighted IoU", &A::weighted_iou, true, false},
  });
  return kFields;
}

std::span<const FigureField<ClassAccuracy>> class_figures() {
  using C = ClassAccuracy;
  static constexpr auto kFields = std::to_array<FigureField<C>>({
      // key, title, member, is_share, leading
      {"users_accuracy", "User's accuracy", &C::users_accuracy, true, true},
      {"producers_accuracy", "Producer's accuracy", &C::producers_accuracy, true, true},
      {"f1", "F1", &C::f1, true, true},
      {"commission_error", "Commission error", &C::commission_error, true, false},
      {"omission_error", "Omission error", &C::omission_error, true, false},
      {"specificity", "Specificity", &C::specificity, true, false},
      {"f_beta", "F-beta", &C::f_beta, true, false},
      {"iou", "IoU", &C::iou, true, true},
      {"conditional_kappa", "Conditional kappa", &C::conditional_kappa, false, false},
      {"quantity_disagreement", "Quantity disagreement", &C::quantity_disagreement, true, false},
      {"allocation_disagreement", "Allocation disagreement", &C::allocation_disagreement, true, false},
      {"exchange", "Exchange", &C::exchange, true, false},
      {"shift", "Shift", &C::shift, true, false},
      {"mapped_share", "Mapped share", &C::mapped_share, true, false},
      {"area_share", "Area share", &C::area_share, true, false},
      {"precision", "", &C::users_accuracy, true, false},
      {"recall", "", &C::producers_accuracy, true, false},
      {"sensitivity", "", &C::producers_accuracy, true, false},
  });
  return kFields;
}

}  // namespace mapacc
