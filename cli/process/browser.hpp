// Hands a page to the user's browser.
#pragma once

#include <string>

namespace inferlap::cli {

// Starts the program that BROWSER names or, where there is a display, xdg-open; never a shell.
// Returns false if there is none, or if it fails at once. `path` must be absolute.
bool OpenInBrowser(const std::string& path);

}  // namespace inferlap::cli
