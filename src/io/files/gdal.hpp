#pragma once

#include <deque>
#include <memory>
#include <string>

#include <gdal_priv.h>

#include "mapacc/model/assessment.hpp"

namespace mapacc {

/// Registers GDAL's drivers once. For as long as it lives, and in this thread alone, it sets our defaults and
/// keeps GDAL's messages off stderr: the host may use GDAL too. Every entry to the library and every worker
/// task holds one.
class GdalScope {
 public:
  GdalScope();
  ~GdalScope();
  GdalScope(const GdalScope&) = delete;
  GdalScope& operator=(const GdalScope&) = delete;

 private:
  std::deque<CPLConfigOptionSetter> defaults_;
};

/// GDAL's last message in this thread, or "no reason given". Where the cause lies in the network, memory or
/// file handles it throws that instead, so that no caller blames its file.
std::string gdal_message();

/// Opens read-only, with GDAL_OF_RASTER or GDAL_OF_VECTOR, or gives null. Throws such a cause too.
GDALDatasetUniquePtr try_open(const std::string& path, unsigned kind, const std::string& encoding = {});

void throw_if_missing(const std::string& path);

/// Throws an Error that says why a file did not open as `what` ("a raster"): missing, unreadable or of
/// another kind.
[[noreturn]] void throw_cannot_open(const std::string& path, const std::string& what);

/// The versions of GDAL and PROJ in use.
NamedValues gdal_versions();

}  // namespace mapacc
