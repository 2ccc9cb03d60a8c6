#include "passes/link/reader/Source.h"
#include "passes/link/reader/Archives.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace nvptxopt {

static constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

static bool isCubin(StringRef Elf) {
  constexpr size_t MachineOffset = offsetof(ELF::Elf64_Ehdr, e_machine);
  return Elf.size() >= sizeof(ELF::Elf64_Ehdr) &&
         support::endian::read16le(Elf.data() + MachineOffset) == ELF::EM_CUDA;
}

static bool isWideText(StringRef Bytes) {
  auto IsUnit = [](char Letter, char Zero) {
    return (isPrint(Letter) || isSpace(Letter)) && Zero == 0;
  };
  if (Bytes.starts_with("\xFF\xFE") || Bytes.starts_with("\xFE\xFF"))
    return true;
  return Bytes.size() >= 4 &&
         ((IsUnit(Bytes[0], Bytes[1]) && IsUnit(Bytes[2], Bytes[3])) ||
          (IsUnit(Bytes[1], Bytes[0]) && IsUnit(Bytes[3], Bytes[2])));
}

static StringRef describeBinary(StringRef Bytes) {
  switch (identify_magic(Bytes)) {
  case file_magic::elf:
  case file_magic::elf_relocatable:
  case file_magic::elf_executable:
  case file_magic::elf_shared_object:
    if (isCubin(Bytes))
      return "a cubin (an ELF object file of GPU machine code), not LLVM IR";
    [[fallthrough]];
  case file_magic::macho_object:
  case file_magic::wasm_object:
    return "an object file, not LLVM IR; compile with -emit-llvm";
  case file_magic::cuda_fatbinary:
  case file_magic::offload_binary:
  case file_magic::offload_bundle:
  case file_magic::offload_bundle_compressed:
    return "a bundle of device code, not LLVM IR; compile with "
           "--offload-device-only -emit-llvm";
  case file_magic::spirv_object:
    return "SPIR-V, not LLVM IR; compile for nvptx64 with -emit-llvm";
  case file_magic::archive:
    return "an archive within an archive; name it as an input of its own";
  default:
    break;
  }
  // LLVM's lexer would take each NUL for a space.
  if (Bytes.take_front(256).contains('\0'))
    return "binary data or an object file, not LLVM bitcode";
  return "";
}

static StringRef describeText(StringRef Text) {
  Text = Text.ltrim();
  while (Text.starts_with("//"))
    Text = Text.split('\n').second.ltrim();
  if (Text.starts_with(".version"))
    return "PTX, not LLVM IR; ptxas takes it from here";
  if (Text.starts_with("#include") || Text.starts_with("__global__") ||
      Text.starts_with("__kernel"))
    return "source code, not LLVM IR; compile it with clang -emit-llvm";
  return "";
}

/// What a file is if it is plainly not textual IR; otherwise empty.
static StringRef describeForeign(StringRef Bytes) {
  if (Bytes.empty())
    return "empty";
  if (isWideText(Bytes))
    return "UTF-16 text; save it as UTF-8";
  StringRef Binary = describeBinary(Bytes);
  return Binary.empty() ? describeText(Bytes) : Binary;
}

static Error addModule(StringRef Bytes, StringRef Name, bool Copy,
                       std::vector<Source> &Sources) {
  bool IsBitcode = identify_magic(Bytes) == file_magic::bitcode;
  if (!IsBitcode) {
    Bytes.consume_front(ByteOrderMark);
    if (StringRef Kind = describeForeign(Bytes); !Kind.empty())
      return createFileError(Name, createStringError("the file is " + Kind));
  }
  Sources.push_back({Copy ? MemoryBuffer::getMemBufferCopy(Bytes, Name)
                          : MemoryBuffer::getMemBuffer(Bytes, Name, !IsBitcode),
                     IsBitcode});
  return Error::success();
}

static Error addArchive(MemoryBufferRef Input, ForeignMembers Foreign,
                        std::vector<Source> &Sources) {
  auto Members = membersOf(Input);
  if (!Members)
    return createFileError(Input.getBufferIdentifier(), Members.takeError());
  for (const std::unique_ptr<MemoryBuffer> &Member : *Members) {
    StringRef Name = Member->getBufferIdentifier();
    bool IsIR = identify_magic(Member->getBuffer()) == file_magic::bitcode ||
                Name.ends_with(".ll)");
    // rustc keeps its own description of a crate beside the code.
    if (Name.ends_with(".rmeta)") || (!IsIR && Foreign == ForeignMembers::Skip))
      continue;
    if (Error Problem =
            addModule(Member->getBuffer(), Name, /*Copy=*/true, Sources))
      return Problem;
  }
  return Error::success();
}

Error collectSources(MemoryBufferRef File, ForeignMembers Foreign,
                     std::vector<Source> &Sources) {
  if (identify_magic(File.getBuffer()) == file_magic::archive)
    return addArchive(File, Foreign, Sources);
  return addModule(File.getBuffer(), File.getBufferIdentifier(),
                   /*Copy=*/false, Sources);
}

} // namespace nvptxopt
