// Host code sizes its launches by the GPU, and skips them if there is none. It is told of one H100.

#include "compiler/frontend/host/libraries/Libraries.h"

namespace tilescope::frontend::host {
namespace {

constexpr const char *name = "NVIDIA H100";
constexpr int major = 9;
constexpr int minor = 0;
constexpr int multiprocessors = 132;
constexpr int warpSize = 32;
constexpr int registersPerMultiprocessor = 65536;
constexpr int threadsPerMultiprocessor = 2048;
constexpr int sharedBytesPerBlock = 232448;

void installCudaModule(World &world) {
  Module &cuda = world.module("torch.cuda");
  cuda.set("is_available", returning(world, true));
  cuda.set("is_bf16_supported", returning(world, true));
  cuda.set("get_device_name", returning(world, name));
  cuda.set("device_count", returning(world, 1));
  cuda.set("current_device", returning(world, 0));
  cuda.set("get_device_capability", returning(world, Value::tuple({major, minor})));
  cuda.set("get_device_properties",
           returning(world, record(world, "DeviceProperties",
                                   {{"name", name},
                                    {"shared_memory_per_block_optin", sharedBytesPerBlock},
                                    {"major", major},
                                    {"minor", minor},
                                    {"multi_processor_count", multiprocessors},
                                    {"max_threads_per_multi_processor", threadsPerMultiprocessor},
                                    {"regs_per_multiprocessor", registersPerMultiprocessor},
                                    {"warp_size", warpSize}})));
  world.module("torch.version").set("hip", Value::none());
  world.module("torch.version").set("cuda", "12.8");
  world.module("torch.xpu").set("is_available", returning(world, false));
}

void installDriver(World &world, const Value &device) {
  Dict &properties = dictionary(world, {{"multiprocessor_count", multiprocessors},
                                        {"max_num_regs", registersPerMultiprocessor},
                                        {"max_shared_mem", sharedBytesPerBlock},
                                        {"warpSize", warpSize}});
  properties.isPartial = true;
  Value target =
      record(world, "GPUTarget",
             {{"backend", "cuda"}, {"arch", 10 * major + minor}, {"warp_size", warpSize}});
  Value utilities =
      record(world, "CudaUtils", {{"get_device_properties", returning(world, properties)}});
  world.module("triton.runtime.driver")
      .set("active", record(world, "CudaDriver",
                            {{"get_active_torch_device", returning(world, device)},
                             {"get_current_device", returning(world, 0)},
                             {"get_current_target", returning(world, target)},
                             {"utils", utilities}}));
}

} // namespace

void installDevice(ArrayLibrary &torch, ArrayLibrary &numpy) {
  World &world = torch.world;
  Value device = record(world, "device", {{"type", "cuda"}, {"index", 0}, {"id", 0}});
  torch.device = numpy.device = device;
  world.module("torch").set("device", returning(world, device));
  installCudaModule(world);
  installDriver(world, device);
}

} // namespace tilescope::frontend::host
