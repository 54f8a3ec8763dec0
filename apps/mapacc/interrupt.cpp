#include "interrupt.hpp"

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>
#include <vector>

#include "system.hpp"

namespace mapacc::cli {
namespace {

std::atomic<int> pending_signal = 0;

struct Leftovers {
  std::mutex mutex;
  std::vector<std::filesystem::path> folders;
};

/// Never destroyed, as the watching thread runs until the process is gone.
Leftovers& leftovers() {
  static auto* const instance = new Leftovers;
  return *instance;
}

}  // namespace

void watch_for_interrupts() {
  // A signal handler may not touch files, so a thread does it for the handler.
  std::thread([] {
    while (pending_signal == 0) std::this_thread::sleep_for(std::chrono::milliseconds(25));
    uninterrupted([] {});
  }).detach();
  handle_stop_signals([](int signal) { pending_signal = signal; });
}

void uninterrupted(const std::function<void()>& step) {
  const std::lock_guard lock(leftovers().mutex);
  if (pending_signal == 0) {
    suspend_removal(true);
    step();
    return suspend_removal(false);
  }
  std::error_code ignored;
  for (const auto& folder : leftovers().folders) std::filesystem::remove_all(folder, ignored);
  end_by_signal(pending_signal);
}

void remove_on_interrupt(const std::function<std::filesystem::path()>& create) {
  uninterrupted([&] { remove_after_exit(leftovers().folders.emplace_back(create())); });
}

}  // namespace mapacc::cli
