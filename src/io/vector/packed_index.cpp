// SQLite keeps an R-tree in three plain tables, whose layout is part of its file format: ext/rtree/rtree.c
// has it.

#include "io/vector/packed_index.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <span>
#include <string>

#include <ogrsf_frmts.h>

#include "base/message.hpp"
#include "io/vector/whole_layer.hpp"

namespace mapacc {
namespace {

using IndexEntry = PackedIndex::Entry;

constexpr std::size_t kNodeHeadBytes = 4, kNodeEntryBytes = 24;
constexpr std::uint32_t kRootNode = 1;

/// The nearest float on that side.
float rounded_towards(double value, float side) {
  const auto nearest = static_cast<float>(std::clamp<double>(value, -FLT_MAX, FLT_MAX));
  return (side > 0 ? nearest < value : nearest > value) ? std::nextafter(nearest, side) : nearest;
}

/// The first column of what a statement gives.
std::vector<std::string> run_sql(GDALDataset& package, const std::string& statement) {
  std::vector<std::string> texts;
  OGRLayer* const rows = package.ExecuteSQL(statement.c_str(), nullptr, nullptr);
  if (rows == nullptr) return texts;
  for (const OGRFeatureUniquePtr& row : *rows) texts.emplace_back(row->GetFieldAsString(0));
  package.ReleaseResultSet(rows);
  return texts;
}

/// The statements that declare the layer's index and keep it up to date, from an empty twin that GDAL
/// indexes.
std::vector<std::string> index_statements(GDALDataset& package, OGRLayer& layer) {
  const std::string path = fmt::format("/vsimem/mapacc-{}.gpkg", fmt::ptr(&layer));
  GDALDatasetUniquePtr twin(package.GetDriver()->Create(path.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
  OGRLayer* const empty = twin ? twin->CreateLayer(layer.GetName(), nullptr, wkbPoint, nullptr) : nullptr;
  std::vector<std::string> statements;
  if (empty != nullptr && empty->SyncToDisk() == OGRERR_NONE) {
    statements =
        run_sql(*twin, R"(SELECT replace(sql, 'CREATE TABLE', 'CREATE TABLE IF NOT EXISTS') FROM sqlite_master
WHERE name = 'gpkg_extensions' OR (name LIKE 'rtree%' AND (type = 'trigger' OR sql LIKE 'CREATE VIRTUAL%'))
UNION ALL
SELECT printf('INSERT INTO gpkg_extensions VALUES (%Q, %Q, %Q, %Q, %Q)', table_name, column_name, extension_name,
              definition, scope) FROM gpkg_extensions WHERE extension_name = 'gpkg_rtree_index')");
  }
  twin.reset();
  VSIUnlink(path.c_str());
  return statements;
}

bool succeeds(GDALDataset& package, const std::string& statement) {
  run_sql(package, statement);
  return CPLGetLastErrorType() < CE_Failure;
}

/// Fills a table with the node that holds each id from `first` on; 0 stands for none. The numbers go in as
/// one text, which SQLite takes apart faster than it parses as many rows.
bool write_holders(GDALDataset& package, const std::string& table, std::int64_t first,
                   std::span<const std::uint32_t> holders) {
  constexpr std::size_t kAtOnce = 4096;
  for (std::size_t done = 0; done < holders.size(); done += kAtOnce) {
    const auto some = holders.subspan(done, std::min(kAtOnce, holders.size() - done));
    if (!succeeds(package,
                  fmt::format("INSERT INTO {} SELECT {} + key, value FROM json_each('[{}]') WHERE value",
                              sql_name(table.c_str()), first + done, fmt::join(some, ","))))
      return false;
  }
  return true;
}

/// As a literal of SQL. Only the root tells the depth.
std::string node_blob(std::span<const IndexEntry> entries, int depth, std::size_t bytes) {
  std::string blob = "X'" + std::string(2 * bytes, '0') + '\'';
  char* next = &blob[2];
  const auto add = [&](std::uint64_t number, int digits) {
    while (digits-- > 0) *next++ = "0123456789abcdef"[(number >> (4 * digits)) & 15];
  };
  add(depth, 4);
  add(entries.size(), 4);
  for (const auto& [id, box] : entries) {
    add(id, 16);
    for (const float side : box) add(std::bit_cast<std::uint32_t>(side), 8);
  }
  return blob;
}

/// Into upright slices, and each of those upwards, so that neighbours share a node (Leutenegger et al. 1997).
void sort_into_tiles(std::span<IndexEntry> entries, std::size_t in_node) {
  const auto middle = [](std::size_t axis) {
    return [axis](const IndexEntry& entry) { return entry.box[2 * axis] / 2 + entry.box[2 * axis + 1] / 2; };
  };
  const std::size_t nodes = entries.size() / in_node + 1;
  const std::size_t in_slice = in_node * static_cast<std::size_t>(std::ceil(std::sqrt(nodes)));
  std::ranges::sort(entries, {}, middle(0));
  for (std::size_t first = 0; first < entries.size(); first += in_slice)
    std::ranges::sort(entries.subspan(first, std::min(in_slice, entries.size() - first)), {}, middle(1));
}

IndexEntry around(std::span<const IndexEntry> entries, std::int64_t node) {
  IndexEntry all{node, entries[0].box};
  for (const auto& [id, box] : entries) {
    all.box = {std::min(all.box[0], box[0]), std::max(all.box[1], box[1]), std::min(all.box[2], box[2]),
               std::max(all.box[3], box[3])};
  }
  return all;
}

}  // namespace

bool PackedIndex::gains(std::size_t features) {
  constexpr std::size_t kFewest = 5000;
  return GDAL_VERSION_NUM < GDAL_COMPUTE_VERSION(3, 8, 0) && features >= kFewest;
}

void PackedIndex::add(const OGRFeature& feature) {
  const OGRGeometry* geometry = feature.GetGeometryRef();
  if (geometry == nullptr || geometry->IsEmpty() != 0) return;
  OGREnvelope box;
  geometry->getEnvelope(&box);
  if (!(box.MinX <= box.MaxX && box.MinY <= box.MaxY)) return;
  entries_.push_back({feature.GetFID(),
                      {rounded_towards(box.MinX, -FLT_MAX), rounded_towards(box.MaxX, FLT_MAX),
                       rounded_towards(box.MinY, -FLT_MAX), rounded_towards(box.MaxY, FLT_MAX)}});
}

bool PackedIndex::write(GDALDataset& package, OGRLayer& layer) && {
  for (const std::string& statement : index_statements(package, layer)) {
    if (!succeeds(package, statement)) return false;
  }
  const std::string index = fmt::format("rtree_{}_{}", layer.GetName(), layer.GetGeometryColumn());
  const std::string nodes = sql_name((index + "_node").c_str());
  const std::vector<std::string> root = run_sql(package, "SELECT length(data) FROM " + nodes);
  if (root.size() != 1) return false;
  const std::size_t bytes = std::stoul(root[0]), in_node = (bytes - kNodeHeadBytes) / kNodeEntryBytes;

  std::vector<IndexEntry> level = std::move(entries_);
  std::uint32_t last_node = kRootNode;
  for (int depth = 0; !level.empty(); ++depth) {
    const bool is_root = level.size() <= in_node;
    sort_into_tiles(level, in_node);
    std::vector<IndexEntry> above;
    const auto [lowest, highest] = std::ranges::minmax(level, {}, &IndexEntry::id);
    std::vector<std::uint32_t> holders(highest.id - lowest.id + 1);
    for (std::size_t first = 0; first < level.size(); first += in_node) {
      const auto own = std::span(level).subspan(first, std::min(in_node, level.size() - first));
      const std::uint32_t node = is_root ? kRootNode : ++last_node;
      const std::string blob = node_blob(own, is_root ? depth : 0, bytes);
      // GDAL searches all of a statement for these very words, unless it starts with them.
      const char* const verb = is_root ? "REPLACE INTO" : "INSERT INTO";
      if (!succeeds(package, fmt::format("{} {} VALUES ({}, {})", verb, nodes, node, blob))) return false;
      for (const IndexEntry& entry : own) holders[entry.id - lowest.id] = node;
      if (!is_root) above.push_back(around(own, node));
    }
    if (!write_holders(package, index + (depth == 0 ? "_rowid" : "_parent"), lowest.id, holders))
      return false;
    level = std::move(above);
  }
  return true;
}

}  // namespace mapacc
