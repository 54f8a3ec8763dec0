#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace mapacc {

/// Adds one more number to the hash of those before it.
inline std::uint64_t hash_with(std::uint64_t hash, std::int64_t number) {
  return (std::rotl(hash, 23) ^ static_cast<std::uint64_t>(number)) * 0xc2b2ae3d27d4eb4f;
}

/// Finds the items of a list by their hashes. It is flat and holds no copy of them, as it is asked once for
/// each of millions of units.
class PositionIndex {
 public:
  /// The position of an item with this hash for which `is_same(position)` holds. If there is none, that is
  /// `next`, where the caller then adds it.
  template <class IsSame>
  std::uint32_t find_or_add(std::uint64_t hash, std::uint32_t next, IsSame is_same) {
    if (room() * used_ >= slots_.size()) grow();
    const std::uint32_t key = key_of_hash(hash);
    Slot& slot = slots_[probe(key, is_same)];
    if (slot.position != kFree) return slot.position;
    ++used_;
    return (slot = {key, next}).position;
  }

  /// The position of such an item, which is known to be there.
  template <class IsSame>
  [[nodiscard]] std::uint32_t find(std::uint64_t hash, IsSame is_same) const {
    return slots_[probe(key_of_hash(hash), is_same)].position;
  }

 private:
  static constexpr std::uint32_t kFree = 0xffffffff;
  struct Slot {
    std::uint32_t key = 0, position = kFree;
  };

  /// A small index is kept sparse, as each item that is not in its first slot costs a misprediction.
  [[nodiscard]] std::size_t room() const { return slots_.size() < 4096 ? 16 : 2; }

  static std::uint32_t key_of_hash(std::uint64_t hash) {
    return static_cast<std::uint32_t>((hash * 0x9e3779b97f4a7c15) >> 32);
  }

  template <class IsSame>
  [[nodiscard]] std::size_t probe(std::uint32_t key, IsSame is_same) const {
    for (std::size_t step = key;; ++step) {
      const std::size_t at = step & (slots_.size() - 1);
      if (slots_[at].position == kFree || (slots_[at].key == key && is_same(slots_[at].position))) return at;
    }
  }

  void grow() {
    for (const Slot& slot :
         std::exchange(slots_, std::vector<Slot>(std::max<std::size_t>(2 * slots_.size(), 16)))) {
      if (slot.position != kFree) slots_[probe(slot.key, [](std::uint32_t) { return false; })] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::size_t used_ = 0;
};

}  // namespace mapacc
