#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <new>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

#include "mapacc/model/error.hpp"
#include "system.hpp"

#ifdef __GLIBC__
constexpr int kLargeBlock = 8 << 20;  // From this size on, a block gets fresh pages of its own.
#endif

// Many systems give large pages only on request. Without them, page faults take a tenth of a run on many
// features. Other builds leave allocation to the sanitizers.
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE) && defined(NDEBUG)
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  constexpr std::size_t kLargePage = 2 << 20;
  // What small blocks have freed cannot serve a large one, and would add to the peak.
  if (bytes >= kLargeBlock) malloc_trim(0);
  void* const block = std::malloc(bytes);
  if (block == nullptr) throw std::bad_alloc();
  if (bytes < kLargePage / 2) return block;
  const std::size_t before = reinterpret_cast<std::uintptr_t>(block) % kLargePage;
  const int earlier = errno;  // A gap in the range gives ENOMEM, which would pass for a lack of memory.
  madvise(static_cast<char*>(block) - before, (before + bytes + kLargePage - 1) / kLargePage * kLargePage,
          MADV_HUGEPAGE);
  errno = earlier;
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, std::size_t /*bytes*/) noexcept {
  std::free(block);
}
#endif

namespace mapacc::cli {

void prepare_process() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
  // What one map of a batch frees is kept for the next: fresh pages cost more than the work done in them.
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
  mallopt(M_MMAP_THRESHOLD, kLargeBlock);
  mallopt(M_TOP_PAD, 4 << 20);  // A large page must lie wholly within the heap.
#endif
}

void set_environment(const char* name, const char* value) {
  setenv(name, value, 1);
}

std::filesystem::path program_path() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

std::vector<std::string> expand_wildcards(const std::string& word) {
  return {word};
}

bool stderr_is_terminal() {
  return isatty(STDERR_FILENO) != 0;
}

bool is_terminal(const std::string& path) {
  if (path.empty()) return isatty(STDOUT_FILENO) != 0;
  if (std::error_code ignored; !std::filesystem::is_character_file(path, ignored)) return false;
  const int device = open(path.c_str(), O_WRONLY | O_NOCTTY | O_NONBLOCK);
  const bool terminal = isatty(device) != 0;
  if (device >= 0) close(device);
  return terminal;
}

void handle_stop_signals(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void remove_after_exit(const std::filesystem::path& /*folder*/) {}

void suspend_removal(bool /*suspended*/) {}

void write_stdout(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  const int cause = errno;
  if (cause == EPIPE) throw PipeClosed();
  throw Error("cannot write to standard output: " + std::generic_category().message(cause) + ".");
}

void write_stderr(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
  std::fflush(stderr);
}

void end_by_signal(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  std::_Exit(128 + signal);  // The first process of a container outlives its own signals.
}

void end_by_closed_pipe() {
  end_by_signal(SIGPIPE);
}

}  // namespace mapacc::cli
