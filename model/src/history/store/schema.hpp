// Makes the tables of a store, and checks that a file is a store.
#pragma once

#include <memory>
#include <string>

#include "history/store/database.hpp"

namespace inferlap::history {

// Returns null if there is no such file and `may_create` is not set. Throws Error unless the file
// is empty or is a store that this release can read.
std::unique_ptr<Database> OpenStoreFile(const std::string& path, bool may_create);

// Call these two inside a transaction. HasTables returns false for an empty database, and throws
// Error for any other that is not a store that this release can read.
bool HasTables(const Database& database);
void CreateTables(const Database& database);

}  // namespace inferlap::history
