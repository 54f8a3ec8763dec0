#include "options/pairs.hpp"

#include "base/message.hpp"
#include "base/number_text.hpp"
#include "mapacc/model/option_table.hpp"
#include "mapacc/model/text.hpp"

namespace mapacc {
namespace {

/// The first `mark` that is not between double quotes.
std::size_t find_unquoted(std::string_view text, char mark) {
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') quoted = !quoted;
    if (text[i] == mark && !quoted) return i;
  }
  return std::string_view::npos;
}

std::string without_quotes(std::string_view text) {
  text = trim(text);
  if (text.size() < 2 || text.front() != '"' || text.back() != '"') return std::string(text);
  std::string plain;
  for (std::size_t i = 1; i + 1 < text.size(); i += text[i] == '"' ? 2 : 1) plain += text[i];
  return plain;
}

std::string quoted_if_needed(const std::string& text) {
  if (text.find_first_of(",;=\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

template <class Value>
std::string join_pairs(const std::vector<Pair<Value>>& pairs) {
  NamedValues texts;
  for (const Pair<Value>& pair : pairs) texts.emplace_back(pair.key, fmt::to_string(pair.value));
  return pairs_text(texts);
}

/// With semicolons between the pairs, names and numbers may hold commas. In quotes, a name may hold anything.
ClassPairs split_inline(std::string_view pairs, std::string_view option) {
  constexpr std::size_t kNowhere = std::string_view::npos;
  const char separator = find_unquoted(pairs, ';') == kNowhere ? ',' : ';';
  ClassPairs result;
  while (!pairs.empty()) {
    const std::string_view item = pairs.substr(0, find_unquoted(pairs, separator));
    pairs.remove_prefix(std::min(item.size() + 1, pairs.size()));
    if (trim(item).empty()) continue;
    const std::size_t equals = find_unquoted(item, '=');
    const std::string_view rest = equals == kNowhere ? "" : item.substr(equals + 1);
    const std::string key = without_quotes(item.substr(0, equals));
    const std::string value = without_quotes(rest);
    if (find_unquoted(rest, '=') != kNowhere || key.empty() || value.empty()) {
      fail_usage(
          "<<{}>>: {} is not a pair. Write pairs like a=1,b=2, or with semicolons between them where a name "
          "or a number holds a comma.",
          option, in_quotes(item));
    }
    result.push_back({key, value, fmt::format("<<{}>>", option)});
  }
  return result;
}

double inline_number(const Pair<std::string>& pair) {
  const NumberReadings readings = number_readings(pair.value);
  if (!readings.any() || (readings.ambiguous() && pair.value.find(',') != std::string::npos)) {
    fail_usage("{}: {} for {} is not a plain number. Write it like 1234.5 or 60%.", pair.place,
               in_quotes(pair.value), in_quotes(pair.key));
  }
  return *readings.either();
}

}  // namespace

bool pairs_name_file(std::string_view pairs) {
  if (pairs.empty() || is_number(pairs)) return false;
  return pairs.find('=') == std::string_view::npos || pairs.starts_with("/vsi") ||
         pairs.find("://") < pairs.find('=') || is_local_file(pairs);
}

NumberPairs PairReader::numbers(const std::string& pairs, std::string_view option) {
  NumberPairs result;
  std::vector<bool> in_percent;
  for (const auto& pair : PairReader::classes(pairs, option)) {
    result.push_back({pair.key, inline_number(pair), pair.place});
    in_percent.push_back(pair.value.ends_with('%'));
  }
  check_percent_signs<UsageError>(result, in_percent);
  return result;
}

ClassPairs PairReader::classes(const std::string& pairs, std::string_view option) {
  ClassPairs result = split_inline(pairs, option);
  check_keys_differ<UsageError>(result);
  return result;
}

Legend legend_of(const NumberPairs& pairs) {
  Legend legend;
  std::set<std::string> seen;
  for (const auto& pair : pairs) {
    if (pair.name.empty()) continue;
    if (!seen.insert(class_key(pair.name)).second) return {};
    legend[*parse_code(pair.key)].name = pair.name;
  }
  return legend;
}

std::string pairs_text(const NamedValues& pairs) {
  std::string text;
  for (const auto& [key, value] : pairs)
    text += (text.empty() ? "" : ",") + quoted_if_needed(key) + '=' + quoted_if_needed(value);
  return text;
}

std::string pairs_text(const NumberPairs& pairs) {
  return join_pairs(pairs);
}

std::string pairs_text(const ClassPairs& pairs) {
  return join_pairs(pairs);
}

}  // namespace mapacc
