#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace mapacc::test {

/// Runs a check once for each instruction set that the kernels are built for and this processor has.
template <class Check>
void for_each_instruction_set(Check check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace mapacc::test
