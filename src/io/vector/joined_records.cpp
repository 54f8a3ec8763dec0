// The records of several files, one file after the other, with their fields matched by name.

#include <algorithm>
#include <filesystem>

#include "base/message.hpp"
#include "base/words.hpp"
#include "io/crs/crs.hpp"
#include "io/vector/records.hpp"
#include "mapacc/model/paths.hpp"
#include "mapacc/model/text.hpp"

namespace mapacc {
namespace {

void require_each_file_once(std::span<const Input> files) {
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (const Input& earlier : files.first(i)) {
      std::error_code unknown;
      if (earlier.name == files[i].name ||
          std::filesystem::equivalent(native_path(earlier.name), native_path(files[i].name), unknown))
        fail_usage("{}: is given twice, and would count twice. Give each file once.", files[i].name);
    }
  }
}

class JoinedRecords final : public Records {
 public:
  JoinedRecords(const Input& input, const ReadingRules& rules, Geometry geometry)
      : Records(input.name, rules) {
    require_each_file_once(input.parts);
    auto fields = std::make_unique<OGRFeatureDefn>();
    for (const Input& file : input.parts) add_file(open_records(file, rules, geometry), *fields);
    file_field_ = fields->GetFieldCount();
    OGRFieldDefn file_field(std::string(kFileField).c_str(), OFTString);
    fields->AddFieldDefn(&file_field);
    set_fields(fields.release());
    if (geometry == Geometry::kNeeded) settle_crs();
  }

  const OGRFeature* next() override {
    if (!std::exchange(started_, true)) pass_on_wanted_fields();
    for (; current_ < files_.size(); ++current_) {
      if (const OGRFeature* record = records().next()) return record;
    }
    return nullptr;
  }

  OGRGeometry* take_geometry() override { return records().take_geometry(); }

  bool selected() override { return records().selected(); }

  std::string_view text(int field) override {
    if (field == file_field_) return records().path();
    const std::optional<int> own = files_[current_].own(field);
    return own ? records().text(*own) : std::string_view();
  }

  std::optional<double> number(int field) override {
    const std::optional<int> own = files_[current_].own(field);
    return own ? records().number(*own) : std::nullopt;
  }

  [[nodiscard]] std::string place() const override {
    return fmt::format("{} of {}", records().place(), records().path());
  }

  [[nodiscard]] Legend domain(int field) const override {
    Legend all;
    for (const File& file : files_) {
      for (const auto& [code, entry] : file.own(field) ? file.records->domain(*file.own(field)) : Legend()) {
        const std::string& name = all.try_emplace(code, entry).first->second.name;
        if (class_key(name) == class_key(entry.name)) continue;
        fail("{}: calls the code {} {}, and an earlier file calls it {}. Give all files the same codes.",
             file.records->path(), code, in_quotes(entry.name), in_quotes(name));
      }
    }
    return all;
  }

 private:
  struct File {
    std::unique_ptr<Records> records;
    std::map<int, int> fields;  ///< Its own position for each of the whole's that it has.

    [[nodiscard]] std::optional<int> own(int field) const {
      const auto found = fields.find(field);
      return found == fields.end() ? std::nullopt : std::optional(found->second);
    }
  };

  [[nodiscard]] Records& records() const { return *files_[current_].records; }

  void add_file(std::unique_ptr<Records> opened, OGRFeatureDefn& all) {
    File& file = files_.emplace_back(File{std::move(opened)});
    for (const std::string& name : file.records->field_names()) {
      const auto fits = [&](int field) {
        return !file.own(field) && fold(all.GetFieldDefn(field)->GetNameRef()) == fold(name);
      };
      int field = 0;
      while (field < all.GetFieldCount() && !fits(field)) ++field;
      OGRFieldDefn definition(name.c_str(), OFTString);
      if (field == all.GetFieldCount()) all.AddFieldDefn(&definition);
      file.fields.emplace(field, static_cast<int>(file.fields.size()));
    }
  }

  void settle_crs() {
    const Records& first = *files_[0].records;
    const Crs crs(first.crs());
    for (const File& file : files_) {
      const Crs own(file.records->crs());
      if (own.known() == crs.known() && (!own.known() || own.same_as(crs))) continue;
      fail("{}: has {}, and {} has {}. Bring the files to one CRS (ogr2ogr -t_srs).", file.records->path(),
           own.name(), first.path(), crs.name());
    }
    if (first.crs() != nullptr) crs_ = *first.crs();
  }

  void require_throughout(int field, std::string_view option) const override {
    for (const File& file : files_) {
      if (field == file_field_ || file.own(field)) continue;
      fail("{}: has no field {}, which {} takes from all files. Give it that name in each.",
           file.records->path(), in_quotes(field_names()[field]), option);
    }
  }

  void pass_on_wanted_fields() {
    for (const File& file : files_) {
      const std::vector<std::string> names = file.records->field_names();
      for (const auto& [field, own] : file.fields) {
        if (wanted_[field]) file.records->find_field(names[own]);
      }
    }
  }

  std::vector<File> files_;
  std::size_t current_ = 0;
  int file_field_ = 0;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<Records> open_joined_records(const Input& input, const ReadingRules& rules,
                                             Geometry geometry) {
  return std::make_unique<JoinedRecords>(input, rules, geometry);
}

}  // namespace mapacc
