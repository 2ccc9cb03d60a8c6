#include "passes/link/reader/Archives.h"

#include "llvm/Object/Archive.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace nvptxopt {

Expected<std::vector<std::unique_ptr<MemoryBuffer>>>
membersOf(MemoryBufferRef Archive) {
  auto Opened = object::Archive::create(Archive);
  if (!Opened)
    return Opened.takeError();
  std::vector<std::unique_ptr<MemoryBuffer>> Members;
  Error Corrupt = Error::success();
  for (const object::Archive::Child &Child : (*Opened)->children(Corrupt)) {
    Expected<MemoryBufferRef> Member = Child.getMemoryBufferRef();
    if (!Member)
      return Member.takeError();
    StringRef Name = Member->getBufferIdentifier();
    // LLVM trusts the size in a member's header.
    if (!(*Opened)->isThin() && Member->getBufferEnd() > Archive.getBufferEnd())
      return createStringError("the archive is truncated, in '" + Name + "'");
    Members.push_back(MemoryBuffer::getMemBufferCopy(
        Member->getBuffer(), Archive.getBufferIdentifier() + "(" + Name + ")"));
  }
  if (Corrupt)
    return Corrupt;
  return Members;
}

std::vector<std::string> filesBehind(const std::string &Path) {
  std::vector<std::string> Files;
  // A pipe cannot be read a second time.
  if (!sys::fs::is_regular_file(Path))
    return Files;
  auto Bytes = MemoryBuffer::getFile(Path);
  if (!Bytes || !(*Bytes)->getBuffer().starts_with(object::ThinArchiveMagic))
    return Files;
  auto Archive = expectedToOptional(object::Archive::create(**Bytes));
  if (!Archive)
    return Files;
  Error Corrupt = Error::success();
  for (const object::Archive::Child &Child : (*Archive)->children(Corrupt))
    if (std::optional<std::string> File =
            expectedToOptional(Child.getFullName()))
      Files.push_back(*File);
  // The reader has reported this already.
  consumeError(std::move(Corrupt));
  return Files;
}

} // namespace nvptxopt
