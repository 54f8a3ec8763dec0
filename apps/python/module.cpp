#include <fmt/ranges.h>
#include <pybind11/stl.h>

#include "bindings.hpp"
#include "command.hpp"
#include "mapacc/model/doubt.hpp"
#include "mapacc/model/version.hpp"

namespace mapacc::python {
namespace {

void set_python_error(const char* kind, const Error& error, const std::vector<std::string>& codes = {}) {
  const py::object made =
      py::module_::import("mapacc._errors").attr("error_of")(kind, shown(error.text()), codes);
  PyErr_SetObject(py::type::of(made).ptr(), made.ptr());
}

void translate(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(std::move(thrown));
  } catch (const Doubt& doubt) {
    set_python_error("Doubt", doubt, doubt.codes);
  } catch (const UsageError& error) {
    set_python_error("UsageError", error);
  } catch (const Error& error) {
    set_python_error("Error", error);
  }
}

}  // namespace

py::str shown(std::string_view message) {
  const std::string text = fmt::format("{}", fmt::join(cli::safe_lines(message), "\n"));
  return py::bytes(text).attr("decode")("utf-8", "replace");
}

}  // namespace mapacc::python

// Nothing here touches GDAL, so importing the module changes nothing for its host.
PYBIND11_MODULE(_core, module) {
  using namespace mapacc::python;
  py::register_local_exception_translator(translate);
  module.attr("version") = mapacc::version();
  bind_rasters(module);
  bind_tables(module);
  bind_commands(module);
  bind_jobs(module);
}
