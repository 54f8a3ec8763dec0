#pragma once

#include <algorithm>

#include <fmt/ranges.h>

#include "mapacc/model/names.hpp"
#include "mapacc/model/option_table.hpp"
#include "mapacc/model/text.hpp"

namespace mapacc {

// What makes a member of a struct an entry in a table of options.

using OptionText = std::string_view;

template <class Owner, class Value>
auto& option_member(auto& options, Value Owner::* member) {
  if constexpr (std::is_same_v<Owner, FigureOptions>) {
    return options.figures.*member;
  } else {
    return options.*member;
  }
}

template <class Value>
std::string option_text(const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    return std::string(name_of(value));
  } else if constexpr (std::is_same_v<Value, Input>) {
    return value.name;
  } else if constexpr (requires { value.has_value(); }) {
    return value ? option_text(*value) : "";
  } else if constexpr (std::ranges::range<Value> && !std::is_same_v<Value, std::string>) {
    return fmt::format("{}", fmt::join(value, ","));
  } else {
    return fmt::format("{}", value);
  }
}

/// `parse(option, text)` gives the member's value or, for an option that repeats, one more item of it.
template <class Owner, class Value>
auto member_option(OptionInfo info, Value Owner::* member, const auto& parse) {
  using Root = std::conditional_t<std::is_same_v<Owner, FigureOptions>, Options, Owner>;
  const auto store = [member, parse = std::decay_t<decltype(parse)>(parse)](const OptionInfo& own,
                                                                            Root& options, OptionText text) {
    if constexpr (requires(Value& list) { list.push_back(parse(own, text)); } &&
                  !std::is_same_v<Value, std::string>) {
      option_member(options, member).push_back(parse(own, text));
    } else {
      option_member(options, member) = parse(own, text);
    }
  };
  return OptionSpec<Root>{std::move(info), store,
                          [=](const Root& options) { return option_text(option_member(options, member)); }};
}

auto text_option(OptionInfo info, auto member) {
  return member_option(std::move(info), member, [](const OptionInfo& own, OptionText text) {
    return std::ranges::count(own.choices, fold(text)) > 0 ? fold(text) : std::string(text);
  });
}

template <class Owner>
auto input_option(OptionInfo info, Input Owner::* member) {
  info.kind = ValueKind::kPath;
  auto option = text_option(std::move(info), member);
  option.input = member;
  return option;
}

auto list_option(OptionInfo info, auto member) {
  info.repeats = true;
  return text_option(std::move(info), member);
}

auto whole_option(OptionInfo info, auto member, int least, int most) {
  return member_option(std::move(info), member,
                       [=](const OptionInfo& own, OptionText text) { return own.whole(text, least, most); });
}

template <class Enum>
auto choice_option(OptionInfo info, auto member, std::initializer_list<Enum> choices) {
  for (const Enum choice : choices) info.choices.emplace_back(name_of(choice));
  return member_option(std::move(info), member,
                       [values = std::vector(choices)](const OptionInfo& own, OptionText text) {
                         // A systematic sample is estimated as a random one.
                         if (std::is_same_v<Enum, Design> && fold(text) == "systematic") text = "random";
                         return values[own.choice(fold(text) == "center" ? "centre" : text)];
                       });
}

}  // namespace mapacc
