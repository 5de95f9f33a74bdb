#include "runtime/device/cuda/Card.h"

#include "runtime/device/cuda/Check.h"

namespace ringsmith::gpu {
namespace {

Owned<cudaStream_t> makeStream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return {stream, cudaStreamDestroy};
}

void requireDevice() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
    throw Error(Status::Resource, "no NVIDIA driver is installed");
  int count = 0;
  if (const cudaError_t result = cudaGetDeviceCount(&count); result != cudaSuccess)
    throw Error(Status::Resource, std::string("no GPU can be used: ") + cudaGetErrorString(result));
}

} // namespace

Card::Card() {
  requireDevice();
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0), "report its properties");
  model = properties.name;
  check(probeKernelImage(), "load this program's kernels, which need compute capability 8.0");

  cudaMemPoolProps poolProperties{};
  poolProperties.allocType = cudaMemAllocationTypePinned;
  poolProperties.location = {cudaMemLocationTypeDevice, 0};
  cudaMemPool_t created = nullptr;
  check(cudaMemPoolCreate(&created, &poolProperties), "create a memory pool");
  pool.reset(created);
  uint64_t keepAll = UINT64_MAX;
  check(cudaMemPoolSetAttribute(created, cudaMemPoolAttrReleaseThreshold, &keepAll),
        "set up its memory pool");

  stream = makeStream();
  uploads = makeStream();
  tables.push_back(allocateOn(stream.get(), Counters::kWords * sizeof(Word)));
  counters = {static_cast<Word *>(tables.back())};
  work = {stream.get(), &counters, static_cast<uint32_t>(properties.multiProcessorCount)};
}

Card::~Card() {
  for (void *table : tables)
    cudaFreeAsync(table, stream.get());
  cudaStreamSynchronize(stream.get());
}

size_t Card::availableBytes() const {
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "report its free memory");
  uint64_t reserved = 0;
  check(cudaMemPoolGetAttribute(pool.get(), cudaMemPoolAttrReservedMemCurrent, &reserved),
        "report its free memory");
  return free + reserved - held;
}

void *Card::allocateOn(cudaStream_t on, size_t bytes) {
  void *memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, std::max<size_t>(bytes, 1), pool.get(), on),
        ("allocate " + std::to_string(bytes) + " bytes").c_str());
  const std::scoped_lock lock(accounting);
  held += bytes;
  peak = std::max(peak, held);
  return memory;
}

Buffer Card::allocate(size_t words) {
  return {static_cast<Word *>(allocateOn(stream.get(), words * sizeof(Word))),
          [this, words](Word *memory) {
            cudaFreeAsync(memory, stream.get());
            const std::scoped_lock lock(accounting);
            held -= words * sizeof(Word);
          }};
}

Buffer Card::allocatePinned(size_t words) const {
  void *memory = nullptr;
  check(cudaMallocHost(&memory, std::max<size_t>(words, 1) * sizeof(Word)),
        ("pin " + std::to_string(words * sizeof(Word)) + " bytes of host memory").c_str());
  return {static_cast<Word *>(memory), [this](Word *pinned) {
            cudaStreamSynchronize(stream.get());
            cudaFreeHost(pinned);
          }};
}

void Card::copyBeside(const void *from, void *to, size_t bytes) const {
  if (bytes != 0)
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, uploads.get()), "receive data");
  check(cudaStreamSynchronize(uploads.get()), "receive data");
}

const void *Card::keepBytes(const void *bytes, size_t size) {
  void *table = tables.emplace_back(allocateOn(uploads.get(), size));
  copyBeside(bytes, table, size);
  return table;
}

} // namespace ringsmith::gpu
