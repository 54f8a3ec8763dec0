#pragma once

#include "mapacc/report/document.hpp"
#include "report/html/element.hpp"

namespace mapacc::html {

void draw(Element parent, const doc::Table& table);
void draw(Element parent, const doc::IntervalChart& chart);
void draw(Element parent, const doc::Picture& picture);

/// A `small` plot is one of many alike, and has no axis titles or key of its own.
void draw(Element parent, const doc::Plot& plot, bool small);
/// Those that small plots share.
void draw_shared_key(Element parent, const doc::Plot& plot);

}  // namespace mapacc::html
