// The tables of a store, and how a file is known to be one.
#pragma once

#include <memory>
#include <string>

#include "history/store/database.hpp"

namespace inferlap::history {

// Null if there is no such file and `may_create` is not set. Throws Error unless the file is empty
// or a store that this release can read.
std::unique_ptr<Database> OpenStoreFile(const std::string& path, bool may_create);

// Call these two inside a transaction. An empty database has no tables, and any other that is not a
// store of this version is refused.
bool HasTables(const Database& database);
void CreateTables(const Database& database);

}  // namespace inferlap::history
