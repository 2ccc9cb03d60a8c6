#ifndef NVPTX_OPT_PASSES_LINK_LIBRARY_WEAKSYMBOLS_H
#define NVPTX_OPT_PASSES_LINK_LIBRARY_WEAKSYMBOLS_H

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

class PassContext;

/// Replaces each weak reference that nothing defines by null, as a final link
/// does. The back end would print such a variable as a definition.
bool nullifyWeakReferences(llvm::Module &M, const PassContext &Context);

/// Takes the module's own copy of each `available_externally` function or
/// constant that nothing else defines. The back end would leave it out.
bool adoptExternalCopies(llvm::Module &M, const PassContext &Context);

/// Gives what another module of PTX defines a linkage that PTX can express. A
/// weak reference becomes a strong one, so that the device link either resolves
/// it or fails. An `available_externally` function or constant becomes a weak
/// copy, and such a variable a declaration.
bool prepareForDeviceLink(llvm::Module &M);

} // namespace nvptxopt

#endif
