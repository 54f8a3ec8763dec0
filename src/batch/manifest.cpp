#include <algorithm>
#include <memory>

#include <cpl_conv.h>
#include <cpl_vsi.h>

#include "base/message.hpp"
#include "io/files/gdal.hpp"
#include "io/table/table.hpp"
#include "mapacc/model/option_table.hpp"
#include "mapacc/workflow/batch.hpp"
#include "options/constraints.hpp"

namespace mapacc {
namespace {

std::vector<std::string> manifest_column_names() {
  std::vector<std::string> names{"map", "reference", "name"};
  for (const OptionSpec<Options>& option : option_table()) {
    if (option.name != "rows") names.emplace_back(option.name);
  }
  return names;
}

class Manifest {
 public:
  Manifest(const Input& input, const Options& defaults)
      : defaults_(defaults),
        table_(read_table(input, {.encoding = defaults.encoding, .usual_sheet = "manifest"})),
        folder_(input.is_file() ? input.name.substr(0, input.name.find_last_of("/\\") + 1) : "") {
    const std::vector<std::string> known = manifest_column_names();
    header_ = find_header(table_, known);
    for (std::size_t column = 0; column < table_.columns(); ++column) read_heading(column, known);
    if (std::ranges::count(columns_, "map") == 0)
      fail("{}: has no column 'map'. Add one with the path of each map.", input.name);
  }

  [[nodiscard]] std::vector<BatchJob> jobs(const Input& reference) const {
    std::vector<BatchJob> jobs;
    std::map<std::string, int> uses;
    for (std::size_t row = header_ + 1; row < table_.rows(); ++row) {
      jobs.push_back(read_job(row, reference));
      ++uses[jobs.back().name];
    }
    if (jobs.empty()) fail("{}: lists no map. Add a row for each.", table_.path());
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      if (uses[jobs[i].name] > 1)
        jobs[i].name += fmt::format(" (row {})", table_.row_number(header_ + 1 + i));
    }
    return jobs;
  }

 private:
  void read_heading(std::size_t column, const std::vector<std::string>& known) {
    const std::string_view heading = table_.cell(header_, column);
    const std::vector<int> found = find_name(heading, known);
    if (!heading.empty() && found.empty()) {
      fail("{}: {} is not an option.{} Columns are map, reference, name, and options of 'mapacc assess'.",
           table_.place(header_, column), in_quotes(heading), suggestion(heading, known));
    }
    const std::string name = heading.empty() ? "" : known[found[0]];
    const auto* option = find_option(name);
    const bool repeats = name == "reference" || (option != nullptr && option->repeats);
    if (!name.empty() && std::ranges::count(columns_, name) > 0 && !repeats)
      fail("{}: there are two columns '{}'. Keep one.", table_.place(header_), name);
    columns_.push_back(name);
  }

  /// A name such as NETCDF:"a.nc":class, or a URL, is no path to add a folder to.
  [[nodiscard]] std::string locate(const std::string& path) const {
    const std::size_t colon = path.find(':');
    const bool has_driver = colon != std::string::npos && colon < path.find_first_of("/\\.");
    VSIStatBufL status;
    if (CPLIsFilenameRelative(path.c_str()) == 0 ||
        (has_driver && VSIStatL((folder_ + path).c_str(), &status) != 0))
      return path;
    return folder_ + path;
  }

  void set_option(const OptionSpec<Options>& option, std::size_t row, std::size_t column,
                  Options& options) const {
    std::string value(table_.cell(row, column));
    if (option.names_file(value, folder_)) value = locate(value);
    // Options that take a number get it as this table writes it, perhaps with a decimal comma.
    const bool numeric =
        option.name == "confidence" || option.name == "beta" || option.name.ends_with("nodata");
    if (numeric && value.find(',') != std::string::npos)
      value = fmt::format("{}", table_.number(row, column).value_or(kUndefined));
    try {
      option.set(options, value);
    } catch (const UsageError& error) {
      fail("{}: {}", table_.place(row, column), error.text());
    }
  }

  [[nodiscard]] BatchJob read_job(std::size_t row, const Input& reference) const {
    table_.check_width(row, header_);
    BatchJob job;
    std::vector<std::string> references;
    Options options = defaults_;
    options.ignore.clear();
    options.average_without.clear();
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const std::string& name = columns_[column];
      const std::string cell(table_.cell(row, column));
      if (cell.empty()) continue;
      if (name.empty()) fail("{}: its column has no heading.", table_.place(row, column));
      if (name == "map") job.map = locate(cell);
      if (name == "reference") references.push_back(locate(cell));
      if (name == "name") job.name = cell;
      if (const auto* option = find_option(name)) set_option(*option, row, column, options);
    }
    job.reference = references.empty() ? reference : Input::joined(references);
    if (options.ignore.empty()) options.ignore = defaults_.ignore;
    if (options.average_without.empty()) options.average_without = defaults_.average_without;
    if (job.map.empty()) fail("{}: has no map. Give its path.", table_.place(row));
    if (job.reference.empty()) {
      fail("{}: has no reference. Give it in a column 'reference', or with <<reference>>.",
           table_.place(row));
    }
    try {
      check_options(options, Task::kAccuracy, Source::kRaster);
    } catch (const UsageError& error) {
      fail_usage("{}: {}", table_.place(row), error.text());
    }
    if (job.name.empty()) job.name = job.map.name;
    job.options = std::make_shared<const Options>(std::move(options));
    return job;
  }

  const Options& defaults_;
  Table table_;
  std::string folder_;  ///< Empty, or with its last separator.
  std::size_t header_ = 0;
  std::vector<std::string> columns_;  ///< Empty for one without a heading.
};

}  // namespace

std::vector<BatchJob> read_manifest(const Input& table, const Input& reference, const Options& defaults) {
  const GdalScope scope;
  return Manifest(table, defaults).jobs(reference);
}

}  // namespace mapacc
