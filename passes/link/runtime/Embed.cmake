# cmake -DINPUT=<bitcode> -DOUTPUT=<C++ file> -DHEADER=<file that declares it>
#       -DFUNCTION=<name> -P Embed.cmake
file(READ ${INPUT} digits HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped ${digits})
file(WRITE ${OUTPUT} "#include \"${HEADER}\"
std::string_view nvptxopt::${FUNCTION}() {
  alignas(4) static const char Bytes[] = \"${escaped}\";
  return {Bytes, sizeof(Bytes) - 1};
}
")
