// A program that uses CUDA itself, and calls a circuit's library. It works in a context of its own,
// while another thread synchronizes the device. With an argument, it keeps the input on the device.
#include "hosted.h"

#include <atomic>
#include <fstream>
#include <iostream>
#include <sstream>
#include <thread>

// The driver's functions, as the machine may lack its headers.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int cuInit(unsigned flags);
int cuCtxCreate_v2(void **context, unsigned flags, int device);
int cuDevicePrimaryCtxRetain(void **context, int device);
int cuCtxGetCurrent(void **context);
int cuCtxSetCurrent(void *context);
int cuCtxSynchronize();
}
// NOLINTEND(readability-identifier-naming)

namespace {

void require(bool holds, const char *what) {
  if (holds)
    return;
  std::cerr << "failed: " << what << ": " << hosted_message() << "\n";
  std::_Exit(1);
}

} // namespace

int main(int count, char **) {
  void *own = nullptr;
  void *primary = nullptr;
  require(cuInit(0) == 0 && cuDevicePrimaryCtxRetain(&primary, 0) == 0 &&
              cuCtxCreate_v2(&own, 0, 0) == 0,
          "opening the device");
  std::atomic<bool> isDone = false;
  std::thread other([&] {
    cuCtxSetCurrent(primary);
    while (!isDone)
      require(cuCtxSynchronize() == 0, "the host's synchronization");
  });
  const auto call = [&](int status) {
    void *current = nullptr;
    require(status == 0, "a call of the library");
    require(cuCtxGetCurrent(&current) == 0 && current == own, "keeping the host's context");
  };

  const std::string text = (std::ostringstream() << std::cin.rdbuf()).str();
  const ringsmith_bytes none{};
  ringsmith_bytes secret, publicKey, evalKey, input, output, rows;
  hosted_key *client = nullptr;
  hosted_key *server = nullptr;
  call(hosted_keygen("cuda", none, &secret, &publicKey, &evalKey));
  call(hosted_load_key("cuda", secret, &client));
  call(hosted_load_key("cuda", evalKey, &server));
  call(hosted_encrypt(client, {text.data(), text.size()}, nullptr, &input));
  if (count > 1)
    call(hosted_keep(server, input, &input));
  for (int round = 0; round < 20; ++round)
    call(hosted_eval(server, &input, 1, none, nullptr, &output));
  call(hosted_decrypt(client, output, &rows));
  hosted_unload_key(server);
  call(0);
  isDone = true;
  other.join();
  std::ofstream("out") << static_cast<const char *>(rows.data);
}
