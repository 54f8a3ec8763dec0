#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "mapacc/model/sample.hpp"

namespace mapacc {

/// Parts of a population that are estimated apart, such as zones. A domain's sample gives the estimates of
/// the whole, with all other ground outside the population. After one pass over the whole, each costs only
/// its own units and strata: those that add nothing to it are one, the last. Under estimated priors all
/// strata stay.
class Domains {
 public:
  /// The domains that a cell lies in. kOutside stands for none.
  using Membership = std::span<const std::int32_t>;
  /// By stratum: the classes that the map shows of it, where that is known.
  using Contents = std::map<std::uint32_t, std::optional<std::vector<ClassIndex>>>;

  /// `whole` outlives this object.
  Domains(const Sample& whole, std::size_t count, std::function<Membership(const Cell&)> domains_of);

  /// Where any stratum may have ground in the domain.
  [[nodiscard]] Sample sample(std::size_t domain) const;
  /// Where only these have.
  [[nodiscard]] Sample sample(std::size_t domain, const Contents& contents) const;

 private:
  /// A position among a stratum's units, or among its clusters.
  struct Member {
    std::uint32_t stratum, position;
    bool operator==(const Member&) const = default;
  };
  using Positions = std::vector<std::uint32_t>;  ///< Of strata.

  void enrol(const Cell& cell, Member member, std::vector<std::vector<Member>>& members) const;
  void rank_strata();
  [[nodiscard]] Positions strata_of_members(std::size_t domain) const;
  /// Puts `kept` in order, as the sample has them.
  [[nodiscard]] Sample sample_with(std::size_t domain, Positions& kept) const;

  const Sample& whole_;
  std::function<Membership(const Cell&)> domains_of_;
  Sample frame_;  ///< Without strata.
  std::vector<Stratum>
      outside_;  ///< As in a domain without a unit. Their units are by source, one cell for each.
  double size_ = 0, unit_count_ = 0;  ///< Of all strata.
  /// Strata that allow the same cells, from that in which one more unit would weigh most. One of a single
  /// unit, whose variance is unknown, is like no other.
  std::vector<Positions> alike_;
  std::vector<std::vector<Member>> units_, clusters_;  ///< By domain.
  std::vector<Member> sites_;  ///< Parts of sites, which sums cannot stand for, and so are in every domain.
};

}  // namespace mapacc
