#include "outputs.hpp"

#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "interrupt.hpp"
#include "system.hpp"

namespace mapacc::cli {
namespace {

namespace fs = std::filesystem;

fs::path path_from_utf8(const std::string& text) {
  return std::u8string(text.begin(), text.end());
}

void check_distinct(const std::vector<Destination>& destinations) {
  std::set<fs::path> seen;
  for (const Destination& destination : destinations) {
    std::error_code error;  // OutputFile explains what is wrong with such a path.
    const fs::path path = destination.path.empty()
                              ? fs::path()
                              : fs::weakly_canonical(fs::absolute(path_from_utf8(destination.path)), error);
    if (error || seen.insert(path).second) continue;
    throw UsageError(fmt::format("-o names {} twice. Give each output a name of its own.",
                                 path.empty() ? "standard output" : destination.path));
  }
}

}  // namespace

Outputs::Outputs(const Invocation& invocation) : invocation_(invocation) {
  check_distinct(invocation.destinations);
  for (const Destination& destination : invocation.destinations) {
    if (!destination.path.empty())
      files_.emplace_back(destination.path, invocation.overwrite, invocation.inputs);
  }
}

void Outputs::write(const Report& report) {
  ReportOptions options{.all = invocation_.all,
                        .rows = invocation_.request.options.rows.value_or(Axis::kMap)};
  std::string printed;
  auto file = files_.begin();
  for (const Destination& destination : invocation_.destinations) {
    // A file is read later, by someone who never saw standard error.
    options.warnings = !destination.path.empty();
    std::string content = destination.format->render(report, options);
    if (destination.path.empty()) {
      printed = std::move(content);
      continue;
    }
    remove_on_interrupt([&] { return path_from_utf8(file->temporary_path()).parent_path(); });
    (file++)->write(content);
  }
  // Streams go first: they may block or fail, and cannot be taken back.
  write_stdout(printed);
  for (OutputFile& written : files_) {
    if (written.streams()) written.commit();
  }
  uninterrupted([&] {
    for (OutputFile& written : files_) {
      if (!written.streams()) written.commit();
    }
  });
}

}  // namespace mapacc::cli
