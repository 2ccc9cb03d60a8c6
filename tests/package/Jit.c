// Compiles a file through libnvvm.so.4 and prints the PTX. Before that, it has
// the library refuse damaged copies of some bitcode, and carries on.
//   jit MODULE BITCODE

#include <nvvm.h>

#include <stdio.h>
#include <stdlib.h>

static char Content[1 << 20];

static size_t load(const char *Path) {
  FILE *File = fopen(Path, "rb");
  size_t Size = File ? fread(Content, 1, sizeof Content, File) : 0;
  if (!Size || fclose(File))
    exit(2);
  return Size;
}

/// Returns the PTX or the log, which the caller frees.
static char *compile(size_t Size, nvvmResult *Result) {
  const char *Options[] = {"-arch=compute_90"};
  nvvmProgram Program;
  nvvmCreateProgram(&Program);
  nvvmAddModuleToProgram(Program, Content, Size, "input");
  *Result = nvvmCompileProgram(Program, 1, Options);
  size_t Length;
  (*Result ? nvvmGetProgramLogSize : nvvmGetCompiledResultSize)(Program,
                                                                &Length);
  char *Text = malloc(Length);
  (*Result ? nvvmGetProgramLog : nvvmGetCompiledResult)(Program, Text);
  nvvmDestroyProgram(&Program);
  return Text;
}

int main(int Count, char **Arguments) {
  if (Count != 3)
    return 2;
  nvvmResult Result;
  size_t Size = load(Arguments[2]), Refused = 0;
  for (size_t Index = 0; Index < Size; Index += Size / 200 + 1) {
    Content[Index] ^= 0x10;
    char *Text = compile(Size, &Result);
    Refused += Result && *Text;
    free(Text);
    Content[Index] ^= 0x10;
  }
  char *Text = compile(load(Arguments[1]), &Result);
  fputs(Text, Result ? stderr : stdout);
  free(Text);
  return Result || !Refused;
}
