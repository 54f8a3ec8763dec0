#include "io/files/gdal.hpp"

#include <array>
#include <atomic>
#include <mutex>
#include <utility>

#include <ogr_srs_api.h>

#include "base/message.hpp"
#include "base/words.hpp"
#include "io/files/driver_output.hpp"
#include "io/files/system_fault.hpp"
#include "io/files/url.hpp"

namespace mapacc {
namespace {

/// Left to itself, GDAL gives up on a busy server at once, and waits for a stalled one for ever.
constexpr std::array<std::pair<const char*, const char*>, 8> kGdalDefaults{{
    {"GDAL_HTTP_MAX_RETRY", "3"},
    {"GDAL_HTTP_RETRY_DELAY", "0.5"},
    {"GDAL_HTTP_CONNECTTIMEOUT", "30"},
    {"GDAL_HTTP_LOW_SPEED_TIME", "30"},
    {"GDAL_HTTP_LOW_SPEED_LIMIT", "1"},
    {"CPL_VSIL_CURL_CACHE_SIZE", "268435456"},  // Some commands pass over a raster twice.
    {"GDAL_ERROR_ON_LIBJPEG_WARNING", "YES"},   // A JPEG that is cut short would end in grey.
    {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"},   // It would leave a file beside a .gz input.
}};

std::atomic<int> live_scopes = 0;

/// GDAL's drivers for services need the URL itself, to ask for further pages.
bool is_service(const std::string& path, unsigned kind) {
  if (!path.starts_with("http")) return false;
  return CPLString(path).ifind("service=") != std::string::npos ||
         ((kind & GDAL_OF_VECTOR) != 0 && extension_of(path.substr(0, path.find('?'))).empty());
}

bool has_driver_for(const std::string& extension) {
  for (int i = 0; i < GDALGetDriverCount(); ++i) {
    const char* extensions = GDALGetMetadataItem(GDALGetDriver(i), GDAL_DMD_EXTENSIONS, nullptr);
    if (extensions != nullptr && is_among(extension, extensions)) return true;
  }
  return false;
}

}  // namespace

GdalScope::GdalScope() {
  CPLPushErrorHandler(watch_gdal_errors);
  for (const auto& [name, value] : kGdalDefaults) defaults_.emplace_back(name, value, true);
  static std::once_flag registered;
  std::call_once(registered, [] {
    GDALAllRegister();

    install_checked_files();
    install_urls();
    gdal_versions();  // Asking PROJ changes its default context, which other threads would later be copying.
  });
  forget_system_fault();
  if (live_scopes++ == 0) forget_network_faults();
}

GdalScope::~GdalScope() {
  --live_scopes;
  CPLPopErrorHandler();
}

std::string gdal_message() {
  throw_system_fault();
  std::string message = CPLGetLastErrorMsg();
  message.erase(message.find_last_not_of(". \n") + 1);
  return message.empty() ? "no reason given" : message;
}

GDALDatasetUniquePtr try_open(const std::string& path, unsigned kind, const std::string& encoding) {
  // With @, drivers that have no such option do not object.
  CPLStringList options;
  options.SetNameValue("@WRITE_GFS", "NO");  // GML would leave a file beside the input.
  if (!encoding.empty()) options.SetNameValue("@ENCODING", encoding.c_str());
  CPLErrorReset();
  const auto open = [&](const std::string& name) {
    GDALDatasetUniquePtr dataset(GDALDataset::Open(
        name.c_str(), kind | GDAL_OF_READONLY | GDAL_OF_VERBOSE_ERROR, nullptr, options.List()));
    note_network_fault(name);
    throw_system_fault();
    return dataset;
  };
  GDALDatasetUniquePtr dataset = open(is_service(path, kind) ? path : gdal_path(path));
  // Their libraries read ranges on some systems only. Given the URL itself, GDAL downloads the file.
  if (!dataset && kind == GDAL_OF_RASTER && path.starts_with("http") &&
      is_among(extension_of(path), "nc nc4 hdf"))
    return open(path);
  return dataset;
}

void throw_if_missing(const std::string& path) {
  const std::string name = gdal_path(path);
  if (VSIStatBufL status; VSIStatL(name.c_str(), &status) == 0) return;
  throw_system_fault();
  if (name == path) fail("{}: no such file. Check the path.", path);
  fail("{}: the server has no such file, or refuses it. Check the address, and that it has not expired.",
       path);
}

void throw_cannot_open(const std::string& path, const std::string& what) {
  const std::string reason = gdal_message();
  if (!path.starts_with("/vsi") || path.starts_with("/vsicurl/")) throw_if_missing(path);
  if (const std::string extension = extension_of(path);
      !extension.empty() && !has_driver_for(extension) &&
      GDALIdentifyDriver(gdal_path(path).c_str(), nullptr) == nullptr) {
    fail(
        "{}: cannot be opened as {}. This build of mapacc reads no .{} files, or this one lacks a part. "
        "Convert it to GeoTIFF, GeoPackage or CSV, as QGIS can.",
        path, what, extension);
  }
  fail("{}: cannot be opened as {} ({}). Check that it is one, and that it is complete.", path, what, reason);
}

NamedValues gdal_versions() {
  static const NamedValues kVersions = [] {
    int major = 0;
    int minor = 0;
    int patch = 0;
    OSRGetPROJVersion(&major, &minor, &patch);
    return NamedValues{{"gdal", GDALVersionInfo("RELEASE_NAME")},
                       {"proj", fmt::format("{}.{}.{}", major, minor, patch)}};
  }();
  return kVersions;
}

}  // namespace mapacc
