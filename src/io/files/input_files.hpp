#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "mapacc/model/paths.hpp"

namespace mapacc {

/// A device, a pipe or an open descriptor.
bool is_stream(std::filesystem::path path);

/// The file itself first, then those that a reader would take to be part of it.
std::vector<std::filesystem::path> with_sidecars(const std::filesystem::path& path);

/// The file that a name such as NETCDF:"x.nc":Band1 or vrt://x.tif?bands=1 reads, or else the name.
std::string file_named(const std::string& name, const std::filesystem::path& folder = {});

struct VrtSource {
  std::string file;  ///< Empty for a query, which can name any.
  int raw_band = 0;  ///< The band that reads it as bare bytes, if one does, and then their layout.
  double start = 0;
  std::optional<double> pixel_step, row_step;
  std::optional<double> columns;  ///< That it fills, where that is stated.
};

/// What a VRT file names. GDAL's own list leaves out the sources that are not plain files.
std::vector<VrtSource> vrt_sources(const std::string& vrt);

struct InputFiles {
  std::set<std::filesystem::path> files;  ///< Regular files on this machine.
  bool complete = true;                   ///< Not where a part is remote, missing or beyond telling.
};

/// What reading `input` touches, through archives, folders, subdatasets and VRTs within VRTs.
InputFiles files_of(const std::string& input);

}  // namespace mapacc
