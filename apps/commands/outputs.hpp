#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <set>

#include "mapacc/workflow/output_file.hpp"
#include "request.hpp"

namespace mapacc::cli {

/// What outputs need of the program that writes them. As it stands, it suits one that prints nothing, and in
/// which an interrupt is an exception.
class Host {
 public:
  virtual ~Host() = default;
  virtual void print(std::string_view /*text*/) const {}
  /// An empty path is standard output.
  [[nodiscard]] virtual bool is_terminal(const std::string& /*path*/) const { return false; }
  /// Runs a short step that an interrupt must not cut in two.
  virtual void uninterrupted(const std::function<void()>& step) const { step(); }
  /// Makes a temporary folder through `create`, which gives its path.
  virtual void remove_on_interrupt(const std::function<std::filesystem::path()>& create) const { create(); }
};

/// Everywhere that a result goes. No file appears unless all were written.
class Outputs {
 public:
  /// Throws, before any work is done, if one of them cannot or must not be written.
  Outputs(const Request& request, const Host& host);

  /// The same for one more file, which the command writes itself. It is committed with the others.
  OutputFile& add(const std::string& path);

  /// The same check against inputs that the request did not name.
  void protect(std::span<const std::string> inputs);
  /// The request's, and those.
  [[nodiscard]] const std::vector<std::string>& inputs() const { return inputs_; }

  [[nodiscard]] const Host& host() const { return host_; }

  [[nodiscard]] bool wants(std::string_view format) const;
  [[nodiscard]] bool wants_picture() const { return wants("html") || request_.picture; }
  /// Whether that format goes to standard output.
  [[nodiscard]] bool prints(std::string_view format) const;
  /// Sends text ahead to the outputs in that format. What write() renders follows it.
  void append(std::string_view format, std::string_view text);

  [[nodiscard]] bool wants_layer() const { return !request_.layers.empty(); }
  /// Calls `write` for each file that takes the command's vector layer.
  void write_layers(const std::function<void(OutputFile&)>& write);

  void write(const Report& report);

 private:
  void begin(OutputFile& file);
  void add_to(OutputFile& file, std::string_view text);

  const Request& request_;
  const Host& host_;
  std::vector<std::string> inputs_;
  bool overwrite_;
  std::deque<OutputFile> files_;  ///< One for each destination that has a path, and then the others.
  std::set<const OutputFile*> begun_;
};

}  // namespace mapacc::cli
