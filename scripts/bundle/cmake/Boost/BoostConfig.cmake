# The toolchain file gives every target all the headers and archives.
add_library(Boost::headers INTERFACE IMPORTED)
add_library(Boost::program_options INTERFACE IMPORTED)
