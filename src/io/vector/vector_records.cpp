#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include <ogrsf_frmts.h>

#include "base/message.hpp"
#include "io/files/gdal.hpp"
#include "io/vector/records.hpp"
#include "io/vector/vector_layers.hpp"
#include "io/vector/whole_layer.hpp"

namespace mapacc {
namespace {

/// The fields of all folders, and last one for the folder's name.
OGRFeatureDefn* folder_fields(std::span<OGRLayer* const> folders) {
  auto all = std::make_unique<OGRFeatureDefn>();
  for (OGRLayer* folder : folders) {
    for (int i = 0; i < folder->GetLayerDefn()->GetFieldCount(); ++i) {
      const OGRFieldDefn& field = *folder->GetLayerDefn()->GetFieldDefn(i);
      const int known = all->GetFieldIndex(field.GetNameRef());
      if (known < 0) {
        OGRFieldDefn copy(field.GetNameRef(), field.GetType());
        all->AddFieldDefn(&copy);
      } else if (all->GetFieldDefn(known)->GetType() != field.GetType()) {
        all->GetFieldDefn(known)->SetType(OFTString);
      }
    }
  }
  OGRFieldDefn name(all->GetFieldIndex("folder") < 0 ? "folder" : "kml_folder", OFTString);
  all->AddFieldDefn(&name);
  return all.release();
}

/// GeoPackage has two stand-ins for no CRS, "Undefined geographic SRS" and "Undefined Cartesian SRS".
bool is_defined(const OGRSpatialReference* crs) {
  return crs != nullptr && !crs->IsEmpty() &&
         (crs->GetName() == nullptr || !fold(crs->GetName()).starts_with("undefined"));
}

class VectorRecords final : public Records {
 public:
  VectorRecords(const std::string& path, const ReadingRules& rules, Geometry geometry)
      : Records(path, rules), rules_(rules), source_(open_layers(path, rules)), geometry_(geometry) {
    if (geometry == Geometry::kNeeded && layer().GetGeomType() == wkbNone) {
      fail(
          "{}: the layer {} has no geometry. Give points or polygons, or save it as CSV with coordinate "
          "columns.",
          path, in_quotes(layer().GetName()));
    }
    set_fields(source_.are_folders ? folder_fields(source_.layers) : layer().GetLayerDefn());
    if (!crs_ && geometry == Geometry::kNeeded) read_crs();
    compile_where(rules.where);
  }

  const OGRFeature* next() override {
    if (!std::exchange(started_, true)) ignore_unwanted_fields();
    while (!read_feature()) {
      if (!is_part_) check_count();
      if (current_ + 1 == source_.layers.size()) return nullptr;
      ++current_;
    }
    ++count_;
    if (source_.are_folders) add_folder();
    return feature_.get();
  }

  std::vector<Opener> split(int parts) override {
    constexpr GIntBig kFeaturesPerPart = 10'000;
    const bool has_ids = driver() == "GPKG" && *layer().GetFIDColumn() != '\0';
    if ((!has_ids && driver() != "ESRI Shapefile") || layer().TestCapability(OLCFastFeatureCount) == 0 ||
        is_view(*source_.dataset, layer())) {
      return {};
    }
    const GIntBig features = layer().GetFeatureCount();
    parts = static_cast<int>(std::min<GIntBig>(parts, features / kFeaturesPerPart));
    std::vector<Opener> openers;
    for (int i = 0; i < parts && parts > 1; ++i) {
      // The outer parts are open-ended, so that nothing rests on the count or on where the ids start.
      const GIntBig first = i > 0 ? features * i / parts : std::numeric_limits<GIntBig>::min();
      const GIntBig last =
          i + 1 < parts ? features * (i + 1) / parts - 1 : std::numeric_limits<GIntBig>::max();
      openers.emplace_back([this, first, last] {
        auto reader = std::make_unique<VectorRecords>(path_, rules_, geometry_);
        reader->wanted_ = wanted_;
        reader->keep_ids(first, last);
        return reader;
      });
    }
    return openers;
  }

  void check_parts(std::span<const std::unique_ptr<Records>> parts) override {
    for (const auto& part : parts) count_ += dynamic_cast<const VectorRecords&>(*part).count_;
    check_count();
  }

  [[nodiscard]] std::string place() const override {
    const std::string feature = fmt::format("feature {}", feature_ ? feature_->GetFID() : count_);
    return source_.layers.size() == 1 ? feature
                                      : fmt::format("{} of {}", feature, in_quotes(layer().GetName()));
  }

