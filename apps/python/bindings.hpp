#pragma once

#include <pybind11/pybind11.h>

/// The module mapacc._core, whose names apps/python/mapacc/_core.pyi describes.
namespace mapacc::python {

namespace py = pybind11;

void bind_rasters(py::module_& module);
void bind_tables(py::module_& module);
void bind_commands(py::module_& module);
void bind_jobs(py::module_& module);

/// A message as Python text. It may quote users' files, and so is freed of secrets and control characters.
py::str shown(std::string_view message);

}  // namespace mapacc::python
