#include "mapacc/workflow/output_file.hpp"

#include <csignal>

#include "io/reader_fixture.hpp"

#ifndef _WIN32
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace mapacc::test {
namespace {

class OutputFileTest : public ReaderTest {
 protected:
  using Names = std::set<std::string>;

  static void save(const std::string& path, bool overwrite, const Strings& inputs = {},
                   std::string_view text = "new") {
    OutputFile output(path, overwrite, inputs);
    output.write(text);
    output.commit();
  }
};

TEST_F(OutputFileTest, AppearsOnlyOnCommit) {
  {
    OutputFile abandoned(folder.path("a.txt"), false, {});
    EXPECT_EQ(folder.names(), Names());
    abandoned.write("half");
  }
  EXPECT_EQ(folder.names(), Names());
  OutputFile first(folder.path("a.txt"), false, {});
  first.write("whole");
  OutputFile(std::move(first)).commit();
  EXPECT_EQ(folder.names(), Names{"a.txt"});
  EXPECT_EQ(folder.read("a.txt"), "whole");
}

TEST_F(OutputFileTest, ReplacesOnlyWhenTold) {
  OutputFile slow(folder.path("a.txt"), false, {});
  const std::string path = folder.write("a.txt", "old");
  slow.write("new");
  EXPECT_ERROR(slow.commit(), "--overwrite");
  EXPECT_ERROR(save(path, false), "--overwrite");
  EXPECT_EQ(folder.read("a.txt"), "old");
  save(path, true);
  EXPECT_EQ(folder.read("a.txt"), "new");
  EXPECT_ERROR(save(folder.path("none/a.txt"), true), "cannot be written");
  EXPECT_ERROR(save(folder.path("."), true), "is a folder");
}

TEST_F(OutputFileTest, SidecarsGoWithTheirFile) {
  for (const char* name : {"p.dbf", "p.qix", "p.prj", "p.shp.aux.xml", "p.csv"}) folder.write(name, "old");
  EXPECT_ERROR(OutputFile(folder.path("p.shp"), false, {}), "already exists");
  OutputFile output(folder.path("p.shp"), true, {});
  output.write("new");
  std::ofstream(std::filesystem::path(output.temporary_path()).replace_extension("dbf")) << "new";
  output.commit();
  EXPECT_EQ(folder.names(), (Names{"p.csv", "p.dbf", "p.shp"}));
  EXPECT_EQ(folder.read("p.dbf"), "new");
}

TEST_F(OutputFileTest, NeverReplacesAnInput) {
  const std::string image = folder.write("r.pgm", "P5 4 4 255\n0123456789abcdef");
  const auto vrt = [&](const std::string& name, const std::string& source) {
    return folder.write(name,
                        "<VRTDataset rasterXSize='4' rasterYSize='4'><VRTRasterBand dataType='Byte' band='1'>"
                        "<SimpleSource><SourceFilename>" +
                            source +
                            "</SourceFilename></SimpleSource>"
                            "</VRTRasterBand></VRTDataset>");
  };
  std::filesystem::create_symlink(image, folder.path("soft"));
  std::filesystem::create_hard_link(image, folder.path("hard"));
  for (const char* name : {"r.pgm", "./r.pgm", "soft", "hard"}) {
    EXPECT_ERROR(save(folder.path(name), true, {"", image}), "is the input") << name;
  }
  EXPECT_ERROR(save(image, true, {vrt("outer.vrt", vrt("inner.vrt", image))}), "is the input");
  EXPECT_ERROR(save(folder.write("r.qml", "style"), true, {image}), "is the input");
  const std::string table = convert(folder.write("t.csv", "a,b\n1,2\n"), "t.dbf");
  EXPECT_ERROR(save(folder.path("t.shp"), true, {table}), "t.dbf: is the input");
  EXPECT_ERROR(save(folder.write("a.zip", "zip"), true, {"/vsizip/" + folder.path("a.zip/m.tif")}),
               "is the input");
}

#ifndef _WIN32
TEST_F(OutputFileTest, LinksAndPermissionsSurvive) {
  const std::string path = folder.write("a.txt", "old");
  std::filesystem::permissions(path, std::filesystem::perms{0600});
  std::filesystem::create_symlink(path, folder.path("link"));
  save(folder.path("link"), true);
  EXPECT_EQ(folder.read("a.txt"), "new");
  EXPECT_EQ(std::filesystem::status(path).permissions(), std::filesystem::perms{0600});
}

TEST_F(OutputFileTest, PipesAndDescriptorsAreWrittenTo) {
  const std::string pipe = folder.path("pipe");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  save(pipe, false);
  std::string received(3, ' ');
  EXPECT_EQ(::read(reader, received.data(), 3), 3);
  close(reader);
  EXPECT_EQ(received, "new");
  EXPECT_TRUE(std::filesystem::is_fifo(pipe));

  const int log = open(folder.write("log", "old ").c_str(), O_WRONLY | O_APPEND);
  save("/dev/fd/" + std::to_string(log), false);
  close(log);
  EXPECT_EQ(folder.read("log"), "old new");
}

TEST_F(OutputFileTest, AFailedWriteLeavesTheOldFileWhole) {
  const std::string path = folder.write("a.txt", "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const auto failed =
      fails_with<Error>([&] { save(path, true, {}, std::string(1000, 'x')); }, "cannot be written");
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(failed);
  EXPECT_EQ(folder.names(), Names{"a.txt"});
  EXPECT_EQ(folder.read("a.txt"), "old");
}
#endif

}  // namespace
}  // namespace mapacc::test
