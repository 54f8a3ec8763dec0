#include "mapacc/workflow/libraries.hpp"

#include <algorithm>

#include <ogr_srs_api.h>

#include "base/message.hpp"
#include "io/files/gdal.hpp"

namespace mapacc {
namespace {

bool is_on_disk(const std::string& path) {
  VSIStatBufL status;
  return VSIStatL(path.c_str(), &status) == 0;
}

#ifndef _WIN32
/// Each family of Linux has its own place for them. On Windows, curl asks the system.
void find_certificates() {
  for (const char* option : {"GDAL_CURL_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"}) {
    if (CPLGetConfigOption(option, nullptr) != nullptr) return;
  }
  for (const char* file : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (is_on_disk(file)) return CPLSetConfigOption("CURL_CA_BUNDLE", file);
  }
}
#endif

}  // namespace

std::vector<std::string> readable_formats() {
  const GdalScope scope;
  std::vector<std::string> names;
  for (int i = 0; i < GDALGetDriverCount(); ++i) {
    GDALDriver& driver = *GetGDALDriverManager()->GetDriver(i);
    if (driver.GetMetadataItem(GDAL_DCAP_OPEN) != nullptr) names.emplace_back(driver.GetDescription());
  }
  std::ranges::sort(names);
  return names;
}

void use_bundled_data(const std::string& folder) {
  const std::string own = folder + "/proj";
  if (!is_on_disk(own + "/proj.db")) {
    fail("{}/proj.db: is missing. Unpack the whole package, and keep the program in its folder bin.", own);
  }
  const GdalScope scope;  // First, so that GDAL's configuration files do not have the last word.
  CPLSetConfigOption("GDAL_DATA", (folder + "/gdal").c_str());

  // PROJ takes each file from the first folder that has it, so the host's give only their grids.
  CPLStringList folders(OSRGetPROJSearchPaths());
  folders.InsertString(0, own.c_str());
  // This PROJ cannot fetch grids, but would count on them.
  OSRSetPROJEnableNetwork(FALSE);
#ifndef _WIN32
  folders.AddString("/usr/share/proj");
  find_certificates();
#endif
  OSRSetPROJSearchPaths(folders.List());
}

}  // namespace mapacc
