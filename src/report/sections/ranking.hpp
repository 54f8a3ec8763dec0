#pragma once

#include <string>
#include <vector>

#include "mapacc/model/comparison.hpp"
#include "mapacc/report/document.hpp"

namespace mapacc {

/// The file's name, or its path where names alone would not tell the maps apart.
std::string compared_name(const MapComparison& result, std::size_t index);

/// The maps of a comparison from the best to the worst, by the figure that its tests go by.
class Ranking {
 public:
  explicit Ranking(const MapComparison& result);

  /// Positions among the results. Two maps stay in the order given.
  [[nodiscard]] const std::vector<std::size_t>& order() const { return order_; }
  /// In that order, and each with the earlier map first.
  [[nodiscard]] const std::vector<MapPair>& pairs() const { return pairs_; }

  /// Adds the ranks, and which leads are real, to a table with a row for each map in that order.
  void add_columns(doc::Table& table) const;
  /// Which map leads, and over which others that is beyond doubt.
  [[nodiscard]] std::string summary() const;

 private:
  [[nodiscard]] const MapPair& pair_of(std::size_t rank, std::size_t lower_rank) const;
  [[nodiscard]] std::string ranks_behind(std::size_t rank) const;

  const MapComparison& result_;
  std::vector<std::size_t> order_;
  std::vector<MapPair> pairs_;
};

/// "real", "unproven" and the like, for the lead of a pair's better map.
std::string lead_words(const MapPair& pair);

}  // namespace mapacc
