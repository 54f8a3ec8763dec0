#pragma once

#include "design/assessed_sample.hpp"

namespace mapacc {

/// The figures of each image, unweighted: the lowest mean IoU first, and those without one last.
/// Empty unless the reference is a set of masks.
std::vector<ImageAccuracy> rank_images(const AssessedSample& assessed);

}  // namespace mapacc
