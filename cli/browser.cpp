#include "browser.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <sstream>
#include <thread>
#include <vector>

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

bool StartOpener(std::string program, std::string path) {
  // The browser outlives us, so it must hold neither our pipes nor our terminal.
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  const std::array<char*, 3> words = {program.data(), path.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &streams, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  return error == 0 && OpenerSucceeds(child);
}

}  // namespace

bool OpenInBrowser(const std::string& path) {
  for (const std::string& program : BrowserPrograms()) {
    if (!program.empty() && StartOpener(program, path)) return true;
  }
  return false;
}

}  // namespace inferlap::cli
