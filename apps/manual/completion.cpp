#include <fmt/format.h>
#include <fmt/ranges.h>

#include "manual.hpp"

namespace mapacc::cli {
namespace {

// Where nothing is offered, bash completes file names. It makes a word of the = in --name=value.
constexpr std::string_view kCompletionScript = R"(# Bash completion for mapacc.
_mapacc() {{
  local word=$2 previous=$3 options='' offers=''
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  if ((COMP_CWORD == 1)); then
    offers='{0} help --help --version --formats'
  else
    case ${{COMP_WORDS[1]}} in
      help) offers='{0}' ;;
{1}    esac
    [[ $word == -* ]] && offers=$options
  fi
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$word")
}}
complete -o default -F _mapacc mapacc
)";

std::string completion_case(const Command& command) {
  std::vector<std::string_view> names;
  std::string values;
  for (const OptionInfo* option : options_of(command)) {
    names.push_back(option->name);
    if (option->choices.empty()) continue;
    values += fmt::format("          --{}) offers='{}'{} ;;\n", option->name, fmt::join(option->choices, " "),
                          option->kind == ValueKind::kText ? "" : "; [[ $word ]] || offers=''");
  }
  return fmt::format("      {})\n        options='--{}'\n        case $previous in\n{}        esac ;;\n",
                     command.name, fmt::join(names, " --"), values);
}

}  // namespace

std::string bash_completion() {
  std::vector<std::string_view> names;
  std::string cases;
  for (const Command& command : commands()) {
    names.push_back(command.name);
    cases += completion_case(command);
  }
  return fmt::format(kCompletionScript, fmt::to_string(fmt::join(names, " ")), cases);
}

}  // namespace mapacc::cli
