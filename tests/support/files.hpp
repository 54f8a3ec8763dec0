#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <string_view>

namespace mapacc::test {

/// A new folder that goes away with all that is in it.
class TempFolder {
 public:
  TempFolder() {
    std::random_device random;
    do {
      folder_ = std::filesystem::temp_directory_path() / ("mapacc-test-" + std::to_string(random()));
    } while (!std::filesystem::create_directory(folder_));
  }
  ~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  [[nodiscard]] std::string path(std::string_view name) const { return (folder_ / name).string(); }

  /// Gives the file's path.
  std::string write(std::string_view name, std::string_view content) const {  // NOLINT(*-use-nodiscard)
    std::ofstream(folder_ / name, std::ios::binary) << content;
    return path(name);
  }

  [[nodiscard]] std::string read(std::string_view name) const {
    std::ostringstream content;
    content << std::ifstream(folder_ / name, std::ios::binary).rdbuf();
    return content.str();
  }

  [[nodiscard]] std::set<std::string> names() const {
    std::set<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(folder_))
      found.insert(entry.path().filename().string());
    return found;
  }

 private:
  std::filesystem::path folder_;
};

/// A file of the real data that MAPACC_TEST_DATA leads to; empty where that is not set.
inline std::string real_data(std::string_view name) {
  const char* folder = std::getenv("MAPACC_TEST_DATA");
  return folder == nullptr || *folder == '\0' ? "" : (std::filesystem::path(folder) / name).string();
}

}  // namespace mapacc::test
