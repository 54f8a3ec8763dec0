#pragma once

#include <optional>

#include "workflow/evidence.hpp"
#include "workflow/outlines.hpp"

namespace mapacc {

/// The polygons of --zones, read once.
class ZoneOutlines {
 public:
  /// None without that option.
  static std::optional<ZoneOutlines> read(const Options& options);

  /// Lays the zones on the plan, and gives the evidence their names. Throws where zones overlap by more than
  /// slivers.
  void lay(ScanPlan& plan, int workers, Evidence& evidence, bool may_miss = false) const;

 private:
  ZoneOutlines(Outlines outlines, std::string path, Labels names, Warnings warnings);

  void check_overlaps(const ScanPlan& plan, int workers, Warnings& warnings) const;

  Outlines outlines_;
  std::string path_;
  Labels names_;
  Warnings warnings_;
};

}  // namespace mapacc
