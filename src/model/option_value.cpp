#include "model/option_value.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/text.hpp"

namespace mapacc {

void reject_value(const OptionInfo& option, std::string_view value, std::string_view expected) {
  throw UsageError(fmt::format("--{} takes {}, not '{}'.", option.name, expected, value));
}

void require_value(const OptionInfo& option, std::string_view value) {
  if (!trim(value).empty()) return;
  throw UsageError(
      fmt::format("--{} has an empty value. Give it one, or leave the option out.", option.name));
}

std::size_t choice_value(const OptionInfo& option, std::string_view value) {
  const auto found = std::ranges::find(option.choices, fold(value));
  if (found == option.choices.end()) reject_value(option, value, "one of " + list_some(option.choices));
  return found - option.choices.begin();
}

int whole_value(const OptionInfo& option, std::string_view value, int least, int most) {
  const auto number = parse_number(value);
  if (!number || *number < least || *number > most || *number != std::trunc(*number)) {
    reject_value(option, value, fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<int>(*number);
}

}  // namespace mapacc
