#pragma once

#include "mlir-c/Support.h"
#include "llvm/Support/raw_ostream.h"

// A buffered stream into a C API callback. MLIR's own calls back for each token.
class Sink : public llvm::raw_ostream {
public:
  Sink(MlirStringCallback callback, void *user) : callback(callback), user(user) {}
  ~Sink() override { flush(); }

private:
  void write_impl(const char *data, size_t size) override {
    callback({data, size}, user);
    written += size;
  }
  uint64_t current_pos() const override { return written; }

  MlirStringCallback callback;
  void *user;
  uint64_t written = 0;
};
