# cmake -DINPUT=<bitcode> -DOUTPUT=<C++ file> -P Embed.cmake
file(READ ${INPUT} digits HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped ${digits})
file(WRITE ${OUTPUT} "#include \"passes/link/Runtime.h\"
std::string_view nvptxopt::runtimeBitcode() {
  alignas(4) static const char Bytes[] = \"${escaped}\";
  return {Bytes, sizeof(Bytes) - 1};
}
")
