#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

namespace mapacc {

/// Bad data or failed I/O. The message names the file, the place and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Options that are malformed, missing or contradict each other.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The progress callback asked to stop.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

/// Something the reader of a result should know. Codes are stable; messages are not.
struct Warning {
  std::string code;
  std::string message;
  bool operator==(const Warning&) const = default;
};

using Warnings = std::vector<Warning>;

inline void add_once(Warnings& warnings, const Warning& warning) {
  if (std::ranges::find(warnings, warning) == warnings.end()) warnings.push_back(warning);
}

}  // namespace mapacc
