#include <algorithm>
#include <cmath>

#include "base/message.hpp"
#include "mapacc/model/option_table.hpp"
#include "mapacc/model/text.hpp"
#include "options/pairs.hpp"

namespace mapacc {

bool OptionInfo::names_file(std::string_view value, const std::string& folder) const {
  if (kind == ValueKind::kText || kind == ValueKind::kPath) return kind == ValueKind::kPath;
  if (kind == ValueKind::kPairs ? std::ranges::count(choices, fold(value)) > 0 : fold(value) == "map")
    return false;
  return is_local_file(folder + std::string(value)) ||
         (kind == ValueKind::kPairs ? pairs_name_file(value) : is_local_file(value));
}

void OptionInfo::require(std::string_view value) const {
  if (trim(value).empty())
    fail_usage("<<{}>> has an empty value. Give it one, or leave the option out.", name);
}

std::size_t OptionInfo::choice(std::string_view value) const {
  const auto found = std::ranges::find(choices, fold(value));
  if (found == choices.end()) reject(value, "one of " + list_some(choices));
  return found - choices.begin();
}

int OptionInfo::whole(std::string_view value, int least, int most) const {
  const auto number = parse_number(value);
  if (!number || *number < least || *number > most || *number != std::trunc(*number))
    reject(value, fmt::format("a whole number from {} to {}", least, most));
  return static_cast<int>(*number);
}

std::vector<std::string> OptionInfo::list(std::string_view value) const {
  std::vector<std::string> items;
  for (std::size_t begin = 0, end = 0; begin <= value.size(); begin = end + 1) {
    end = std::min(value.find(',', begin), value.size());
    if (items.emplace_back(trim(value.substr(begin, end - begin))).empty())
      reject(value, "a list with commas between its items");
  }
  return items;
}

void OptionInfo::reject(std::string_view value, std::string_view expected) const {
  fail_usage("<<{}>> takes {}, not '{}'.", name, expected, value);
}

std::vector<Input> option_inputs(const Options& options) {
  std::vector<Input> inputs;
  for (const auto& [name, value] : options_set(options)) {
    const OptionSpec<Options>& option = *find_option(name);
    if (option.names_file(value)) inputs.push_back(option.input != nullptr ? options.*option.input : value);
  }
  return inputs;
}

}  // namespace mapacc
