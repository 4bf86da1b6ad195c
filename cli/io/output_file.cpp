#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <ostream>
#include <random>
#include <utility>

#include "inferlap/decoder/error.hpp"
#include "io/descriptor_stream.hpp"

namespace inferlap::cli {
namespace {

// Replacing a symbolic link would leave the file that it names stale.
std::filesystem::path RealPathOf(const std::string& path) {
  std::filesystem::path real = path;
  std::error_code failure;
  for (int links = 0; links < 40 && std::filesystem::is_symlink(real, failure); ++links) {
    real = real.parent_path() / std::filesystem::read_symlink(real, failure);
  }
  return real;
}

std::atomic<const char*> unpublished_path = nullptr;

void RemoveUnpublishedFile(int signal) {
  if (const char* path = unpublished_path) ::unlink(path);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// A file beside its destination that is removed unless it is published, even after Ctrl-C.
class TemporaryFile {
 public:
  explicit TemporaryFile(const std::string& destination)
      : name_(destination),
        destination_(RealPathOf(destination)),
        path_(destination_.parent_path() /
              fmt::format(".inferlap-{}-{:08x}.tmp", ::getpid(), std::random_device()())),
        fd_(::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {
    if (fd_ < 0) FailToWrite(name_);
    struct stat older {};
    if (::stat(destination_.c_str(), &older) == 0) ::fchmod(fd_, older.st_mode & 0777);
    unpublished_path = path_.c_str();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      struct sigaction current {};
      ::sigaction(signal, nullptr, &current);
      if (current.sa_handler == SIG_DFL) std::signal(signal, RemoveUnpublishedFile);
    }
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() {
    if (fd_ >= 0) ::close(fd_);
    ::unlink(path_.c_str());
    unpublished_path = nullptr;
  }

  [[nodiscard]] int Descriptor() const { return fd_; }

  void Publish() {
    if (::close(std::exchange(fd_, -1)) != 0 ||
        ::rename(path_.c_str(), destination_.c_str()) != 0) {
      FailToWrite(name_);
    }
  }

 private:
  std::string name_;
  std::filesystem::path destination_;
  std::filesystem::path path_;
  int fd_;
};

}  // namespace

bool IsWrittenInPlace(const std::string& path) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 &&
         (!S_ISREG(status.st_mode) || path == "/dev/stdout" || path.starts_with("/dev/fd/"));
}

void WriteOutput(const std::string& path, const std::function<void(std::ostream&)>& write) {
  if (path == "-") return WriteToDescriptor(STDOUT_FILENO, "standard output", false, write);
  const bool compress = path.ends_with(".gz");
  if (IsWrittenInPlace(path)) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "ae"), std::fclose);
    if (!file) FailToWrite(path);
    return WriteToDescriptor(::fileno(file.get()), path, compress, write);
  }
  TemporaryFile file(path);
  WriteToDescriptor(file.Descriptor(), path, compress, write);
  file.Publish();
}

void CheckWritable(const std::string& path, const std::vector<std::string>& inputs) {
  struct stat output {};
  const bool exists =
      (path == "-" ? ::fstat(STDOUT_FILENO, &output) : ::stat(path.c_str(), &output)) == 0;
  for (const std::string& name : inputs) {
    struct stat input {};
    const bool found =
        (name == "-" ? ::fstat(STDIN_FILENO, &input) : ::stat(name.c_str(), &input)) == 0;
    if (exists && found && S_ISREG(input.st_mode) && input.st_dev == output.st_dev &&
        input.st_ino == output.st_ino) {
      throw Error(fmt::format("the output {} is the same file as the input {}", path, name));
    }
  }
  if (path == "-") return;
  if (exists && S_ISDIR(output.st_mode))
    throw Error(fmt::format("the output {} is a folder", path));
  if (exists && ::access(path.c_str(), W_OK) != 0) FailToWrite(path);
  if (!IsWrittenInPlace(path)) const TemporaryFile trial(path);
}

bool WriteUntilReaderLeaves(const std::string& path,
                            const std::function<void(std::ostream&)>& write) {
  try {
    WriteOutput(path, write);
    return true;
  } catch (const Error&) {
    pollfd output{STDOUT_FILENO, POLLOUT, 0};
    if (path != "-" || ::poll(&output, 1, 0) != 1 || (output.revents & (POLLERR | POLLHUP)) == 0)
      throw;
    return false;
  }
}

}  // namespace inferlap::cli
