#include "input/read_ahead.hpp"

namespace inferlap::input {

ReadAhead::~ReadAhead() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    ended_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

bool ReadAhead::Fill(std::size_t number) {
  std::unique_ptr<Chunk>& chunk = chunks_[number % chunks_.size()];
  if (!chunk) chunk = std::make_unique_for_overwrite<Chunk>();
  chunk->filled = Bytes(chunk->space).first(ReadFully(source_, chunk->space));
  return chunk->filled.size() == kChunkBytes;
}

void ReadAhead::Run() {
  std::unique_lock lock(mutex_);
  while (!ended_) {
    // The caller still holds the chunk that it took last.
    if (filled_ - taken_ + 1 == chunks_.size()) {
      changed_.wait(lock);
      continue;
    }
    const std::size_t number = filled_;
    lock.unlock();
    bool more = false;
    std::exception_ptr failure;
    try {
      more = Fill(number);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    if (!failure) ++filled_;
    ended_ = ended_ || !more;
    changed_.notify_all();
  }
}

Bytes ReadAhead::Next() {
  std::unique_lock lock(mutex_);
  if (filled_ == 0) {
    // An input of one chunk needs no thread.
    ended_ = !Fill(filled_++);
    if (!ended_) thread_ = std::thread(&ReadAhead::Run, this);
  }
  changed_.wait(lock, [&] { return taken_ < filled_ || ended_; });
  if (taken_ == filled_) {
    if (failure_) std::rethrow_exception(failure_);
    return {};
  }
  const Bytes chunk = chunks_[taken_++ % chunks_.size()]->filled;
  // Waking the thread for several chunks at once saves system calls.
  if (filled_ - taken_ <= chunks_.size() / 2) changed_.notify_all();
  return chunk;
}

}  // namespace inferlap::input
