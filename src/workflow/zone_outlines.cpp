#include "workflow/zone_outlines.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "grid/parallel.hpp"
#include "io/records.hpp"
#include "model/text.hpp"
#include "workflow/zone_names.hpp"

namespace mapacc {
namespace {

constexpr std::array<std::string_view, 6> kUsualZoneFields{"zone",        "zone_name", "region",
                                                           "region_name", "district",  "name"};

/// A zone's pixels, and those of them that another zone has too.
struct ZonePixels {
  double all = 0, disputed = 0;

  /// Borders that were digitised twice leave up to 1% in dispute, or half of one side of a small zone.
  [[nodiscard]] bool beyond_slivers() const { return disputed > std::max(0.01 * all, std::sqrt(all) / 2); }
};

/// By the overlay's value, less 1.
std::vector<ZonePixels> count_zone_pixels(const ScanPlan& plan, std::size_t zones, int workers) {
  const Overlay& overlay = *plan.zones;
  std::vector<std::optional<Footprint::Cursor>> cursors(workers);
  std::vector by_worker(workers, std::vector<ZonePixels>(zones));
  run_tasks(plan.tiling.regions.size(), workers, [&](int worker, std::size_t region) {
    if (!overlay.footprint->reaches(region)) return;
    if (!cursors[worker]) cursors[worker].emplace(*overlay.footprint);
    for (const std::vector<Span>& tile : cursors[worker]->spans(region).tiles) {
      for (const Span& span : tile) {
        if (span.by.claim == Claim::kShared) continue;
        ZonePixels& pixels = by_worker[worker][overlay.values[span.by.shape] - 1];
        pixels.all += span.end - span.begin;
        if (span.by.claim != Claim::kOwn) pixels.disputed += span.end - span.begin;
      }
    }
  });
  std::vector<ZonePixels> sums(zones);
  for (const std::vector<ZonePixels>& own : by_worker) {
    for (std::size_t zone = 0; zone < zones; ++zone)
      sums[zone] = {sums[zone].all + own[zone].all, sums[zone].disputed + own[zone].disputed};
  }
  return sums;
}

}  // namespace

ZoneOutlines::ZoneOutlines(Outlines outlines, std::string path, Labels names, Warnings warnings)
    : outlines_(std::move(outlines)),
      path_(std::move(path)),
      names_(std::move(names)),
      warnings_(std::move(warnings)) {}

std::optional<ZoneOutlines> ZoneOutlines::read(const Options& options) {
  if (options.zones.empty()) return std::nullopt;
  const std::unique_ptr<Records> records = open_outlines(options.zones, "--zones", options);
  Warnings warnings;
  const int field = records->choose_field(options.zone_field, "--zone-field", kUsualZoneFields, warnings);
  Features features = read_features(*records, {.texts = {field}}, {});

  const ZoneNames zones(features.texts[0].labels, options.zones);
  std::vector<std::uint16_t> values;
  std::size_t unusable = 0;
  for (std::size_t i = 0; i < features.size(); ++i) {
    const bool polygon = !features.excluded[i] && !is_point(features.shapes[i]);
    values.push_back(static_cast<std::uint16_t>(polygon ? zones.of(features.texts[0].values[i]) + 1 : 0));
    if (values.back() == 0) ++unusable;
  }
  if (unusable == features.size()) {
    throw Error(fmt::format("{}: has no polygon with a name. --zones needs outlines; check --zone-field.",
                            options.zones));
  }
  if (unusable > 0) {
    warnings.push_back({"unusable_zones",
                        fmt::format("{}: {} of its features lack a name or a polygon, and outline no zone.",
                                    options.zones, unusable)});
  }
  Labels names;
  for (const std::string& name : zones.names) names.intern(name);
  return ZoneOutlines(Outlines(std::move(features), std::move(values)), options.zones, std::move(names),
                      std::move(warnings));
}

void ZoneOutlines::lay(ScanPlan& plan, int workers, Evidence& evidence, bool may_miss) const {
  Warnings warnings = warnings_;
  plan.zones = outlines_.lay(plan, workers, warnings, may_miss);
  check_overlaps(plan, workers, warnings);
  evidence.zone_labels = names_;
  for (const Warning& warning : warnings) add_once(evidence.warnings, warning);
}

void ZoneOutlines::check_overlaps(const ScanPlan& plan, int workers, Warnings& warnings) const {
  const std::vector<ZonePixels> pixels = count_zone_pixels(plan, names_.size(), workers);
  std::vector<std::string> touched, overlapped;
  for (std::size_t zone = 0; zone < pixels.size(); ++zone) {
    if (pixels[zone].disputed > 0) touched.push_back(names_[zone]);
    if (!pixels[zone].beyond_slivers()) continue;
    overlapped.push_back(
        fmt::format("{} ({:.3g}%)", names_[zone], 100 * pixels[zone].disputed / pixels[zone].all));
  }
  if (!overlapped.empty()) {
    throw Error(
        fmt::format("{}: its zones overlap, and ground can count for one only. Other zones cover this much "
                    "of: {}. Cut the "
                    "overlaps away, or give each level of regions in a run of its own.",
                    path_, list_some(overlapped)));
  }
  if (touched.empty()) return;
  warnings.push_back({"zone_slivers", fmt::format("{}: zones overlap in slivers, whose pixels count for the "
                                                  "whole and for no zone: {}.",
                                                  path_, list_some(touched))});
}

}  // namespace mapacc
