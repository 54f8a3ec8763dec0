#include "report/sections/images.hpp"

#include <algorithm>
#include <map>

#include <fmt/ranges.h>

#include "base/palette.hpp"
#include "mapacc/report/secrets.hpp"
#include "report/sections/charts.hpp"
#include "report/sections/methods.hpp"
#include "report/sections/parts.hpp"

namespace mapacc {
namespace {

/// Under any other design, the estimates have the values of the sample.
bool is_reweighted(const Assessment& result) {
  return result.map && result.map->design == Design::kPriors;
}

std::string pool_sentence(const Assessment& result, const ReportOptions& options) {
  const std::string pool =
      fmt::format("The pixels of {} image{} were pooled.", count_text(result.images.size()),
                  result.images.size() == 1 ? "" : "s");
  if (!result.map)
    return pool + hint(options,
                       " If the images are a random sample of those that the model is for, --design random "
                       "gives limits.");
  if (result.map->design == Design::kCensus)
    return pool + " They are a census, so there is no sampling error.";
  return fmt::format("{} The limits take each image for one unit{}", pool,
                     is_reweighted(result)
                         ? fmt::format(". {}", design_sentence(Design::kPriors, priors_of(result.provenance)))
                         : " of a random sample.");
}

doc::Picture blank_picture(std::string title, const ImagePicture& image) {
  return {std::move(title), image.width, image.height, 1.0 * image.width / image.height};
}

doc::Picture mask_picture(std::string title, const ImagePicture& image,
                          std::span<const std::int32_t> classes) {
  constexpr std::size_t kMostSwatches = 255;  // Beyond that, classes share colours.
  doc::Picture picture = blank_picture(std::move(title), image);
  std::map<std::int32_t, std::uint8_t> values;
  for (const std::int32_t k : classes) values.try_emplace(k);
  std::size_t met = 0;
  for (auto& [k, value] : values) {
    if (k < 0) continue;
    value = static_cast<std::uint8_t>(1 + met % kMostSwatches);
    if (met++ < kMostSwatches) picture.palette.push_back({image.classes[k].title(), image.classes[k].colour});
  }
  for (const std::int32_t k : classes) picture.pixels.push_back(values[k]);
  return picture;
}

doc::Picture disagreement_picture(const ImagePicture& image) {
  doc::Picture picture = blank_picture("Disagreement", image);
  picture.palette = {{"Right", mix_colours(kRightColour, "#ffffff", 0.8)},
                     {"Wrong", std::string(kWrongColour)}};
  for (std::size_t i = 0; i < image.map.size(); ++i)
    picture.pixels.push_back(std::min(image.map[i], image.reference[i]) < 0 ? 0
                             : image.map[i] == image.reference[i]           ? 1
                                                                            : 2);
  return picture;
}

doc::Section worst_images_section(std::span<const ImageAccuracy> images, const ReportOptions& options) {
  constexpr std::size_t kMostListed = 10;
  doc::Table table{.row_heading = "Image",
                   .columns = {{"Mean IoU"}, {"Pixel accuracy"}, {"Wrong pixels"}, {"Pixels"}}};
  for (const ImageAccuracy& image :
       options.all ? images : images.first(std::min(images.size(), kMostListed))) {
    table.rows.push_back(
        {without_secrets(image.name),
         {number_cell(image.macro_iou, doc::kPercent), number_cell(image.overall_accuracy, doc::kPercent),
          number_cell(image.wrong_pixels, doc::kCount), number_cell(image.pixels, doc::kCount)}});
  }
  std::string note = "An image's mean IoU is over the classes that its label or its prediction shows.";
  if (const auto empty = std::ranges::count(images, 0, &ImageAccuracy::pixels); empty > 0)
    note += fmt::format(" Images without a pixel that counts: {}.", count_text(empty));
  if (table.rows.size() < images.size())
    note += " The result in CSV or JSON lists every image" + hint(options, ", as does --all") + ".";
  return {"Worst images", {std::move(table), doc::Paragraph{note}}};
}

}  // namespace

doc::Section mean_iou_section(const Assessment& result, const ReportOptions& options) {
  doc::Table table{
      .columns = {{"Pooled"}}, .limits_title = limits_title(result.figure_options), .headline = true};
  if (is_reweighted(result)) table.columns = {{"Sample"}, {"Whole map"}};
  for (const auto& [title, figure] :
       {std::pair("Mean IoU", &Accuracy::macro_iou), std::pair("Mean F1", &Accuracy::macro_f1),
        std::pair("Pixel accuracy", &Accuracy::overall_accuracy)}) {
    doc::Row& row = table.rows.emplace_back(doc::Row{title});
    if (is_reweighted(result)) row.cells.emplace_back(doc::Number{result.sample.*figure, doc::kPercent});
    row.cells.emplace_back(doc::Number{best_figures(result).*figure, doc::kPercent});
  }
  return {"", {std::move(table), doc::Paragraph{pool_sentence(result, options)}}};
}

doc::Section iou_by_class_section(const Assessment& result) {
  doc::Table table{.row_heading = "Class",
                   .columns = {{"IoU"}, {"F1"}},
                   .limits_title = limits_title(result.figure_options)};
  const Accuracy& figures = best_figures(result);
  for (std::size_t k = 0; k < result.classes.size(); ++k) {
    table.rows.push_back({result.classes[k].title(),
                          {doc::Number{figures.per_class[k].iou, doc::kPercent},
                           doc::Number{figures.per_class[k].f1, doc::kPercent}}});
  }
  doc::IntervalChart chart = chart_of(table, 2);
  chart.title = "IoU and F1 of each class";
  table.rows.push_back(
      {"Mean",
       {doc::Number{figures.macro_iou, doc::kPercent}, doc::Number{figures.macro_f1, doc::kPercent}}});
  table.ends_with_total = true;
  doc::Section section{is_reweighted(result) ? "IoU and F1 by class (whole map)" : "IoU and F1 by class",
                       {std::move(table)}};
  lead_with(section, std::move(chart));
  return section;
}

void add_worst_images(const Assessment& result, const ReportOptions& options, doc::Document& document) {
  document.sections.push_back(worst_images_section(result.images, options));
  for (std::size_t i = 0; i < result.image_pictures.size(); ++i) {
    const ImagePicture& image = result.image_pictures[i];
    document.sections.push_back(
        {fmt::format("{}: mean IoU {}", without_secrets(result.images[i].name),
                     format_number(result.images[i].macro_iou, doc::kPercent)),
         {mask_picture("Label", image, image.reference), mask_picture("Prediction", image, image.map),
          disagreement_picture(image)}});
  }
}

std::string unaveraged_sentence(const Assessment& result) {
  std::vector<std::string> titles;
  for (std::size_t k = 0; k < result.sample.per_class.size(); ++k) {
    if (!result.sample.per_class[k].averaged) titles.push_back(result.classes[k].title());
  }
  return titles.empty() ? ""
                        : fmt::format("Averages over classes leave out class {}.", fmt::join(titles, ", "));
}

}  // namespace mapacc
