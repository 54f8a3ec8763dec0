#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

/// All that the command line asks of the operating system beyond standard C++. Each kind of system has a
/// source file.
namespace mapacc::cli {

/// Comes first. Makes failed writes return errors instead of raising signals.
void prepare_process();

void set_environment(const char* name, const char* value);

/// On Linux and Windows only.
std::filesystem::path program_path();

/// Where the shell leaves * and ? to the program: the paths that match, sorted. Otherwise, or where none
/// does, the word itself.
std::vector<std::string> expand_wildcards(const std::string& word);

bool stderr_is_terminal();

/// An empty path is standard output.
bool is_terminal(const std::string& path);

/// Makes `handler` receive Ctrl-C and requests to terminate, unless the parent process had them ignored.
void handle_stop_signals(void (*handler)(int));

/// Windows removes no open file, and there one program cancels another without a signal. So a second process
/// removes the folder, however this one ends. Other systems have no need.
void remove_after_exit(const std::filesystem::path& folder);

/// While files change places, such a folder may hold the only copy of an old one.
void suspend_removal(bool suspended);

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
