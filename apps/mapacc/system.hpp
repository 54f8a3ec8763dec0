#pragma once

#include <string>
#include <string_view>

/// All that the command line asks of the operating system beyond standard C++.
namespace mapacc::cli {

/// Sets the environment that GDAL reads, and makes failed writes return errors instead of raising signals.
void prepare_process();

bool stderr_is_terminal();

/// An empty path is standard output.
bool is_terminal(const std::string& path);

/// Makes `handler` receive Ctrl-C and requests to terminate, unless the parent process had them ignored.
void handle_stop_signals(void (*handler)(int));

/// Nobody reads standard output any more.
struct PipeClosed {};

/// Writes and flushes. Throws PipeClosed, or Error.
void write_stdout(std::string_view text);

/// A failure here has nowhere to be reported.
void write_stderr(std::string_view text);

/// Ends as that signal would have, so that a calling shell knows to stop its loop.
[[noreturn]] void end_by_signal(int signal);

/// Ends quietly, as other programs in a pipeline do.
[[noreturn]] void end_by_closed_pipe();

}  // namespace mapacc::cli
