#pragma once

#include <concepts>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace mapacc {

/// Takes a text piece by piece.
using TextSink = std::function<void(std::string_view)>;

/// Text that is made when it is asked for, and need never be in memory as a whole.
class LongText {
 public:
  LongText() = default;
  /// From a function that gives it to a sink, or one that returns it.
  LongText(std::invocable<const TextSink&> auto write) : write_(std::move(write)) {}
  LongText(std::invocable auto make)
      : write_([whole = std::move(make)](const TextSink& sink) { sink(whole()); }) {}

  explicit operator bool() const { return static_cast<bool>(write_); }

  void operator()(const TextSink& sink) const { write_(sink); }

  /// All of it.
  std::string operator()() const {
    std::string text;
    write_([&](std::string_view piece) { text += piece; });
    return text;
  }

 private:
  std::function<void(const TextSink&)> write_;
};

}  // namespace mapacc
