#include <algorithm>
#include <cstdlib>
#include <new>

#include <fmt/ranges.h>

#include "help.hpp"
#include "interrupt.hpp"
#include "mapacc/model/paths.hpp"
#include "mapacc/model/version.hpp"
#include "mapacc/workflow/libraries.hpp"
#include "outputs.hpp"
#include "parse.hpp"
#include "progress.hpp"
#include "system.hpp"

namespace mapacc::cli {
namespace {

enum ExitStatus { kDone = 0, kBadData = 1, kBadUsage = 2, kGateMissed = 3 };

void print_message(std::string_view kind, std::string_view message) {
  write_stderr(fmt::format("mapacc: {}: {}\n", kind, fmt::join(safe_lines(message), "\n  ")));
}

Progress::Style progress_style(const Invocation& invocation) {
  if (invocation.request.has("progress")) return Progress::Style::kLines;
  return !invocation.request.has("quiet") && stderr_is_terminal() ? Progress::Style::kBar
                                                                  : Progress::Style::kNone;
}

class Process final : public Host {
  void print(std::string_view text) const override { write_stdout(text); }
  [[nodiscard]] bool is_terminal(const std::string& path) const override { return cli::is_terminal(path); }
  void uninterrupted(const std::function<void()>& step) const override { cli::uninterrupted(step); }
  void remove_on_interrupt(const std::function<std::filesystem::path()>& create) const override {
    cli::remove_on_interrupt(create);
  }
};

Report do_work(const Invocation& invocation, Outputs& outputs) {
  Progress progress(progress_style(invocation));
  const auto show = [&](double share) {
    progress.show(share);
    return true;
  };
  Request request = invocation.request;
  request.outputs = &outputs;
  Report report = invocation.command->run(request, {request.threads, show});
  progress.show(1);
  return report;
}

ExitStatus run_command(const Invocation& invocation) {
  set_environment("GDAL_VRT_ENABLE_PYTHON", "NO");  // A VRT file could otherwise run code.
  if (MAPACC_BUNDLED)
    use_bundled_data(utf8_path(program_path().parent_path().parent_path() / "share" / "mapacc"));
  watch_for_interrupts();
  const Process process;
  Outputs outputs(invocation.request, process);
  const Report report = do_work(invocation, outputs);
  outputs.write(report);
  if (!invocation.request.has("quiet")) {
    for (const Warning& warning : report.warnings) print_message(kind_of(warning), warning.message);
  }
  for (const std::string& miss : report.misses) print_message("gate missed", miss);
  for (const std::string& failure : report.failures) print_message("error", failure);
  if (!report.failures.empty()) return kBadData;
  return report.misses.empty() ? kDone : kGateMissed;
}

ExitStatus dispatch(const Invocation& invocation) {
  switch (invocation.action) {
    case Action::kRun:
      return run_command(invocation);
    case Action::kHelp:
      write_stdout(invocation.command != nullptr ? brief_help(*invocation.command) : general_help());
      break;
    case Action::kFullHelp:
      write_stdout(full_help(*invocation.command));
      break;
    case Action::kVersion:
      write_stdout(fmt::format("mapacc {}\n", version()));
      break;
    case Action::kFormats:
      for (const std::string& name : readable_formats()) write_stdout(name + '\n');
  }
  return kDone;
}

std::string help_hint(const std::string& first_word) {
  const bool known = std::ranges::count(commands(), first_word, &Command::name) > 0;
  return fmt::format("See 'mapacc {}--help'.\n", known ? first_word + ' ' : "");
}

ExitStatus run(const std::vector<std::string>& arguments) {
  if (arguments.empty()) {
    write_stderr(general_help());
    return kBadUsage;
  }
  try {
    return dispatch(parse(arguments));
  } catch (const PipeClosed&) {
    end_by_closed_pipe();
  } catch (const UsageError& error) {
    print_message("error", error.what());
    write_stderr(help_hint(arguments[0]));
    return kBadUsage;
  } catch (const std::bad_alloc&) {
    write_stderr(
        "mapacc: error: out of memory. Try fewer --threads, or a part of the reference with --where.\n");
  } catch (const std::exception& error) {
    print_message("error", error.what());
  }
  return kBadData;
}

}  // namespace
}  // namespace mapacc::cli

int main(int argc, char** argv) {
  mapacc::cli::prepare_process();
  const int status = mapacc::cli::run({argv + 1, argv + argc});
#ifdef NDEBUG
  // All is written and closed, and unloading GDAL takes longer than a small job. Other builds check for leaks
  // at exit.
  std::_Exit(status);
#else
  return status;
#endif
}
