#include "io/files/input_files.hpp"

#include <cpl_minixml.h>

#include "base/words.hpp"
#include "io/files/gdal.hpp"

namespace mapacc {

namespace fs = std::filesystem;

namespace {

/// Drivers that read from servers or files which they do not list.
constexpr std::string_view kIndirectDrivers =
    "gdalg gti http kmlsuperoverlay mrf oapif ogcapi stacit stacta wcs wfs wms wmts";

void add_sources(const CPLXMLNode* parent, const fs::path& folder, int band,
                 std::vector<VrtSource>& sources) {
  const auto number = [&](const char* tag) {
    const char* text = CPLGetXMLValue(parent, tag, nullptr);
    return text == nullptr ? std::nullopt : std::optional(CPLAtof(text));
  };
  const bool raw = EQUAL(CPLGetXMLValue(parent, "subClass", ""), "VRTRawRasterBand");
  int bands = 0;
  for (const CPLXMLNode* node = parent->psChild; node != nullptr; node = node->psNext) {
    if (node->eType != CXT_Element) continue;
    const std::string tag = squeeze(node->pszValue);
    if (tag == "srcsql") sources.emplace_back();
    if (is_among(tag, "sourcefilename sourcedataset srcdatasource")) {
      const bool beside = CPLTestBool(CPLGetXMLValue(node, "relativeToVRT", raw ? "1" : "0"));
      sources.push_back({file_named(CPLGetXMLValue(node, "", ""), beside ? folder : fs::path()),
                         raw ? band : 0, number("ImageOffset").value_or(0), number("PixelOffset"),
                         number("LineOffset"), number("DstRect.xSize")});
    }
    add_sources(node, folder, tag == "vrtrasterband" ? ++bands : 0, sources);
  }
}

class InputWalk {
 public:
  InputFiles found;

  void add(const std::string& name) {
    const std::string file = file_named(name);
    const fs::path path = native_path(file);
    std::error_code error;
    if (!seen_.insert(fs::weakly_canonical(fs::absolute(path, error).parent_path(), error) / path.filename())
             .second)
      return;
    add_with_companions(path);
    // Opening a pipe would use it up.
    if (file.starts_with("/vsi") ? !add_archive(file) : !fs::exists(path, error) || is_stream(path)) {
      found.complete = false;
      return;
    }
    if (fs::is_directory(path, error)) add_folder(path);
    // An array of a Zarr store, or a table of a geodatabase, needs the others.
    for (fs::path above = path.parent_path(); above.has_relative_path(); above = above.parent_path()) {
      if (is_among(extension_of(utf8_path(above)), "zarr gdb")) add(utf8_path(above));
    }
    const GDALDatasetUniquePtr dataset = try_open(file, GDAL_OF_RASTER | GDAL_OF_VECTOR);
    const std::string driver = dataset ? squeeze(dataset->GetDriverName()) : extension_of(file);
    if (is_among(driver, kIndirectDrivers)) found.complete = false;
    if (driver.ends_with("vrt")) {
      for (const VrtSource& source : vrt_sources(file)) {
        if (source.file.empty())
          found.complete = false;
        else
          add(source.file);
      }
    }
    const CPLStringList parts(dataset ? dataset->GetFileList() : nullptr);
    for (int i = 0; i < parts.size(); ++i) {
      const fs::path part = native_path(parts[i]);
      fs::is_regular_file(part, error) && extension_of(parts[i]) != "vrt" ? add_with_companions(part)
                                                                          : add(parts[i]);
    }
  }

 private:
  bool add_file(const fs::path& path) {
    std::error_code ignored;
    if (!found.files.contains(path) && fs::is_regular_file(path, ignored)) found.files.insert(path);
    return found.files.contains(path);
  }

  void add_with_companions(const fs::path& path) {
    for (const fs::path& sidecar : with_sidecars(path)) add_file(sidecar);
    add_file(fs::path(path) += ".qml");
    for (const char* extension : {"qml", "prj"}) add_file(fs::path(path).replace_extension(extension));
  }

  void add_folder(const fs::path& folder) {
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
      if (!add_file(*entry) && entry->is_symlink(error)) add(utf8_path(*entry));
    }
    if (error) found.complete = false;
  }

