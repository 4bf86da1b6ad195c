#include "inferlap/writer/sink.hpp"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <ostream>
#include <system_error>

#include "inferlap/decoder/error.hpp"

namespace inferlap::writer {
namespace {

[[noreturn]] void FailToWrite(const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(path + ": cannot write: " + cause);
}

}  // namespace

Sink FileSink(const std::string& path) {
  std::FILE* opened = std::fopen(path.c_str(), "wbe");
  if (opened == nullptr) FailToWrite(path);
  const std::shared_ptr<std::FILE> file(opened, [](std::FILE* done) { std::fclose(done); });
  return [file, path](std::span<const std::byte> bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
        std::fflush(file.get()) != 0) {
      FailToWrite(path);
    }
  };
}

Sink StreamSink(std::ostream& out) {
  return [&out](std::span<const std::byte> bytes) {
    out.write(reinterpret_cast<const char*>(bytes.data()),
              static_cast<std::streamsize>(bytes.size()));
    if (!out.flush()) throw Error("cannot write the timeline to its stream");
  };
}

}  // namespace inferlap::writer
