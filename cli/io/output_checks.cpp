#include "io/output_checks.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "inferlap/decoder/error.hpp"
#include "inferlap/model/load.hpp"
#include "io/console.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace {

// False if there is no such file, or it cannot be read.
bool ExistingFilePasses(const std::string& path, bool (*test)(Input&)) {
  std::error_code failure;
  if (path == "-" || IsWrittenInPlace(path) || !std::filesystem::exists(path, failure))
    return false;
  try {
    Input input = Input::Open(path, {}, Input::Accept::kAnything);
    return test(input);
  } catch (const Error&) {
    return false;
  }
}

// A capture names its process at its start, so the rest need not be read.
bool WasWrittenByRun(Input& input) {
  Input head = Input::FromMemory(input.Head(), input.Name());
  const Model model = Load(head);
  return !model.processes.empty() && model.processes.front().name == kOwnProcessName;
}

}  // namespace

void CheckOutput(const std::string& path, const std::vector<std::string>& inputs, bool force) {
  CheckWritable(path, inputs);
  if (force || !ExistingFilePasses(path, HoldsProfile)) return;
  throw Error(fmt::format(
      "the output {} holds a runtime's profile, which would be lost. Choose another name, or add "
      "--force to replace it",
      path));
}

void CheckOutputLeniently(const std::string& path, const std::vector<std::string>& inputs) {
  CheckWritable(path, inputs);
  if (!ExistingFilePasses(path, HoldsProfile) || ExistingFilePasses(path, WasWrittenByRun)) return;
  LogWarning(fmt::format("the output {} holds a runtime's profile, which is being replaced", path));
}

}  // namespace inferlap::cli
