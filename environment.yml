# Builds and tests mapacc against conda-forge's GDAL, on any system. See docs/install.md.
name: mapacc
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - pkg-config
  - eigen
  - fast_float
  - fmt
  - libboost-devel
  - libgdal-core
  - libhwy
  - libiconv
  - libpng
  - libutf8proc
  - nlohmann_json
  - pugixml
  - tbb-devel
  - uchardet
  - xxhash
  - zlib
  # For the Python package
  - pip
  - pybind11
  - python
  - scikit-build-core
  # For the tests
  - gdal
  - gmock
  - gtest
  - jsonschema
  - numpy
  - openpyxl
  - pytest
