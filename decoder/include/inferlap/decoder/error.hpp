// What the libraries throw when work cannot go on. Survivable trouble is a Problem instead.
#pragma once

#include <stdexcept>

namespace inferlap {

// Its text is for the user: it names the file, the place and the cause, as far as they are known.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An input went past one of the stated Limits.
class LimitError : public Error {
 public:
  using Error::Error;
};

}  // namespace inferlap
