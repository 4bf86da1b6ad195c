#include "graph/mapped_file.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "inferlap/decoder/error.hpp"

namespace inferlap::graph {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenedFile = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void FailOnFile(const std::string& name, std::string_view what) {
  throw Error(fmt::format("{} {}: {}", name, what, std::generic_category().message(errno)));
}

}  // namespace

MappedFile::MappedFile(int descriptor, const std::string& name) {
  struct stat status {};
  if (::fstat(descriptor, &status) != 0) FailOnFile(name, "cannot be read");
  size_ = static_cast<std::size_t>(status.st_size);
  void* const start = ::mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (start == MAP_FAILED) FailOnFile(name, "cannot be mapped into memory");
  // Reading ahead would fetch the weights.
  ::madvise(start, size_, MADV_RANDOM);
  start_.reset(static_cast<std::byte*>(start),
               [size = size_](std::byte* bytes) { ::munmap(bytes, size); });
}

MappedFile MappedFile::Open(const std::string& path) {
  const OpenedFile file(std::fopen(path.c_str(), "rbe"));
  if (!file) FailOnFile(path, "cannot be opened");
  return {::fileno(file.get()), path};
}

MappedFile MappedFile::Spool(const NextChunk& next) {
  std::error_code no_folder;
  const std::filesystem::path folder = std::filesystem::temp_directory_path(no_folder);
  if (no_folder) throw Error("there is no temporary folder to unpack it in. Check TMPDIR");
  const std::string name = fmt::format("its temporary copy in {}", folder.string());
  std::string path = folder / "inferlap-XXXXXX";
  const OpenedFile file(::fdopen(::mkstemp(path.data()), "w+b"));
  if (!file) FailOnFile(name, "cannot be made");
  ::unlink(path.c_str());
  for (Bytes chunk = next(); !chunk.empty(); chunk = next()) {
    if (std::fwrite(chunk.data(), chunk.size(), 1, file.get()) != 1 ||
        std::fflush(file.get()) != 0) {
      FailOnFile(name, "cannot be written");
    }
  }
  return {::fileno(file.get()), name};
}

}  // namespace inferlap::graph
