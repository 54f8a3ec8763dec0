#pragma once

#include <string>

#include <gtest/gtest.h>

#include "mapacc/model/error.hpp"

namespace mapacc::test {

template <class Failure, class Action>
testing::AssertionResult fails_with(Action action, const std::string& part) {
  try {
    action();
  } catch (const Failure& failure) {
    if (std::string(failure.what()).find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "no \"" << part << "\" in: " << failure.what();
  }
  return testing::AssertionFailure() << "no error, where one with \"" << part << "\" was expected";
}

}  // namespace mapacc::test

/// The expression throws an Error, or a UsageError, whose message holds `part`.
#define EXPECT_ERROR(expression, part) \
  EXPECT_TRUE(mapacc::test::fails_with<mapacc::Error>([&] { static_cast<void>(expression); }, part))
#define EXPECT_USAGE_ERROR(expression, part) \
  EXPECT_TRUE(mapacc::test::fails_with<mapacc::UsageError>([&] { static_cast<void>(expression); }, part))
