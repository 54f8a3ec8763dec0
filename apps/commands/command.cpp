#include "command.hpp"

#include <algorithm>

#include "mapacc/report/secrets.hpp"
#include "mapacc/report/terminal.hpp"

namespace mapacc::cli {
namespace {

std::vector<OptionInfo> declare_output_options() {
  std::vector<std::string> formats;
  for (const ReportFormat& format : report_formats()) formats.emplace_back(format.name);
  return {
      {.name = "output",
       .value_name = "FILE",
       .help = "Write the result to a file, such as report.html or result.json; '-' is standard output. Can "
               "be repeated.",
       .kind = ValueKind::kPath,
       .repeats = true,
       .letter = 'o'},
      {.name = "format",
       .value_name = "FORMAT",
       .help = "Default: by the file's extension, and text on standard output.",
       .choices = formats},
      {.name = "overwrite", .help = "Replace output files that exist. An input is never replaced."},
      {.name = "all", .help = "Show every figure, and how the result was made. JSON always does."},
      {.name = "quiet", .help = "No warnings or progress bar on standard error.", .letter = 'q'},
      {.name = "progress", .help = "Print lines like 'progress: 42%' on standard error, for scripts."},
      {.name = "threads", .value_name = "N", .help = "Use at most N threads. Default, and 0: all cores."},
      {.name = "help", .help = "Show the common options.", .letter = 'h'},
  };
}

}  // namespace

std::vector<std::string_view> shared_options(std::string_view names) {
  std::vector<std::string_view> list;
  for (std::size_t end = 0; !names.empty(); names.remove_prefix(std::min(end + 1, names.size())))
    list.push_back(names.substr(0, end = std::min(names.find(' '), names.size())));
  return list;
}

std::span<const Command> commands() {
  static const std::vector<Command> list{assess_command(), matrix_command(),    labels_command(),
                                         areas_command(),  sample_command(),    batch_command(),
                                         merge_command(),  compare_command(),   change_command(),
                                         scores_command(), continuous_command()};
  return list;
}

std::vector<const OptionInfo*> options_of(const Command& command) {
  static const std::vector<OptionInfo> output_options = declare_output_options();
  std::vector<const OptionInfo*> options;
  for (const OptionInfo& option : option_table()) {
    if (std::ranges::count(command.options, option.name) > 0) options.push_back(&option);
  }
  for (const OptionInfo& option : command.own_options) options.push_back(&option);
  for (const OptionInfo& option : output_options) options.push_back(&option);
  return options;
}

const OptionInfo* option_named(const Command& command, std::string_view name) {
  const auto options = options_of(command);
  const auto found = std::ranges::find(options, name, &OptionInfo::name);
  return found == options.end() ? nullptr : *found;
}

std::string_view kind_of(const Warning& warning) {
  if (is_note(warning)) return "note";
  return is_doubt(warning) ? "accepted doubt" : "warning";
}

std::vector<std::string> safe_lines(std::string_view message) {
  std::vector<std::string> lines;
  for (std::size_t start = 0, end = 0; start <= message.size(); start = end + 1) {
    end = std::min(message.find('\n', start), message.size());
    lines.push_back(printable(without_secrets(std::string(message.substr(start, end - start)))));
  }
  return lines;
}

}  // namespace mapacc::cli
