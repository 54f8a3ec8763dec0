#pragma once

#include "mapacc/report/present.hpp"

namespace mapacc {

// What leads the report on a pool of masks.

doc::Section mean_iou_section(const Assessment& result, const ReportOptions& options);
doc::Section iou_by_class_section(const Assessment& result);
/// The table of the worst images, and any pictures of them.
void add_worst_images(const Assessment& result, const ReportOptions& options, doc::Document& document);

/// "Averages over classes leave out 0 Background.", or nothing.
std::string unaveraged_sentence(const Assessment& result);

}  // namespace mapacc
