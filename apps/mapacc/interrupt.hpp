#pragma once

#include <filesystem>
#include <functional>

/// Ctrl-C and SIGTERM end the process within moments, whatever the library is busy with, and leave no file
/// behind.
namespace mapacc::cli {

void watch_for_interrupts();

/// Runs a short step that an interrupt must not cut in two. One that came earlier ends the process first.
void uninterrupted(const std::function<void()>& step);

/// Makes a temporary folder through `create`, which gives its path. An interrupt removes it with all that it
/// holds.
void remove_on_interrupt(const std::function<std::filesystem::path()>& create);

}  // namespace mapacc::cli
