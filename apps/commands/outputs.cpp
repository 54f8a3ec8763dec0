#include "outputs.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "mapacc/model/paths.hpp"

namespace mapacc::cli {
namespace {

namespace fs = std::filesystem;

void check_distinct(const std::vector<Destination>& destinations) {
  std::set<fs::path> seen;
  for (const Destination& destination : destinations) {
    std::error_code error;  // OutputFile explains what is wrong with such a path.
    const fs::path path = destination.path.empty()
                              ? fs::path()
                              : fs::weakly_canonical(fs::absolute(native_path(destination.path)), error);
    if (error || seen.insert(path).second) continue;
    throw UsageError(fmt::format("<<output>> names {} twice. Give each output a name of its own.",
                                 path.empty() ? "standard output" : destination.path));
  }
}

}  // namespace

Outputs::Outputs(const Request& request, const Host& host)
    : request_(request), host_(host), inputs_(request.inputs), overwrite_(request.has("overwrite")) {
  std::vector<Destination> all = request.destinations;
  for (const std::string& path : request.layers) all.push_back({path});
  check_distinct(all);
  for (const auto& [path, format] : request.destinations) {
    if (!format->binary || !host.is_terminal(path)) continue;
    throw UsageError(fmt::format("{0} is not text, and cannot go to a terminal. Add -o result{1}.",
                                 format->name, format->extension));
  }
  for (const Destination& destination : all) {
    if (!destination.path.empty()) files_.emplace_back(destination.path, overwrite_, request.inputs);
  }
}

OutputFile& Outputs::add(const std::string& path) {
  std::vector<Destination> all{{path}};
  for (const OutputFile& file : files_) all.push_back({file.path()});
  check_distinct(all);
  OutputFile& file = files_.emplace_back(path, overwrite_, request_.inputs);
  begin(file);
  return file;
}

void Outputs::protect(std::span<const std::string> inputs) {
  inputs_.insert(inputs_.end(), inputs.begin(), inputs.end());
  for (const OutputFile& file : files_) const OutputFile checked(file.path(), overwrite_, inputs);
}

bool Outputs::wants(std::string_view format) const {
  return std::ranges::any_of(request_.destinations, [&](const Destination& destination) {
    return destination.format->name == format;
  });
}

bool Outputs::prints(std::string_view format) const {
  return std::ranges::any_of(request_.destinations, [&](const Destination& destination) {
    return destination.path.empty() && destination.format->name == format;
  });
}

void Outputs::begin(OutputFile& file) {
  if (begun_.insert(&file).second)
    host_.remove_on_interrupt([&] { return native_path(file.temporary_path()).parent_path(); });
}

void Outputs::add_to(OutputFile& file, std::string_view text) {
  begin(file);
  file.write(text, true);
}

void Outputs::append(std::string_view format, std::string_view text) {
  auto file = files_.begin();
  for (const Destination& destination : request_.destinations) {
    const bool printed = destination.path.empty();
    if (destination.format->name == format) printed ? host_.print(text) : add_to(*file, text);
    if (!printed) ++file;
  }
}

void Outputs::write_layers(const std::function<void(OutputFile&)>& write) {
  for (OutputFile& file : files_) {
    if (std::ranges::count(request_.layers, file.path()) == 0) continue;
    begin(file);
    write(file);
  }
}

void Outputs::write(const Report& report) {
  ReportOptions options{.all = request_.has("all"),
                        .rows = request_.options.rows.value_or(Axis::kMap),
                        .command_line = request_.line};
  auto file = files_.begin();
  for (const auto& [path, format] : request_.destinations) {
    if (path.empty()) continue;
    format->write(report, options, [&](std::string_view text) { add_to(*file, text); });
    ++file;
  }
  for (OutputFile& written : files_) written.verify();

  // Streams go first: they may block or fail, and cannot be taken back.
  options.warnings = false;  // They are on standard error, which the reader of a file never sees.
  for (const auto& [path, format] : request_.destinations) {
    if (path.empty()) format->write(report, options, [&](std::string_view text) { host_.print(text); });
  }
  for (OutputFile& written : files_) {
    if (written.streams()) written.commit();
  }
  host_.uninterrupted([&] {
    for (OutputFile& written : files_) {
      if (!written.streams()) written.commit();
    }
  });
}

}  // namespace mapacc::cli
