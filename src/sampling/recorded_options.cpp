#include "sampling/recorded_options.hpp"

#include <sstream>

#include "base/message.hpp"
#include "mapacc/model/option_table.hpp"
#include "tally/veiled_text.hpp"

namespace mapacc {
namespace {

constexpr std::string_view kRecordedOptions =
    "band map-field map-layer pixel-size map-nodata aoi legend strata recode-strata zones zone-field";

/// Where the file's own name starts.
std::size_t name_start(const std::string& path) {
  return path.find_last_of("/\\") + 1;
}

std::string find_again(const std::string& path, const std::string& option, const std::string& sample,
                       const std::string& map) {
  const auto beside = [&](const std::string& other) {
    return other.substr(0, name_start(other)) + path.substr(name_start(path));
  };
  for (const std::string& place : {path, beside(sample), beside(map)}) {
    if (is_local_file(place)) return place;
  }
  fail("{0}: was drawn with <<{1}>> {2}, which is not found. Give <<{1}>> with the place of that file.",
       sample, option, in_quotes(path));
}

}  // namespace

std::string record_options(const NamedValues& given, const DrawnDesign& design) {
  const auto lines = [&](bool with_folders) {
    std::string text;
    for (const auto& [name, value] : given) {
      if (!is_among(name, kRecordedOptions) || (name == "recode-strata" && design.by_class)) continue;
      const bool is_file = find_option(name)->names_file(value);
      // An address may hold a password.
      if (is_file && !is_local_file(value)) continue;
      text +=
          fmt::format("{} {}\n", name, is_file && !with_folders ? value.substr(name_start(value)) : value);
    }
    return text;
  };
  for (const bool with_folders : {true, false}) {
    if (std::string text = lines(with_folders); text.size() <= kMostVeiledBytes) return text;
  }
  return {};
}

void restore_options(const DrawnDesign& design, const std::string& map, SampleOptions& sampling,
                     Options& options) {
  if (design.design == SampleDesign::kSystematic) {
    fail("{}: is a lattice, which cannot take further points. Draw a new sample of the whole size.",
         sampling.extend.name);
  }
  if (sampling.design != SampleDesign::kStratified && sampling.design != design.design) {
    fail_usage("<<design>> {} cannot go with {}, which is a {} sample. Drop the option.",
               name_of(sampling.design), sampling.extend.name, name_of(design.design));
  }
  sampling.design = design.design;
  if (!design.buffer.empty()) sampling.buffer = {design.buffer};
  if (!design.ignore.empty()) options.ignore = {design.ignore};
  options.recode_map = design.recode_map;
  if (options.recode_strata.empty()) options.recode_strata = design.recode_strata;
  std::istringstream lines(design.options);
  for (std::string name, value; lines >> name && std::getline(lines >> std::ws, value);) {
    const OptionSpec<Options>* option = find_option(name);
    if (!is_among(name, kRecordedOptions) || !option->text(options).empty()) continue;
    option->set(options,
                option->names_file(value) ? find_again(value, name, sampling.extend.name, map) : value);
  }
}

}  // namespace mapacc
