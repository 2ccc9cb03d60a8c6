#include "tool/process/Run.h"

int main(int Count, char **Arguments) {
  return nvptxopt::run({Arguments + 1, Arguments + Count});
}
