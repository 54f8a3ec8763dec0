#include <array>
#include <cmath>
#include <memory>
#include <variant>

#include <ogrsf_frmts.h>

#include "base/message.hpp"
#include "io/crs/crs.hpp"
#include "io/vector/records.hpp"

namespace mapacc {
namespace {

class MemoryRecords final : public Records {
 public:
  MemoryRecords(const FeatureTable& table, const ReadingRules& rules, Geometry geometry)
      : Records(table.name, rules), table_(table), geometry_(geometry), size_(table.size()) {
    constexpr std::array kTypes{OFTReal, OFTInteger64, OFTString, OFTString};
    auto fields = std::make_unique<OGRFeatureDefn>();
    for (const auto& [name, values] : table.fields) {
      OGRFieldDefn field(name.c_str(), kTypes[values.index()]);
      fields->AddFieldDefn(&field);
    }
    set_fields(fields.release());
    feature_ = std::make_unique<OGRFeature>(fields_.get());
    if (!crs_ && !table.crs.empty()) crs_ = parse_crs(table.crs, table.name);
    compile_where(rules.where);
  }

  const OGRFeature* next() override {
    if (next_ == size_) return nullptr;
    feature_->SetFID(static_cast<GIntBig>(next_));
    for (int field = 0; field < fields().GetFieldCount(); ++field) {
      if (wanted_[field])
        std::visit([&](const auto& column) { set(field, column[next_]); }, table_.fields[field].values);
    }
    if (geometry_ == Geometry::kNeeded) feature_->SetGeometryDirectly(read_geometry());
    ++next_;
    return feature_.get();
  }

  [[nodiscard]] std::string place() const override { return fmt::format("feature {}", feature_->GetFID()); }

 private:
  void set(int field, double value) {
    std::isnan(value) ? feature_->SetFieldNull(field) : feature_->SetField(field, value);
  }
  void set(int field, std::int64_t value) { feature_->SetField(field, static_cast<GIntBig>(value)); }
  void set(int field, std::string_view value) {
    value.empty() ? feature_->SetFieldNull(field) : feature_->SetField(field, std::string(value).c_str());
  }

  [[nodiscard]] OGRGeometry* read_geometry() const {
    if (!table_.points.empty()) return new OGRPoint(table_.points[next_][0], table_.points[next_][1]);
    const std::string& stored = table_.geometries[next_];
    if (stored.empty()) return nullptr;
    OGRGeometry* geometry = nullptr;
    const bool binary = stored[0] == wkbXDR || stored[0] == wkbNDR;
    const OGRErr status =
        binary ? OGRGeometryFactory::createFromWkb(stored.data(), nullptr, &geometry, stored.size())
               : OGRGeometryFactory::createFromWkt(stored.c_str(), nullptr, &geometry);
    if (status != OGRERR_NONE) fail("{}: {} is neither WKB nor WKT. Correct it.", path_, place());
    return geometry;
  }

  const FeatureTable& table_;
  Geometry geometry_;
  std::size_t size_, next_ = 0;
};

}  // namespace

std::unique_ptr<Records> open_memory_records(const FeatureTable& table, const ReadingRules& rules,
                                             Geometry geometry) {
  return std::make_unique<MemoryRecords>(table, rules, geometry);
}

}  // namespace mapacc
