#include <iostream>

#include <mapacc/workflow/assess.hpp>

int main(int argc, char** argv) try {
  if (argc != 4) throw mapacc::UsageError("usage: assess MAP REFERENCE PRIORS");
  mapacc::Options options;
  options.priors = argv[3];
  const mapacc::Assessment result = mapacc::assess(argv[1], argv[2], options);
  for (const mapacc::Warning& warning : result.warnings) std::cerr << warning.message << '\n';
  const mapacc::Figure accuracy = result.map.value().overall_accuracy;
  std::cout << accuracy.value << " (" << accuracy.low << " to " << accuracy.high << ")\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
