#include "progress.hpp"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "system.hpp"

namespace mapacc::cli {
namespace {

constexpr std::chrono::milliseconds kBarDelay(400);
constexpr int kBarWidth = 40;

std::string progress_bar(int percent) {
  return fmt::format("[{:<{}}] {:3}%", std::string(percent * kBarWidth / 100, '#'), kBarWidth, percent);
}

}  // namespace

Progress::Progress(Style style) : style_(style) {
  show(0);
}

Progress::~Progress() {
  if (style_ == Style::kBar && shown_ >= 0)
    write_stderr('\r' + std::string(progress_bar(0).size(), ' ') + '\r');
}

void Progress::show(double share) {
  const int percent = share > 0 ? static_cast<int>(100 * std::min(share, 1.0)) : 0;
  if (style_ == Style::kNone || percent <= shown_) return;
  if (style_ == Style::kLines) {
    write_stderr(fmt::format("progress: {}%\n", percent));
  } else if (std::chrono::steady_clock::now() - start_ >= kBarDelay) {
    write_stderr('\r' + progress_bar(percent));
  } else {
    return;
  }
  shown_ = percent;
}

}  // namespace mapacc::cli
