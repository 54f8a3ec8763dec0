#pragma once

#include <functional>
#include <memory>

#include <fmt/format.h>
#include <ogr_feature.h>
#include <ogrsf_frmts.h>

#include "io/vector/condition.hpp"
#include "mapacc/model/input.hpp"
#include "options/settings.hpp"

namespace mapacc {

/// The field that the records of several files gain, with the path of each one's file.
inline constexpr std::string_view kFileField = ":file";

/// The features of a vector layer or the rows of a table, read once from first to last.
/// A row has a point for its geometry where geometry was asked for.
class Records {
 public:
  virtual ~Records() = default;

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const OGRFeatureDefn& fields() const { return *fields_; }
  [[nodiscard]] std::vector<std::string> field_names() const;
  /// In traditional GIS order (x is easting or longitude); null where unknown. The rules override the file.
  [[nodiscard]] const OGRSpatialReference* crs() const { return crs_ ? &*crs_ : nullptr; }

  /// Valid until the next call; null at the end. Throws where the file is damaged.
  /// It is there for its geometry: fields are read with text() and number().
  virtual const OGRFeature* next() = 0;
  /// Hands the current record's geometry to the caller.
  virtual OGRGeometry* take_geometry() { return feature_->StealGeometry(); }
  /// Whether the current record meets the rules' condition.
  [[nodiscard]] virtual bool selected() { return !where_ || where_->holds(*feature_, *this); }
  /// A field of the current record, as trimmed UTF-8; empty for NULL. Valid until the next call.
  /// Only the fields that choose_field() or find_field() gave are read from the file.
  virtual std::string_view text(int field);
  /// The same as a number; none where it is empty. Throws where it is something else.
  virtual std::optional<double> number(int field);
  /// "row 12" or "feature 7": the current record, for messages.
  [[nodiscard]] virtual std::string place() const = 0;

  /// The position of the field called `name`, in any letter case, as given to `option` ("<<field>>").
  /// Where `name` is empty, that of the only field with one of the `usual` names, which is noted in
  /// `warnings`. Otherwise throws, listing the fields with example values. To be called before next().
  int choose_field(const std::string& name, std::string_view option, std::span<const std::string_view> usual,
                   Warnings& warnings);
  /// The position of a field that may be missing, in any letter case. To be called before next().
  std::optional<int> find_field(std::string_view name);
  /// The same for the first there is of some names, which are squeezed and have a space between them.
  std::optional<int> find_usual_field(std::string_view names);
  /// That of kFileField, where there are several files.
  std::optional<int> file_field();

  /// Opens a reader in the thread that is to use it. Side by side in one thread's memory, the counts that
  /// GDAL changes for each feature would share lines of the processor's cache.
  using Opener = std::function<std::unique_ptr<Records>()>;
  /// Up to `parts` readers that give these records between them, in order, each for a thread of its own.
  /// None where the format cannot be entered in the middle, or is too short to gain. In place of next().
  virtual std::vector<Opener> split(int /*parts*/) { return {}; }
  /// Once those have been read. Throws where they gave fewer records than the layer has.
  virtual void check_parts(std::span<const std::unique_ptr<Records>> /*parts*/) {}
  /// The names that a field's coded domain gives its values; empty where it has none.
  [[nodiscard]] virtual Legend domain(int /*field*/) const { return {}; }
  /// The default QGIS style that the file keeps for the layer; empty where it has none.
  [[nodiscard]] virtual std::string style() const { return {}; }

 protected:
  Records(std::string path, const ReadingRules& rules);
  /// Shares the definition, by its reference count.
  void set_fields(OGRFeatureDefn* fields);
  void compile_where(const std::string& where);
  /// Throws where some of the files lack a field that `option` takes.
  virtual void require_throughout(int /*field*/, std::string_view /*option*/) const {}
  /// "id (1, 2, 3), class (forest, water)". It reads records, so only an error may follow.
  std::string list_fields();

  struct ReleaseFields {
    void operator()(OGRFeatureDefn* fields) const { fields->Release(); }
  };
  std::string path_;
  std::unique_ptr<OGRFeatureDefn, ReleaseFields> fields_;
  std::vector<bool> wanted_;  ///< By field.
  std::optional<OGRSpatialReference> crs_;
  std::optional<Condition> where_;
  std::unique_ptr<OGRFeature> feature_;  ///< The current record.

 private:
  [[nodiscard]] bool is_null(int field) const;
  [[nodiscard]] std::string_view checked_text(int field) const;
  template <class Number>
  std::string_view print(Number value) {
    printed_.clear();
    fmt::format_to(std::back_inserter(printed_), "{}", value + 0);  // Adding 0 turns -0 into 0.
    return {printed_.data(), printed_.size()};
  }

  fmt::memory_buffer printed_;
};

enum class Geometry { kNeeded, kNotNeeded };

std::unique_ptr<Records> open_records(const Input& input, const ReadingRules& rules, Geometry geometry);

// The kinds that it chooses from.
std::unique_ptr<Records> open_table_records(const Input& input, const ReadingRules& rules, Geometry geometry);
std::unique_ptr<Records> open_vector_records(const std::string& path, const ReadingRules& rules,
                                             Geometry geometry);
std::unique_ptr<Records> open_joined_records(const Input& input, const ReadingRules& rules,
                                             Geometry geometry);
std::unique_ptr<Records> open_memory_records(const FeatureTable& table, const ReadingRules& rules,
                                             Geometry geometry);

}  // namespace mapacc
