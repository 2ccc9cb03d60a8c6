// Runs the kernels of patterns.cu, and checks them against the same sums on the host.
#include "harness.h"
#include "patterns.cu"

int main() {
  constexpr int n = 1 << 24;
  static const float host_table[64] = {EIGHT(0), EIGHT(9), EIGHT(3), EIGHT(5), EIGHT(8), EIGHT(1), EIGHT(7), EIGHT(2)};
  const std::vector<float> values = tabulate(n, fraction);
  const float *in = values.data();
  Params p = {on_device(values), device_array<float>(n), nullptr, n, 3};
  for (int i = 0; i < 64; i++) p.coef[i] = 1 + i / 8.f;

  auto run = [&](const char *name, void (*kernel)(Params), auto reference) {
    measure(name, p.out, tabulate(n, reference), [&] { kernel<<<n / 256, 256>>>(p); });
  };
  auto weighted = [&](int i) { return in[i] * p.coef[(p.shift + i / 256) & 63]; };
  auto eight_of = [&](const float *entries) {
    return [=](int i) {
      float sum = 0;
      for (int j = 0; j < 8; j++) sum += entries[(int(in[i] * 64) + 7 * j) & 63];
      return sum;
    };
  };
  run("plain_copy", plain_copy, weighted);
  run("edited_copy", edited_copy, weighted);
  run("by_value_call", by_value_call, weighted);
  run("by_reference_call", by_reference_call, weighted);
  run("edited_field", edited_field, weighted);
  run("per_lane_param", per_lane_param, eight_of(p.coef));
  run("per_lane_constant", per_lane_constant, eight_of(host_table));
  run("shared_call", shared_call, [&](int i) {
    float sum = 0;
    for (int j = 0; j < 32; j++) sum += in[(i & ~255) + ((i + j) & 255)];
    return sum;
  });
  run("uniform_constant", uniform_constant, [&](int i) {
    float sum = 0;
    for (float entry : host_table) sum = sum * in[i] + entry;
    return sum;
  });
  run("saxpy", saxpy, [&](int i) { return 2 * in[i] + 1; });
}
