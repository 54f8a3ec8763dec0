// Usage: mapacc_manual FOLDER. The build runs it.

#include <filesystem>
#include <fstream>
#include <iostream>

#include "manual.hpp"

namespace {

void save(const std::filesystem::path& path, const std::string& text) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream out(path, std::ios::binary);
  if (!(out << text << std::flush)) throw std::runtime_error("cannot write " + path.string());
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace mapacc::cli;
  if (argc != 2) throw std::runtime_error("usage: mapacc_manual FOLDER");
  const std::filesystem::path folder = argv[1];
  save(folder / "completions" / "mapacc", bash_completion());
  save(folder / "man1" / "mapacc.1", general_man_page());
  for (const Command& command : commands())
    save(folder / "man1" / ("mapacc-" + std::string(command.name) + ".1"), command_man_page(command));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
