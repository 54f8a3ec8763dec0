#pragma once

#include <chrono>

namespace mapacc::cli {

/// Shows on standard error how much of the work is done.
class Progress {
 public:
  enum class Style {
    kNone,
    kBar,    ///< For a terminal, once the work has lasted a moment.
    kLines,  ///< "progress: 42%", rising from 0 to 100.
  };

  explicit Progress(Style style);
  /// Erases the bar.
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(double share);

 private:
  Style style_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  int shown_ = -1;
};

}  // namespace mapacc::cli
