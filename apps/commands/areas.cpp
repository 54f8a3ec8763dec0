#include "mapacc/workflow/areas.hpp"

#include "command.hpp"

namespace mapacc::cli {

Command areas_command() {
  return {
      .name = "areas",
      .summary = "Pixels and ground area of each class that a map shows",
      .description =
          "Counts each class of a map. Areas are ground areas, also on a degree grid or in Web Mercator. "
          "They include the map's errors, which 'mapacc assess' corrects for.",
      .operands = {{"MAP",
                    "A classified raster in any format that GDAL reads, or polygons with --pixel-size."},
                   {.name = "LATER",
                    .help = "A map of a later date, for the transitions between the two.",
                    .optional = true}},
      .options = shared_options("band map-field map-layer pixel-size map-nodata aoi legend recode-map ignore "
                                "recode-strata encoding zones zone-field area-unit accept"),
      .common = shared_options("aoi legend zones area-unit"),
      .examples = {{"Hectares of each class", "map.tif"},
                   {"Square kilometres within a district", "map.tif --aoi district.gpkg --area-unit km2"},
                   {"Mapped change, with all loss of forest as one",
                    "2015.tif 2020.tif --recode-strata 'Forest>*=Loss'"}},
      .run =
          [](const Request& request, const Execution& execution) {
            return report_of(mapped_areas_of(request.operands, request.options, execution));
          },
  };
}

}  // namespace mapacc::cli
