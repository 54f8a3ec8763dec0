# The program and the Python package, from conda-forge's libraries. `scripts/package conda` builds and tests it.
package:
  name: mapacc
  version: ${{ env.get("MAPACC_VERSION") }}

source:
  path: ../..

build:
  number: 0
  skip: win
  script:
    # One compilation serves both.
    - >-
      $PYTHON -m pip install . --verbose --no-deps --no-build-isolation
      -Cbuild-dir=build -Cbuild.targets="mapacc_python;mapacc_cli;mapacc_manual"
    - cmake --install build --component program --prefix "$PREFIX" --strip

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=3.25
    - make
    - pkg-config
  host:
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
    - pip
    - pugixml
    - pybind11 >=2.10
    - python
    - scikit-build-core >=0.10
    - sqlite >=3.46
    - tbb-devel
    - uchardet
    - xxhash
    - zlib
  run:
    - libgdal-jp2openjpeg
    - libgdal-netcdf
    - numpy >=1.22
    - python
    # PROJ takes any, and an old one would overwrite the library of libsqlite.
    - sqlite >=3.46

tests:
  - python:
      imports: [mapacc]
  - package_contents:
      bin: [mapacc, mapacc_dask]
      files: [share/man/man1/mapacc.1]
  - script:
      - mapacc --formats | grep -x netCDF
      - export MAPACC="$PREFIX/bin/mapacc" MAPACC_TEST_NEEDS=python
      - pytest -q tests/cli/test_published.py tests/cli/test_counting.py
      - pytest -q tests/python
    files:
      source: [tests/, sample_rasters/, docs/, README.md]
    requirements:
      run: [dask-core, distributed, gdal, geopandas-base, pyogrio, pyproj, pytest, rioxarray]

about:
  summary: How accurate a remote-sensing map really is
  license: MIT
  license_file: LICENSE
