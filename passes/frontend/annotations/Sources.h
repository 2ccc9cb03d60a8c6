// The places where a frontend or a user can say what a symbol is. Each function
// restates one of them in the form that the back end reads.

#ifndef NVPTX_OPT_PASSES_FRONTEND_ANNOTATIONS_SOURCES_H
#define NVPTX_OPT_PASSES_FRONTEND_ANNOTATIONS_SOURCES_H

#include "passes/nvvm/Annotations.h"
#include "passes/support/PassContext.h"

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace nvptxopt {

/// Gives `F` and its direct calls the kernel convention. `Source` completes the
/// remark "is a kernel because of ...".
void markKernel(llvm::Function &F, llvm::StringRef Source,
                PassContext &Context);
/// Reports an error if the variable already has another role.
void markVariable(llvm::GlobalVariable &Variable, Role R, Annotations &Known,
                  llvm::StringRef Source, PassContext &Context);

/// Moves the lists of !opencl.kernels onto their functions, which become
/// kernels. Returns whether there was such a list.
bool upgradeOpenClKernels(llvm::Module &M, PassContext &Context);
/// `reqd_work_group_size`, and the images and samplers in `kernel_arg_*`.
void applyOpenClMetadata(llvm::Function &Kernel, Annotations &Known,
                         PassContext &Context);

/// `__attribute__((annotate(...)))`
void applyAnnotateAttributes(llvm::Module &M, Annotations &Known,
                             PassContext &Context);

/// --kernel, --launch-bounds, --texture and --surface
void applyFlags(llvm::Module &M, Annotations &Known, PassContext &Context);

/// A variable whose handle reaches a texture or surface instruction is a
/// texture, surface or sampler. Returns whether that was news.
bool inferRolesFromUse(llvm::Module &M, Annotations &Known,
                       PassContext &Context);

} // namespace nvptxopt

#endif
