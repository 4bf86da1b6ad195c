// The inferlap program: runs the command, and turns whatever happens into an exit status.
#include <csignal>
#include <exception>
#include <new>

#include "commands/program.hpp"
#include "io/console.hpp"

int main(int argc, char** argv) {
  using namespace inferlap::cli;
  // A closed pipe or a file size limit then fails the write, which is reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return static_cast<int>(Program(Program::Declare::kChosenCommand).Run(argc, argv));
  } catch (const std::bad_alloc&) {
    LogError("out of memory");
  } catch (const std::exception& error) {
    LogError(error.what());
  }
  return static_cast<int>(Exit::kFailed);
}
