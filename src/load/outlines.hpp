#pragma once

#include "pass/shape_layer.hpp"

namespace mapacc {

Outlines read_aoi(const Input& input, const std::string& encoding);

/// Without a `field`, the one with a usual name names the zones.
Outlines read_zones(const Input& input, const std::string& field, const std::string& encoding);

}  // namespace mapacc
