# The toolchain file gives every target all the headers and archives.
add_library(GDAL::GDAL INTERFACE IMPORTED)
