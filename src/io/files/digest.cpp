#include "io/files/digest.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/ranges.h>
#include <xxhash.h>

#include "base/words.hpp"
#include "io/files/input_files.hpp"
#include "io/files/text_file.hpp"

namespace mapacc {
namespace {

namespace fs = std::filesystem;

/// Of a larger file, so many evenly spread mebibytes are read: every tile of a product digests the reference.
constexpr std::uintmax_t kMebibytesDigested = 256;

std::string hex_digits(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::optional<std::string> file_digest(const fs::path& file, bool with_time) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  std::ifstream in(file, std::ios::binary);
  if (error || !in) return std::nullopt;
  const bool whole = size <= kMebibytesDigested * kMebibyte;
  const std::uintmax_t step = whole ? kMebibyte : (size - kMebibyte) / (kMebibytesDigested - 1);
  std::string digests = std::to_string(size);
  std::string piece;
  for (std::uintmax_t i = 0; i < kMebibytesDigested && i * step < size; ++i) {
    piece.resize(std::min<std::uintmax_t>(kMebibyte, size - i * step));
    in.seekg(static_cast<std::streamoff>(i * step));
    if (!in.read(piece.data(), static_cast<std::streamsize>(piece.size()))) return std::nullopt;
    digests += text_digest(piece);
  }
  if (with_time && !whole)
    digests +=
        std::to_string(static_cast<long long>(fs::last_write_time(file, error).time_since_epoch().count()));
  return text_digest(digests);
}

std::string features_digest(const FeatureTable& table) {
  std::string digest = text_digest(table.crs);
  const auto add = [&](std::string_view text) { digest = text_digest(digest.append(text)); };
  add({reinterpret_cast<const char*>(table.points.data()), std::span(table.points).size_bytes()});
  std::ranges::for_each(table.geometries, add);
  for (const FeatureTable::Field& field : table.fields) {
    add(field.name);
    for (std::size_t row = 0; row < field.size(); ++row) add(field.text(row));
  }
  return digest;
}

std::string raster_digest(const RasterSource& source) {
  constexpr int kRowsDigested = 256;
  const RasterInfo& info = source.info();
  std::string digest =
      fmt::format("{} {} {} {} {}", info.width, info.height, info.crs, info.nodata.value_or(0.5),
                  fmt::join(info.transform.value_or(std::array<double, 6>()), " "));
  std::vector<std::byte> row(info.width * (bytes_per_pixel(info.type) + 1));
  for (int y = 0; y < info.height; y += (info.height - 1) / kRowsDigested + 1) {
    std::ranges::fill(row, std::byte{1});
    source.read(0, 0, y, info.width, 1, row.data() + info.width);
    if (info.masked) source.mask(0, 0, y, info.width, 1, row.data());
    digest += hex_digits(XXH3_128bits(row.data(), row.size()));
  }
  return text_digest(digest);
}

}  // namespace

std::string text_digest(std::string_view text) {
  return hex_digits(XXH3_128bits(text.data(), text.size()));
}

std::optional<std::string> state_digest(const Input& input) {
  if (input.features != nullptr) return features_digest(*input.features);
  if (!input.is_file()) return std::nullopt;
  const auto [files, complete] = files_of(input.name);
  if (!complete) return std::nullopt;
  std::string digests;
  for (const fs::path& file : files) {
    const std::optional<std::string> digest = file_digest(file, true);
    if (!digest) return std::nullopt;
    digests += utf8_path(file) + *digest;
  }
  return digests.empty() ? std::nullopt : std::optional(text_digest(digests));
}

std::string content_digest(const Input& input) {
  if (input.features != nullptr) return features_digest(*input.features);
  if (input.raster != nullptr) return raster_digest(*input.raster);
  std::set<std::string> digests;
  for (const fs::path& file : files_of(input.name).files) {
    const std::string name = utf8_path(file);
    const bool incidental = is_among(extension_of(name), "xml ovr qml qix sbn sbx") ||
                            name.ends_with("-shm") || name.ends_with("-wal") || name.ends_with("-journal");
    if ((!incidental || name == input.name) && !is_stream(file))
      digests.insert(file_digest(file, false).value_or(name));
  }
  std::string all = digests.empty() ? input.name : "";
  for (const std::string& digest : digests) all += digest;
  return text_digest(all);
}

}  // namespace mapacc
