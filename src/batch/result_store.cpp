#include "batch/result_store.hpp"

#include <array>
#include <filesystem>
#include <fstream>

#include "base/message.hpp"
#include "io/files/digest.hpp"
#include "mapacc/model/paths.hpp"
#include "mapacc/workflow/output_file.hpp"
#include "mapacc/workflow/provenance.hpp"

namespace mapacc {
namespace {

/// The map's name, and a digest that keeps apart the maps of one name in different folders.
std::string stored_name(const BatchJob& job) {
  constexpr std::size_t kMostBytes = 100;
  std::string name =
      job.name.starts_with(job.map.name) ? utf8_path(native_path(job.map.name).stem()) : job.name;
  constexpr std::string_view kReserved = R"(/\:*?"<>|)";
  const auto is_unfit = [&](unsigned char c) { return c < ' ' || std::ranges::count(kReserved, c) > 0; };
  std::ranges::replace_if(name, is_unfit, '_');
  name.erase(0, name.find_first_not_of('.'));
  std::size_t end = std::min(name.size(), kMostBytes);
  while (end > 0 && (name[end] & 0xc0) == 0x80) --end;  // Not within a character.
  std::error_code ignored;
  const std::string place = utf8_path(std::filesystem::absolute(native_path(job.map.name), ignored));
  return fmt::format("{}-{}", name.substr(0, end), text_digest(place + '\n' + job.name).substr(0, 12));
}

/// Gives the file in pieces of one size, and tells whether it could be read to its end.
bool read_stored(const std::string& path, const TextSink& sink) {
  std::ifstream in(native_path(path), std::ios::binary);
  std::string piece(1 << 18, '\0');
  while (in.read(piece.data(), std::ssize(piece)) || in.gcount() > 0)
    sink(std::string_view(piece).substr(0, static_cast<std::size_t>(in.gcount())));
  return in.eof();
}

LongText stored_text(const std::string& path) {
  return [path](const TextSink& sink) {
    if (!read_stored(path, sink))
      fail("{}: can no longer be read. Leave the folder alone during a run.", path);
  };
}

void store_text(const std::string& path, const LongText& text) {
  OutputFile file(path, true, {});
  text([&](std::string_view piece) { file.write(piece, true); });
  file.commit();
}

/// A receipt's first line. It fits only the inputs that it was made from, and only while all files are whole.
std::string seal(const std::string& origin, std::span<const std::string> files, std::string_view packed) {
  std::string digest = text_digest(origin + text_digest(packed));
  for (const std::string& path : files)
    read_stored(path, [&](std::string_view piece) { digest = text_digest(digest + text_digest(piece)); });
  return digest + '\n';
}

}  // namespace

ResultStore::ResultStore(const BatchOutputs& outputs, std::span<const BatchJob> jobs) : outputs_(outputs) {
  std::error_code error;
  std::filesystem::create_directories(native_path(outputs_.folder), error);
  if (error)
    fail("{}: cannot be made a folder ({}). Check <<output-dir>>.", outputs_.folder, error.message());
  for (const BatchJob& job : jobs) {
    if (!outputs.resume && !outputs.overwrite &&
        std::filesystem::exists(native_path(result_path(job)), error)) {
      fail("{}: already exists. Go on from it with <<resume>>, or replace it with <<overwrite>>.",
           result_path(job));
    }
    // Before they are read, so that a change during the run shows in the next.
    for (const Input& input : other_inputs(job)) {
      if (!digests_.contains(input.key())) digests_[input.key()] = state_digest(input);
    }
  }
}

std::optional<std::string> ResultStore::origin_of(const BatchJob& job) const {
  std::optional<std::string> origin = state_digest(job.map);
  for (const Input& input : other_inputs(job)) {
    const std::optional<std::string>& digest = digests_.at(input.key());
    if (!origin || !digest) return std::nullopt;
    *origin += *digest;
  }
  const Provenance made = provenance_of({}, {{job.map.name, job.reference.name}}, *job.options);
  for (const NamedValues& values : {made.inputs, made.options, made.versions}) {
    for (const auto& [name, value] : values) *origin += text_digest(name) + text_digest(value);
  }
  return origin;
}

std::string ResultStore::result_path(const BatchJob& job) const {
  return utf8_path(native_path(outputs_.folder) / native_path(stored_name(job) + ".json"));
}

std::string ResultStore::hidden_path(const BatchJob& job, std::string_view extension) const {
  return utf8_path(native_path(outputs_.folder) /
                   native_path(fmt::format(".{}{}", stored_name(job), extension)));
}

BatchEntry ResultStore::fetch(const BatchJob& job, const std::function<BatchEntry()>& make,
                              bool& resumed) const {
  const std::optional<std::string> origin = origin_of(job);
  const std::array files{result_path(job), hidden_path(job, ".rows")};
  const std::string receipt_path = hidden_path(job, ".receipt");
  std::optional<BatchEntry> entry;
  if (outputs_.resume && origin) {
    std::string receipt;
    read_stored(receipt_path, [&](std::string_view piece) { receipt += piece; });
    const std::string packed = receipt.substr(receipt.find('\n') + 1);
    if (receipt.starts_with(seal(*origin, files, packed))) entry = unpack_entry(packed);
  }
  resumed = entry.has_value();
  if (!entry) {
    entry = make();
    // A failure gets no receipt, as its cause may pass.
    const bool resumable = origin && entry->line.error.empty();
    outputs_.guard([&] {
      store_text(files[0], entry->json);
      if (!resumable) return;
      store_text(files[1], entry->csv);
      const std::string packed = pack_entry(*entry);
      store_text(receipt_path, [&] { return seal(*origin, files, packed) + packed; });
    });
    if (!resumable) return std::move(*entry);
  }
  entry->json = stored_text(files[0]);
  entry->csv = stored_text(files[1]);
  return std::move(*entry);
}

}  // namespace mapacc
