#ifndef NVPTX_OPT_TOOL_FUZZ_MACHINE_FIBER_H
#define NVPTX_OPT_TOOL_FUZZ_MACHINE_FIBER_H

#include <boost/context/detail/fcontext.hpp>

#include <memory>

namespace nvptxopt::machine {

/// A stack that can be left and resumed: one GPU thread. Boost's own fibers are
/// unwound when they are dropped, which compiled kernels do not allow.
class Fiber {
public:
  /// May be called while the fiber is suspended, which is how traps abandon a
  /// thread.
  void start(void (*NewBody)(void *), void *NewArgument) {
    if (Body || !Stack) {
      // A new stack is free of the marks that ASan left in abandoned frames.
      Stack = std::make_unique_for_overwrite<char[]>(StackSize);
      Other = boost::context::detail::make_fcontext(Stack.get() + StackSize,
                                                    StackSize, serve);
    }
    Body = NewBody;
    Argument = NewArgument;
  }
  /// Resumes the fiber from outside, or suspends it from inside.
  void switchOver() {
    Other = boost::context::detail::jump_fcontext(Other, this).fctx;
  }

  /// To be called on the fiber.
  bool isNearlyFull() const {
    return static_cast<char *>(__builtin_frame_address(0)) <
           Stack.get() + StackSize / 2;
  }

private:
  static void serve(boost::context::detail::transfer_t From) {
    auto *Self = static_cast<Fiber *>(From.data);
    for (Self->Other = From.fctx;; Self->switchOver()) {
      Self->Body(Self->Argument);
      Self->Body = nullptr;
    }
  }

  static constexpr size_t StackSize = 512 << 10;
  std::unique_ptr<char[]> Stack;
  /// The side that is not running.
  boost::context::detail::fcontext_t Other = nullptr;
  void (*Body)(void *) = nullptr;
  void *Argument = nullptr;
};

} // namespace nvptxopt::machine

#endif
