// The declarations of commands and options, from which the package makes its keywords.

#include <pybind11/stl.h>

#include "bindings.hpp"
#include "command.hpp"
#include "mapacc/model/doubt.hpp"
#include "words.hpp"

namespace mapacc::python {

using cli::Command;

void bind_commands(py::module_& module) {
  constexpr auto kStatic = py::return_value_policy::reference;
  py::class_<OptionInfo>(module, "Option")
      .def_readonly("name", &OptionInfo::name)
      .def_readonly("value_name", &OptionInfo::value_name)
      .def_readonly("help", &OptionInfo::help)
      .def_readonly("choices", &OptionInfo::choices)
      .def_readonly("repeats", &OptionInfo::repeats)
      .def_property_readonly("takes_pairs",
                             [](const OptionInfo& own) { return own.kind == ValueKind::kPairs; })
      .def_property_readonly("takes_input",
                             [](const OptionInfo& own) {
                               return own.kind == ValueKind::kPath && own.group != OptionGroup::kOutput;
                             })
      .def("names_file",
           [](const OptionInfo& own, const std::string& value) { return own.names_file(value); });
  py::class_<Command>(module, "Command")
      .def_readonly("name", &Command::name)
      .def_readonly("layer_extensions", &Command::layer_extensions)
      .def("options", cli::options_of, kStatic)
      .def("split", [](const Command& command, const std::vector<std::string>& arguments) {
        std::vector<std::pair<std::string_view, py::bytes>> words;
        for (const auto& [option, value] : cli::split_words(command, arguments))
          words.emplace_back(option == nullptr ? "" : option->name, value);
        return words;
      });

  py::dict commands;
  for (const Command& command : cli::commands())
    commands[py::str(command.name)] = py::cast(&command, kStatic);
  module.attr("commands") = commands;
  module.attr("doubt_codes") = std::vector(doubt_codes().begin(), doubt_codes().end());
  module.def("pairs_text", py::overload_cast<const NamedValues&>(pairs_text));
  module.def("spell_as_flags", [](const std::string& text) { return spell_options(text); });
}

}  // namespace mapacc::python