  /// An archive stands for its members. False where the name leads to none on this machine.
  bool add_archive(const std::string& name) {
    const std::size_t slash = name.find('/', 1);
    if (slash == std::string::npos) return false;
    std::string inner = name.substr(slash + 1);
    std::erase_if(inner, [](char c) { return c == '{' || c == '}'; });
    if (inner.starts_with("vsi")) inner.insert(0, "/");
    fs::path archive = native_path(inner);
    while (archive.has_relative_path() && !add_file(archive)) archive = archive.parent_path();
    return (archive.has_relative_path() || (inner.starts_with("/vsi") && add_archive(inner))) &&
           is_among(name.substr(1, slash - 1), "vsizip vsigzip vsitar vsi7z vsirar");
  }

  std::set<fs::path> seen_;
};

}  // namespace

std::string file_named(const std::string& name, const fs::path& folder) {
  std::error_code ignored;
  const auto placed = [&](const std::string& file) {
    return file.starts_with("/vsi") ? file : utf8_path(folder / native_path(file));
  };
  const auto is_found = [&](const std::string& file) {
    return file.starts_with("/vsi") || (!file.empty() && fs::exists(native_path(placed(file)), ignored));
  };
  if (is_found(name)) return placed(name);
  const std::string driver = squeeze(name.substr(0, name.find(':')));
  if (driver == "vrt" && name.size() > 6) return file_named(name.substr(6, name.find('?') - 6), folder);
  if (is_among(driver, kIndirectDrivers) || name.find("tp://") != std::string::npos ||
      name.find("tps://") != std::string::npos)
    return name;
  // A path may hold colons itself, so the longest run of fields wins. Only the first may be a folder:
  // a later one, such as /data, names an array.
  const char mark = name.find(":\"") == std::string::npos ? ':' : '"';
  for (std::size_t start = name.find(mark); start < name.size(); start = name.find(mark, start + 1)) {
    for (std::size_t end = name.size(); end > start; end = name.rfind(mark, end - 1)) {
      const std::string file = name.substr(start + 1, end - start - 1);
      if (is_found(file) &&
          (start == name.find(mark) || !fs::is_directory(native_path(placed(file)), ignored)))
        return placed(file);
    }
  }
  return placed(name);
}

std::vector<VrtSource> vrt_sources(const std::string& vrt) {
  std::error_code error;
  const fs::path path = native_path(vrt);
  const fs::path real = fs::is_symlink(path, error) ? fs::canonical(path, error) : path;
  const CPLXMLTreeCloser tree(CPLParseXMLFile(vrt.c_str()));
  std::vector<VrtSource> sources;
  for (const CPLXMLNode* node = tree.get(); node != nullptr; node = node->psNext)
    add_sources(node, real.parent_path(), 0, sources);
  return sources;
}

bool is_stream(fs::path path) {
  std::error_code ignored;
  if (fs::is_other(fs::status(path, ignored))) return true;
  // /dev/stdout leads through a folder of descriptors, to a regular file where the shell redirects it.
  for (int links = 0; links < 40; ++links) {
    const fs::path folder = fs::weakly_canonical(fs::absolute(path, ignored).parent_path(), ignored);
    if (folder == "/dev/fd" || (utf8_path(folder).starts_with("/proc/") && folder.filename() == "fd"))
      return true;
    if (!fs::is_symlink(path, ignored)) break;
    path = folder / fs::read_symlink(path, ignored);
  }
  return false;
}

std::vector<fs::path> with_sidecars(const fs::path& path) {
  std::vector<fs::path> files{path};
  for (const char* suffix : {".aux.xml", ".ovr", ".msk", ".vat.dbf", "-wal", "-shm", "-journal"}) {
    files.push_back(fs::path(path) += suffix);
  }
  if (extension_of(utf8_path(path)) != "shp") return files;
  for (const char* extension : {"shp", "shx", "dbf", "prj", "cpg", "qpj", "qix", "sbn", "sbx", "shp.xml",
                                "SHP", "SHX", "DBF", "PRJ", "CPG"}) {
    if (const auto part = fs::path(path).replace_extension(extension); part != path) files.push_back(part);
  }
  return files;
}

InputFiles files_of(const std::string& input) {
  const GdalScope scope;
  InputWalk walk;
  walk.add(input);
  return std::move(walk.found);
}

}  // namespace mapacc
