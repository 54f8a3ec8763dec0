#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "mapacc/stats/estimate.hpp"

// Samples for tests, from matrices with the map in rows.

namespace mapacc::test {

using Rows = std::vector<std::vector<double>>;

inline const Rows kRichards{{35, 2, 2}, {10, 37, 3}, {5, 1, 41}};

inline ErrorMatrix matrix_of(const Rows& rows) {
  ErrorMatrix matrix(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < rows.size(); ++j) matrix(i, j) = rows[i][j];
  }
  return matrix;
}

/// Classes and strata are named A, B, ...
inline Sample empty_sample(Design design, std::size_t classes, const std::vector<double>& sizes) {
  const auto name = [](std::size_t k) { return std::string(1, static_cast<char>('A' + k)); };
  Sample sample{.design = design, .sizes_are_areas = design != Design::kPriors};
  for (std::size_t k = 0; k < classes; ++k) sample.classes.push_back(name(k));
  for (const double size : sizes) sample.strata.push_back({.name = name(sample.strata.size()), .size = size});
  return sample;
}

/// The strata are the rows under kStratified, the columns under kPriors, and else one.
inline Sample sample_of(Design design, const Rows& rows, const std::vector<double>& sizes = {1}) {
  Sample sample = empty_sample(design, rows.size(), sizes);
  for (ClassIndex i = 0; i < std::ssize(rows); ++i) {
    for (ClassIndex j = 0; j < std::ssize(rows); ++j) {
      Stratum* stratum = &sample.strata.front();
      if (design == Design::kStratified) (stratum = &sample.strata[i])->map_classes = {{i}};
      if (design == Design::kPriors) (stratum = &sample.strata[j])->reference_class = j;
      if (rows[i][j] > 0) stratum->units.push_back({i, j, rows[i][j], i});
    }
  }
  return sample;
}

inline Sample sample_with_map_areas(const Rows& rows, const std::vector<double>& areas) {
  Sample sample = sample_of(Design::kPriors, rows, std::vector(rows.size(), 1.0));
  for (ClassIndex i = 0; i < std::ssize(areas); ++i)
    sample.source_areas.push_back({sample.classes[i], areas[i], i});
  return sample;
}

inline MapAccuracy estimate(const Sample& sample, const FigureOptions& options = {}) {
  Warnings ignored;
  return estimate_map_accuracy(sample, options, ignored);
}

/// The message of the warning with this code, or nothing.
inline std::string warning(const Sample& sample, const std::string& code) {
  Warnings warnings;
  estimate_map_accuracy(sample, {}, warnings);
  const auto found = std::ranges::find(warnings, code, &Warning::code);
  return found == warnings.end() ? "" : found->message;
}

inline std::vector<Figure> all_figures(const MapAccuracy& map) {
  std::vector<Figure> figures = map.area;
  for (const auto& field : overall_figures()) figures.push_back(map.*field.figure);
  for (const ClassAccuracy& c : map.per_class) {
    for (const auto& field : class_figures()) figures.push_back(c.*field.figure);
  }
  return figures;
}

inline void expect_same_figures(const std::vector<Figure>& found, const std::vector<Figure>& expected) {
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const auto part : {&Figure::value, &Figure::se, &Figure::low, &Figure::high}) {
      if (std::isnan(found[i].*part) && std::isnan(expected[i].*part)) continue;
      EXPECT_NEAR(found[i].*part, expected[i].*part, 1e-7) << "figure " << i;
    }
  }
}

}  // namespace mapacc::test
