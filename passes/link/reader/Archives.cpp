#include "passes/link/reader/Archives.h"

#include "llvm/Object/Archive.h"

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

} // namespace nvptxopt
