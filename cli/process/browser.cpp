#include "process/browser.hpp"

#include <sys/wait.h>

#include <chrono>
#include <cstdlib>
#include <sstream>
#include <thread>
#include <vector>

#include "inferlap/decoder/error.hpp"
#include "process/child_process.hpp"

namespace inferlap::cli {
namespace {

std::vector<std::string> BrowserPrograms() {
  const auto variable = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::string(value != nullptr ? value : "");
  };
  std::vector<std::string> programs;
  std::istringstream chosen(variable("BROWSER"));
  for (std::string program; std::getline(chosen, program, ':');) programs.push_back(program);
  // With no display, xdg-open would start a text browser, which cannot show the page.
  if (!variable("DISPLAY").empty() || !variable("WAYLAND_DISPLAY").empty()) {
    programs.emplace_back("xdg-open");
  }
  return programs;
}

// An opener either ends soon, with a status that tells whether it worked, or becomes the browser.
bool OpenerSucceeds(pid_t child) {
  constexpr std::chrono::milliseconds kStep(10);
  constexpr std::chrono::milliseconds kPatience(1000);
  for (std::chrono::milliseconds waited(0); waited < kPatience; waited += kStep) {
    int status = 0;
    if (waitpid(child, &status, WNOHANG) == child) {
      return WIFEXITED(status) && WEXITSTATUS(status) == 0;
    }
    std::this_thread::sleep_for(kStep);
  }
  return true;
}

bool StartOpener(const std::string& program, const std::string& path) {
  try {
    return OpenerSucceeds(StartDetached({program, path}, {}));
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

bool OpenInBrowser(const std::string& path) {
  for (const std::string& program : BrowserPrograms()) {
    if (!program.empty() && StartOpener(program, path)) return true;
  }
  return false;
}

}  // namespace inferlap::cli
