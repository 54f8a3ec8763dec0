// The columns of a data frame as the library's features.

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include "bindings.hpp"
#include "mapacc/model/input.hpp"

namespace mapacc::python {
namespace {

template <class T>
using Column = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <class T>
std::vector<T> values_of(const Column<T>& column) {
  return {column.data(), column.data() + column.size()};
}

template <class T>
void add_field(FeatureTable& table, std::string name, const Column<T>& column) {
  table.fields.push_back({std::move(name), values_of(column)});
}

}  // namespace

void bind_tables(py::module_& module) {
  py::class_<FeatureTable>(module, "Table")
      .def(py::init([](std::string name) { return FeatureTable{std::move(name)}; }))
      .def("add_numbers", add_field<double>)
      .def("add_integers", add_field<std::int64_t>)
      .def("add_texts",
           [](FeatureTable& table, std::string name, const Column<std::int32_t>& positions,
              std::vector<std::string> texts) {
             table.fields.push_back(
                 {std::move(name), FeatureTable::Categories{values_of(positions), std::move(texts)}});
           })
      .def_readwrite("geometries", &FeatureTable::geometries)
      .def_readwrite("crs", &FeatureTable::crs);
}

}  // namespace mapacc::python
