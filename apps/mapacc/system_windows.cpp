#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <thread>
#include <utility>

#include <windows.h>
// It needs the one above.
#include <shlwapi.h>

#include "mapacc/model/error.hpp"
#include "mapacc/model/paths.hpp"
#include "mapacc/model/text.hpp"
#include "system.hpp"

namespace mapacc::cli {
namespace {

namespace fs = std::filesystem;

/// The whole command line of the process that removes folders. It reads one a line, and these two words.
constexpr std::wstring_view kRemover = L"mapacc --remove-after-exit";
constexpr std::string_view kSuspend = "suspend", kResume = "resume";
HANDLE to_remover = nullptr;

bool is_console(HANDLE handle) {
  DWORD mode = 0;
  return GetConsoleMode(handle, &mode) != 0;
}

/// A console gets UTF-16, which it shows whatever its code page. All else gets the bytes.
bool write_all(HANDLE handle, std::string_view text) {
  constexpr std::size_t kMostAtOnce = 1 << 20;
  DWORD done = 0;
  if (is_console(handle)) {
    std::wstring wide(text.size(), L' ');
    const int size = static_cast<int>(text.size());
    const int length = MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size);
    return length == 0 || WriteConsoleW(handle, wide.data(), length, &done, nullptr) != 0;
  }
  for (; !text.empty(); text.remove_prefix(done)) {
    if (WriteFile(handle, text.data(), std::min(text.size(), kMostAtOnce), &done, nullptr) == 0) return false;
  }
  return true;
}

[[noreturn]] void end_with(UINT status) {
  TerminateProcess(GetCurrentProcess(), status);
  std::_Exit(EXIT_FAILURE);
}

/// Its input ends when the process that started it does.
[[noreturn]] void be_remover() {
  std::string orders;
  std::array<char, 4096> chunk{};
  for (DWORD size = 0;
       ReadFile(GetStdHandle(STD_INPUT_HANDLE), chunk.data(), chunk.size(), &size, nullptr) != 0 && size > 0;)
    orders.append(chunk.data(), size);
  if (orders.ends_with(std::string(kSuspend) + '\n')) end_with(0);
  for (std::size_t start = 0, end = 0; (end = orders.find('\n', start)) != std::string::npos;
       start = end + 1) {
    const fs::path folder = native_path(orders.substr(start, end - start));
    if (!folder.filename().native().starts_with(L".mapacc-")) continue;
    // The other's files may be closed a moment after its pipe.
    std::error_code error;
    for (int tries = 0; tries < 40 && (fs::remove_all(folder, error), error); ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  end_with(0);
}

/// It has no console, so that Ctrl-C and closing the window spare it. It shares standard error, so that a
/// caller that reads that to its end finds the folders gone.
HANDLE start_remover() {
  STARTUPINFOW startup{.cb = sizeof(STARTUPINFOW), .dwFlags = STARTF_USESTDHANDLES};
  HANDLE orders = nullptr;
  if (CreatePipe(&startup.hStdInput, &orders, nullptr, 0) == 0) return nullptr;
  SetHandleInformation(startup.hStdInput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  startup.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  std::wstring line(kRemover);
  const fs::path program = program_path();
  PROCESS_INFORMATION process{};
  CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, DETACHED_PROCESS, nullptr,
                 program.parent_path().c_str(), &startup, &process);
  CloseHandle(startup.hStdInput);
  return orders;
}

/// FindFirstFile would match short names too, and so *.tif with map.tiff.
void add_matches(const fs::path& folder, const fs::path& pattern, std::vector<fs::path>& matches) {
  std::error_code error;
  if (pattern.native().find_first_of(L"*?") == std::wstring::npos) {
    if (fs::exists(folder / pattern, error)) matches.push_back(folder / pattern);
    return;
  }
  for (const fs::path& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
    const fs::path name = entry.filename();
    // As in other shells. Among them are the ._map.tif that macOS leaves.
    if (name.native().starts_with(L'.') && !pattern.native().starts_with(L'.')) continue;
    if (PathMatchSpecExW(name.c_str(), pattern.c_str(), PMSF_NORMAL) == S_OK)
      matches.push_back(folder / name);
  }
}

}  // namespace

void prepare_process() {
  if (GetCommandLineW() == kRemover) be_remover();
  // The C library would exit with 3, which tells of a missed gate.
  std::signal(SIGABRT, [](int signal) { end_with(128 + signal); });
}

void set_environment(const char* name, const char* value) {
  _putenv_s(name, value);
}

fs::path program_path() {
  std::wstring path(1 << 15, L' ');
  path.resize(GetModuleFileNameW(nullptr, path.data(), path.size()));
  return path;
}

std::vector<std::string> expand_wildcards(const std::string& word) {
  if (word.find_first_of("*?") == std::string::npos) return {word};
  const fs::path pattern = native_path(word);
  std::vector<fs::path> found{pattern.root_path()};
  for (const fs::path& part : pattern.relative_path()) {
    for (const fs::path& folder : std::exchange(found, {})) add_matches(folder, part, found);
  }
  std::ranges::sort(found);
  std::vector<std::string> paths;
  for (const fs::path& path : found) {
    std::string& text = paths.emplace_back(utf8_path(path));
    if (word.find('\\') == std::string::npos) std::ranges::replace(text, '\\', '/');  // As it was typed.
  }
  return paths.empty() ? std::vector{word} : paths;
}

bool stderr_is_terminal() {
  return is_console(GetStdHandle(STD_ERROR_HANDLE));
}

bool is_terminal(const std::string& path) {
  return path.empty() ? is_console(GetStdHandle(STD_OUTPUT_HANDLE)) : fold(path) == "con";
}

void handle_stop_signals(void (*handler)(int)) {
  static void (*const kHandler)(int) = handler;
  // It runs in a thread of its own. When the window is closed, the process lives only until it returns.
  SetConsoleCtrlHandler(
      [](DWORD /*event*/) -> BOOL {
        kHandler(SIGINT);
        Sleep(INFINITE);
        return TRUE;
      },
      TRUE);
}

void remove_after_exit(const fs::path& folder) {
  if (to_remover == nullptr) to_remover = start_remover();
  write_all(to_remover, utf8_path(fs::absolute(folder)) + '\n');
}

void suspend_removal(bool suspended) {
  if (to_remover != nullptr) write_all(to_remover, std::string(suspended ? kSuspend : kResume) + '\n');
}

void write_stdout(std::string_view text) {
  if (write_all(GetStdHandle(STD_OUTPUT_HANDLE), text)) return;
  const DWORD cause = GetLastError();
  if (cause == ERROR_NO_DATA || cause == ERROR_BROKEN_PIPE || cause == ERROR_PIPE_NOT_CONNECTED)
    throw PipeClosed();
  std::string reason = std::system_category().message(static_cast<int>(cause));
  reason.erase(reason.find_last_not_of(". \r\n") + 1);
  throw Error("cannot write to standard output: " + reason + ".");
}

void write_stderr(std::string_view text) {
  write_all(GetStdHandle(STD_ERROR_HANDLE), text);
}

void end_by_signal(int /*signal*/) {
  end_with(STATUS_CONTROL_C_EXIT);
}

void end_by_closed_pipe() {
  end_with(EXIT_FAILURE);
}

}  // namespace mapacc::cli
