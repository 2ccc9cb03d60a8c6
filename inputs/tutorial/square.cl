kernel void square(global int *values) {
  size_t i = get_global_id(0);
  values[i] = i * i;
}
