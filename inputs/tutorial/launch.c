// Loads square.ptx with the CUDA driver, and runs its kernel on four threads.
#include <cuda.h>
#include <stdio.h>

int main(void) {
  CUcontext context;
  CUmodule module;
  CUfunction square;
  CUdeviceptr onDevice;
  void *arguments[] = {&onDevice};
  int values[4];
  if (cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) ||
      cuCtxSetCurrent(context) || cuModuleLoad(&module, "square.ptx") ||
      cuModuleGetFunction(&square, module, "square") ||
      cuMemAlloc(&onDevice, sizeof values) ||
      cuLaunchKernel(square, 1, 1, 1, 4, 1, 1, 0, NULL, arguments, NULL) ||
      cuMemcpyDtoH(values, onDevice, sizeof values))
    return puts("the launch failed"), 1;
  printf("%d %d %d %d\n", values[0], values[1], values[2], values[3]);
}
