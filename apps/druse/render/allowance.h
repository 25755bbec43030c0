#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace druse::cli {

/// A weighted semaphore: an amount that threads hold shares of.
class Allowance {
 public:
  explicit Allowance(std::uint64_t total) : total_(total), free_(total) {}

  class Share {
   public:
    /// Waits until that much is free. An amount above the total waits for all of it.
    Share(Allowance& allowance, std::uint64_t amount)
        : allowance_(allowance), amount_(std::min(amount, allowance.total_)) {
      std::unique_lock lock(allowance_.mutex_);
      allowance_.freed_.wait(lock, [this] { return amount_ <= allowance_.free_; });
      allowance_.free_ -= amount_;
    }
    ~Share() {
      const std::scoped_lock lock(allowance_.mutex_);
      allowance_.free_ += amount_;
      allowance_.freed_.notify_all();
    }
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;

   private:
    Allowance& allowance_;
    std::uint64_t amount_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable freed_;
  std::uint64_t total_;
  std::uint64_t free_;
};

}  // namespace druse::cli
