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

  /// Lays the zones on the plan, and gives the evidence their names. Checks their overlaps, unless the plan
  /// is for a tile: a zone may only just enter one, so that is left for the whole.
  void lay(ScanPlan& plan, int workers, Evidence& evidence, bool is_tile = false) const;

 private:
  ZoneOutlines(Outlines outlines, std::string path, Labels names, Warnings warnings);

  Outlines outlines_;
  std::string path_;
  Labels names_;
  Warnings warnings_;
};

/// Throws where the zones from `path` overlap by more than slivers, and warns of slivers.
void check_zone_overlaps(const std::string& path, Evidence& evidence);

}  // namespace mapacc