  [[nodiscard]] Legend domain(int field) const override {
    const OGRFieldDomain* domain =
        source_.dataset->GetFieldDomain(fields().GetFieldDefn(field)->GetDomainName());
    if (domain == nullptr || domain->GetDomainType() != OFDT_CODED) return {};
    Legend legend;
    for (const auto* item = static_cast<const OGRCodedFieldDomain*>(domain)->GetEnumeration();
         item->pszCode != nullptr; ++item) {
      const auto code = parse_code(item->pszCode);
      if (code && item->pszValue != nullptr && parse_code(item->pszValue) != code) {
        legend[*code].name = trim(item->pszValue);
      }
    }
    return legend;
  }

  [[nodiscard]] std::string style() const override {
    OGRLayer* styles = driver() == "GPKG" ? source_.dataset->GetLayerByName("layer_styles") : nullptr;
    if (styles == nullptr) return {};
    for (const OGRFeatureUniquePtr& row : *styles) {
      if (EQUAL(row->GetFieldAsString("f_table_name"), layer().GetName()) &&
          row->GetFieldAsInteger("useAsDefault") != 0)
        return row->GetFieldAsString("styleQML");
    }
    return {};
  }

 private:
  [[nodiscard]] OGRLayer& layer() const { return *source_.layers[current_]; }

  [[nodiscard]] std::string_view driver() const { return source_.dataset->GetDriverName(); }

  void read_crs() {
    if (is_defined(layer().GetSpatialRef())) crs_ = *layer().GetSpatialRef();
    if (layer().GetSpatialRef() != nullptr && !layer().GetSpatialRef()->IsEmpty()) return;
    if (const auto prj = prj_file(*source_.dataset, layer()))
      fail("{}: cannot be read as a CRS. Replace it, or name the CRS with <<reference-crs>>.", *prj);
  }

  /// Only a shapefile is sure to give its features in order of id: SQLite may follow any index.
  void keep_ids(GIntBig first, GIntBig last) {
    ignore_unwanted_fields();
    started_ = is_part_ = true;
    OGRErr status = OGRERR_NONE;
    if (driver() == "GPKG") {
      status = layer().SetAttributeFilter(
          fmt::format("{} BETWEEN {} AND {}", sql_name(layer().GetFIDColumn()), first, last).c_str());
    } else {
      status = layer().SetNextByIndex(std::max<GIntBig>(first, 0));
      last_id_ = last;
    }
    if (status != OGRERR_NONE) throw_damaged(gdal_message());
  }

  void ignore_unwanted_fields() {
    // The order of a view depends on the columns asked for, and an error layer reads it a second time.
    if (source_.are_folders || is_view(*source_.dataset, layer())) return;
    std::vector<const char*> ignored;
    for (int field = 0; field < fields().GetFieldCount(); ++field) {
      // GDAL finds a field by its name in any case, and would take "CLASS" for "class".
      const char* name = fields().GetFieldDefn(field)->GetNameRef();
      if (!wanted_[field] && fields().GetFieldIndex(name) == field) ignored.push_back(name);
    }
    if (geometry_ == Geometry::kNotNeeded && !where_) ignored.push_back("OGR_GEOMETRY");
    ignored.push_back(nullptr);
    layer().SetIgnoredFields(ignored.data());
  }

  /// Drivers report damage only through the error state, and then end early or give an empty feature.
  bool read_feature() {
    feature_.reset();
    CPLErrorReset();
    feature_.reset(layer().GetNextFeature());
    if (CPLGetLastErrorType() >= CE_Failure) throw_damaged(gdal_message());
    return feature_ != nullptr && feature_->GetFID() <= last_id_;
  }

  /// A FlatGeobuf file that is cut between two features ends without an error.
  void check_count() const {
    if (const auto expected = larger_count(*source_.dataset, layer(), count_))
      throw_damaged(fmt::format("it should have {}", *expected));
  }

  [[noreturn]] void throw_damaged(const std::string& reason) const {
    fail("{}: is damaged or cut short{} ({}). Copy or export it again.", path_,
         is_part_ ? "" : fmt::format(" after {} features", count_), reason);
  }

  void add_folder() {
    auto merged = std::make_unique<OGRFeature>(fields_.get());
    merged->SetFrom(feature_.get());
    merged->SetFID(feature_->GetFID());
    const std::string name = layer().GetName();  // GDAL calls a second folder of one name "forest (#2)".
    merged->SetField(fields().GetFieldCount() - 1, name.substr(0, name.rfind(" (#")).c_str());
    feature_ = std::move(merged);
  }

  ReadingRules rules_;
  VectorLayers source_;
  Geometry geometry_;
  std::size_t current_ = 0;
  GIntBig count_ = 0;
  GIntBig last_id_ = std::numeric_limits<GIntBig>::max();
  bool started_ = false, is_part_ = false;
};

}  // namespace

std::unique_ptr<Records> open_vector_records(const std::string& path, const ReadingRules& rules,
                                             Geometry geometry) {
  return std::make_unique<VectorRecords>(path, rules, geometry);
}

}  // namespace mapacc
