#include "process/recording/capture_files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "inferlap/decoder/error.hpp"
#include "io/block_writer.hpp"
#include "io/console.hpp"
#include "io/descriptor_stream.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace {

std::string OutputName(const std::string& path) { return path == "-" ? "standard output" : path; }

// Keeps nothing back, even when it compresses, so all that was written survives SIGKILL.
class LiveCaptureFile final : public CaptureOutput {
 public:
  LiveCaptureFile(int descriptor, const std::string& path)
      : descriptor_(descriptor),
        name_(OutputName(path)),
        writer_(descriptor, name_,
                path.ends_with(".gz") ? BlockWriter::Gzip::kFastest : BlockWriter::Gzip::kNone) {}
  ~LiveCaptureFile() override {
    if (descriptor_ >= 0) close(descriptor_);
  }

  void Write(Bytes bytes) override {
    writer_.Write({reinterpret_cast<const char*>(bytes.data()), bytes.size()},
                  BlockWriter::Then::kFlush);
  }

  void Close() override {
    writer_.Write({}, BlockWriter::Then::kEnd);
    if (close(std::exchange(descriptor_, -1)) != 0) FailToWrite(name_);
  }

 private:
  int descriptor_;
  std::string name_;
  BlockWriter writer_;
};

// "run.bin.gz" with the tag "7" is "run.7.bin.gz".
std::string TaggedPath(std::string_view path, const std::string& tag) {
  const std::string_view compression = path.ends_with(".gz") ? ".gz" : "";
  std::filesystem::path plain = path.substr(0, path.size() - compression.size());
  const std::string extension = plain.extension();
  return fmt::format("{}.{}{}{}", plain.replace_extension().string(), tag, extension, compression);
}

int OpenToRecord(const std::string& path, bool overwrite) {
  if (path == "-") return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  return open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (overwrite ? O_TRUNC : O_EXCL), 0666);
}

}  // namespace

CaptureFiles::CaptureFiles(std::string path, bool force) : path_(std::move(path)), force_(force) {
  if (path_ == "-" && isatty(STDOUT_FILENO) != 0) {
    throw Error("a capture is binary, and standard output is a terminal. Name a file with -o");
  }
  CheckWritable(path_, {});
  std::error_code ignored;
  is_stream_ = path_ == "-" || std::filesystem::is_other(path_, ignored);
  if (!is_stream_ && !force && exists(std::filesystem::symlink_status(path_, ignored))) {
    throw Error(path_ + " already exists. Choose another name, or add --force to replace it");
  }
}

std::unique_ptr<CaptureOutput> CaptureFiles::Open(const Application& application) {
  const std::string who = fmt::format("{} (process {}, {})", application.process, application.pid,
                                      ReleaseOf(application.software));
  if (is_stream_ && !paths_.empty()) {
    LogWarning(who + " is not recorded, because a pipe or a device can take only one application");
    return nullptr;
  }
  std::string path = path_;
  int descriptor = OpenToRecord(path, paths_.empty() && (force_ || is_stream_));
  // The user did not name these files, so not even --force overwrites one.
  for (int attempt = 1; descriptor < 0 && errno == EEXIST; ++attempt) {
    path = TaggedPath(path_, attempt == 1 ? std::to_string(application.pid)
                                          : fmt::format("{}-{}", application.pid, attempt));
    descriptor = OpenToRecord(path, false);
  }
  if (descriptor < 0) FailToWrite(OutputName(path));
  paths_.push_back(path);
  LogNote(fmt::format("recording {} to {}", who, OutputName(path)));
  return std::make_unique<LiveCaptureFile>(descriptor, path);
}

}  // namespace inferlap::cli
